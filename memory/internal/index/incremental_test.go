package index

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

const journalFile = ".git/session-orchestrator/journal.jsonl"

// everything is all that can be asked, through the fixture's cache or without any.
func (f fixture) everything(cached bool) []string {
	if !cached {
		f.cache = ""
	}
	m := Open(f.env())
	defer m.Close()
	o := m.overview(7)
	answers := []string{
		fmt.Sprint("overview: ", idsOf(o.Best), o.Due, o.Active, o.Expired, o.Doubted, o.Anchored, o.Stale, o.Returned, o.Secret, o.Damage.All()),
		"search: " + idsOf(m.Search("apple pear", 50, true)),
		"prompt: " + idsOf(m.ForPrompt("the quince and the medlar", 3, unknown)),
		"files: " + idsOf(m.ForFiles([]string{"a.go"}, 5, unknown).Best),
		"fixes: " + idsOf(m.OfType(record.SetupFix)),
	}
	for _, e := range m.List(true) {
		revisions, err := m.Revisions(e.ID)
		answers = append(answers, fmt.Sprint(string(e.line), e.State, e.Scope, len(revisions), err))
	}
	for bit := range flagCount {
		answers = append(answers, fmt.Sprint("flag ", bit, ": ", m.count(1<<bit)))
	}
	history := record.ReadHistory(m.project, m.env.Dirs, m.env.Now, "s3")
	last, _ := history.Last()
	return append(answers, fmt.Sprint("sessions: ", history.Count(), history.Abandoned(), history.Cleanup, last, history.Damage.All()))
}

func anyLearning(t *rapid.T) string {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "field") }
	id := fmt.Sprintf(`"id":"n%d"`, rapid.IntRange(0, 25).Draw(t, "id"))
	switch rapid.IntRange(0, 30).Draw(t, "kind") {
	case 0:
		return "{" + id + `,"confidence":0}`
	case 1:
		return pick("<<<<<<< HEAD", `{"id":"torn`, "", "\xff\xfe", "a\x00b\x00")
	case 2:
		id = `"id":null`
	}
	return fmt.Sprintf(`{%s,"subject":%q,"insight":%q,"confidence":%s,"revised_at":%s%s,"padding":%q}`,
		id, pick("apple", "pear", "quince medlar"), pick("apple", "plum", "pear pear", "token=ghp_"+strings.Repeat("a1B2", 9)), pick("0.9", "0.5", "0", `"0.4"`),
		pick("null", `"2026-01-01"`, `"2026-02-01"`, `"2026-03-01"`),
		pick("", `,"files":["a.go"]`, `,"expires_at":"2026-06-01"`, `,"pinned":true`, `,"_private":true`, `,"type":"setup-fix"`, `,"_archive_reason":"pruned"`,
			`,"anchors":[{"path":"gone.go","fingerprint":"x"}]`, `,"lineage":{"words":"1","first":"1","weighed_at":"2026-01-01","as_of":"2026-03-01"}`),
		strings.Repeat(" ", 300))
}

func anySession(t *rapid.T) string {
	id := func() int { return rapid.IntRange(0, 30).Draw(t, "session") }
	rare := ""
	if rapid.IntRange(0, 40).Draw(t, "rare") == 0 {
		rare = rapid.SampledFrom([]string{fmt.Sprintf(`,"supersedes":"s%d"`, id()), `,"_synthetic_session_id":true`, `,"memory_cleanup_at":"2026-02-01"`, `,"raw_session_id":"s3"`, `,"session_id":""`, ","}).Draw(t, "field")
	}
	return fmt.Sprintf(`{"session_id":"s%d","status":%q,"started_at":"2026-01-01","completed_at":"%d-02-0%d"%s,"padding":%q}`, id(),
		rapid.SampledFrom([]string{"completed", "abandoned"}).Draw(t, "status"), rapid.SampledFrom([]int{2026, 2026, 2099}).Draw(t, "year"), 1+id()%3, rare, strings.Repeat(" ", 300))
}

// A writer can be killed in the middle of a line, or between two of the cache's files. Of many at
// once the slowest writes last, and so puts back files that were made for the ledgers as they once were.
func TestAnIndexThatGrewAnswersAsARebuiltOne(t *testing.T) {
	f := newFixture(t)
	files := []string{record.LearningsFile, record.LearningsFile, journalFile, journalFile, record.ArchiveFile, record.SessionsFile, record.SessionsFile}
	rapid.Check(t, func(t *rapid.T) {
		content, earlier := map[string]string{}, map[string][]byte{}
		for _, name := range files {
			f.write(name, "")
		}
		for range 8 {
			name, line := rapid.SampledFrom(files).Draw(t, "file"), anyLearning
			if name == record.SessionsFile {
				line = anySession
			}
			text := content[name] + strings.Join(rapid.SliceOfN(rapid.Custom(line), 1, rapid.SampledFrom([]int{2, 12, 90}).Draw(t, "most")).Draw(t, "lines"), "\n") + "\n"
			switch rapid.IntRange(0, 9).Draw(t, "mishap") {
			case 0:
				text = text[:rapid.IntRange(len(content[name]), len(text)).Draw(t, "torn at")]
			case 1:
				text = strings.Replace(text, "0.9", "0.8", 1)
			case 2:
				text = content[name] + content[record.LearningsFile]
			case 3:
				if len(earlier) > 0 {
					path := rapid.SampledFrom(slices.Sorted(maps.Keys(earlier))).Draw(t, "late")
					_ = os.WriteFile(path, earlier[path], 0o600)
				}
			}
			content[name] = text
			f.write(name, text)
			if diff := cmp.Diff(f.everything(false), f.everything(true)); diff != "" {
				t.Fatal(diff)
			}
			kept, _ := filepath.Glob(filepath.Join(f.cache, "*", record.CacheKind, "*"))
			for _, path := range kept {
				if earlier[path] == nil {
					earlier[path], _ = os.ReadFile(path)
				}
			}
		}
	})
}
