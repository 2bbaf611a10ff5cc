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

func note(id, subject, insight string) string {
	return fmt.Sprintf(`{"id":%q,"subject":%q,"insight":%q,"confidence":0.8}`, id, subject, insight)
}

func sampleNotes(t testing.TB) fixture {
	return newFixture(t,
		note("hook", "webhook idempotency", "The payment provider retries a webhook, so the handler must be idempotent."),
		note("parse", "header parsing", "parseHTTPHeader in net/wire_format.go drops repeated keys."),
		note("lock", "migration lock", "Running migrations twice at once deadlocks; take the advisory lock first."),
		note("tests", "running the tests", "Run the tests with make test, and fix the file that it names."),
		note("paths", "plugin discovery", "Plugins are found under the config path, and never beside the binary."),
		note("cafe", "Café menu", "The menu mentions a lock, among many other things that are of no concern to anybody here."),
		note("zh", "数据库迁移", "迁移之前必须先备份数据库。"),
		note("ja", "キャッシュの削除", "デプロイの後にキャッシュを消すと表示が直る。"),
		note("ko", "배포 순서", "데이터베이스를 먼저 배포한다."))
}

func TestSearch(t *testing.T) {
	f := sampleNotes(t)
	for query, want := range map[string]string{
		"retrying": "hook", "MIGRATE": "lock", "lock": "lock cafe", "cafe": "cafe", "ｗｅｂｈｏｏｋ": "hook",
		"http": "parse", "parse_http_header": "parse", "parsehttpheader": "parse", "wireFormat": "parse", "net/wire_format.go": "parse",
		"备份": "zh", "库": "zh", "キャッシュ": "ja", "表示": "ja", "데이터베이스": "ko",
		"the": "", "zebra": "", "": "", "?!": "",
	} {
		if got := f.ask(func(m *Memory) []Entry { return m.Search(query, 5, false) }); got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

func TestOnlyAStrongMatchAnswersAPrompt(t *testing.T) {
	f := sampleNotes(t)
	var log strings.Builder
	for i := range 600 {
		fmt.Fprintf(&log, "trace%d ", i)
	}
	for prompt, want := range map[string]string{
		"why does the payment webhook charge people twice?":           "hook",
		"parseHTTPHeader returns nil":                                 "parse",
		"which config path do plugins use?":                           "paths",
		"the migration deadlocked again":                              "lock",
		"为什么数据库迁移失败了":                                                 "zh",
		"デプロイしたのにキャッシュが残っている":                                         "ja",
		log.String() + "payment provider retries the webhook handler": "hook",

		"print the config path in the crash dialog": "",
		"run the tests and fix the file":            "",
		"add a lock icon to the toolbar":            "",
		"画一个数据库图标":                                  "",
		"キャッシュとは":                                   "",
		"payment " + log.String() + "keys repeated": "",
	} {
		if got := f.ask(func(m *Memory) []Entry { return m.ForPrompt(prompt, 3, unknown) }); got != want {
			t.Errorf("%.60q recalls %q, want %q", prompt, got, want)
		}
	}
}

func TestTheListsHoldStems(t *testing.T) {
	for word := range strings.FieldsSeq("always changes continue creating every internal issues only please something trying updated " +
		"components configuration copies directories edges environments examples messages parameters validation variables") {
		if !listed(commonStems+everydayStems, stem(word)) {
			t.Errorf("%s, as %q, is not listed", word, stem(word))
		}
	}
}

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
		f.write(record.LearningsFile, strings.Join(rapid.SliceOfN(line, 0, 120).Draw(t, "lines"), "\n"))
		m := Open(f.env())
		defer m.Close()
		var want, got []string
		learnings, _ := record.ReadLearnings(m.project)
		for _, l := range slices.DeleteFunc(learnings, record.Learning.Forgotten) {
			want = append(want, fmt.Sprint(l.ID, l.Confidence, l.Created))
		}
		for _, e := range m.List(true) {
			got = append(got, fmt.Sprint(e.ID, e.Confidence, e.Created))
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("the index has %q, and the ledger %q", got, want)
		}
		active, limit := m.List(false), rapid.IntRange(1, 8).Draw(t, "limit")
		if o := m.overview(limit); idsOf(o.Best) != idsOf(active[:min(limit, len(active))]) || o.Active != len(active) {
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
		return `{"id":"` + word + `","insight":"` + word + `","file_paths":["` + word + `"],"confidence":1}` + "\nbad ghp_" + strings.Repeat("a1B2", 9)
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
	for len(kept) < 3 { // nothing is kept of a ledger that was written a moment ago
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

func FuzzWords(f *testing.F) {
	f.Add("parseHTTPHeader URLs a_b-c 数据库のキャッシュ e\u0301 \xff")
	f.Fuzz(func(t *testing.T, text string) {
		filed := map[string]bool{}
		eachWord(text, func(word string, _ form) { filed[stem(word)] = true })
		for _, term := range termsOf(text) {
			if len(text) <= maxQueryBytes && !filed[term.stem] {
				t.Errorf("%q would not find its own text", term.stem)
			}
		}
	})
}
