package index

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// fixture is a project with a cache folder, on 2026-06-15.
type fixture struct {
	t           testing.TB
	root, cache string
}

func newFixture(t testing.TB, lines ...string) fixture {
	f := fixture{t, t.TempDir(), t.TempDir()}
	f.write(".git/HEAD", "")
	f.write(record.LearningsFile, strings.Join(lines, "\n"))
	return f
}

// write changes a file in place, as an editor may.
func (f fixture) write(name, text string) {
	path := filepath.Join(f.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		f.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) env() *project.Env {
	variables := map[string]string{"XDG_CACHE_HOME": f.cache}
	return project.NewEnv("", f.root, "", time.Date(2026, 6, 15, 0, 0, 0, 0, time.UTC), func(name string) string { return variables[name] })
}

func (f fixture) ask(choose func(*Memory) []Entry) string {
	m := Open(f.env())
	defer m.Close()
	return idsOf(choose(m))
}

func idsOf(entries []Entry) string {
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.ID)
	}
	return strings.Join(ids, " ")
}

func unknown(Key) bool { return false }

// The index must choose as the plain reader and a full sort do.
func TestTheIndexAgreesWithTheLedger(t *testing.T) {
	f := newFixture(t)
	f.write("a.go", "package a")
	line := rapid.Custom(func(t *rapid.T) string {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "field") }
		return fmt.Sprintf(`{"id":"n%d"%s,"confidence":%s,"created_at":%s,"revised_at":%s,"expires_at":%s,"anchors":%s}`,
			rapid.IntRange(0, 60).Draw(t, "id"), pick(`,"subject":"s"`, `,"subject":"s","files":["a.go"]`, ""), pick("0.9", "0.5", "0.3", "0"),
			pick(`"2026-06-01"`, `"2025-01-01"`, "null"), pick("null", `"2026-01-01"`, `"2026-02-01"`), pick("null", `"2026-06-15"`),
			pick("null", `[{"path":"gone.go","fingerprint":"x"}]`, `[{"path":"a.go","fingerprint":"x"}]`))
	})
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(line, 0, 120).Draw(t, "lines")
		f.write(record.LearningsFile, strings.Join(lines, "\n"))
		m := Open(f.env())
		defer m.Close()
		var want, got []string
		latest := map[string]record.Learning{}
		for _, line := range lines {
			l, _ := record.ParseLearning([]byte(line))
			if old, known := latest[l.ID]; !known || !old.Forgotten() && (l.Forgotten() || !l.Revised.Before(old.Revised)) {
				latest[l.ID] = l
			}
		}
		for _, l := range latest {
			if !l.Forgotten() {
				want = append(want, fmt.Sprint(l.ID, l.Confidence))
			}
		}
		for _, e := range m.List(true) {
			got = append(got, fmt.Sprint(e.ID, e.Confidence))
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("the index has %q, and the ledger %q", got, want)
		}
		active, limit := m.List(false), rapid.IntRange(1, 8).Draw(t, "limit")
		if o := m.overview(limit); idsOf(o.Best[:o.Due]) != idsOf(active[:min(limit, len(active))]) || o.Active != len(active) {
			t.Fatalf("the best of %d are %s, but the list is %s", o.Active, idsOf(o.Best), idsOf(active))
		}
		about := slices.DeleteFunc(active, func(e Entry) bool { return !slices.Contains(e.Files, "a.go") })
		if found := m.ForFiles([]string{"a.go"}, limit, unknown); idsOf(found.Best) != idsOf(about[:min(limit, len(about))]) {
			t.Fatalf("the file has %s, but the list is %s", idsOf(found.Best), idsOf(about))
		}
	})
}

func TestTheCacheFollowsTheLedgerAndHoldsNoText(t *testing.T) {
	line := func(word string) string {
		return `{"id":"` + word + `","insight":"` + word + `","file_paths":["` + word + `"],"confidence":1}` + "\nbad ghp_" + strings.Repeat("a1B2", 9) + strings.Repeat("\n", 20_000)
	}
	f := newFixture(t, line("apple"))
	answers := func(word string) string {
		o := Survey(f.env())
		return fmt.Sprintln(idsOf(o.Best), o.Damage.All(), o.Secret,
			f.ask(func(m *Memory) []Entry { return m.Search(word, 1, false) }),
			f.ask(func(m *Memory) []Entry { return m.ForFiles([]string{word}, 1, unknown).Best }))
	}
	cold := answers("apple")
	var kept []string
	for len(kept) < 3 { // no proof is kept of a ledger that was written a moment ago
		answers("apple")
		kept, _ = filepath.Glob(filepath.Join(f.cache, "*", "memory", "*"))
	}
	if warm := answers("apple"); warm != cold || strings.Count(warm, "apple") != 3 || strings.Count(warm, "jsonl:2") != 2 {
		t.Errorf("cold: %swarm: %s", cold, warm)
	}
	for _, path := range kept {
		if content, err := store.ReadText(path, store.MaxConfig); err != nil || strings.Contains(content, "appl") {
			t.Errorf("%s: %v, %q", path, err, content)
		}
	}
	path := filepath.Join(f.root, record.LearningsFile)
	before, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	f.write(record.LearningsFile, line("mango"))
	if err := os.Chtimes(path, before.ModTime(), before.ModTime()); err != nil {
		t.Fatal(err)
	}
	if got := answers("mango"); got != strings.ReplaceAll(cold, "apple", "mango") {
		t.Errorf("after a rewrite: %s", got)
	}
}
