package imports

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// scratch returns the surroundings in a new project, which is called "project" as the samples' is.
func scratch(t testing.TB, files map[string]string) *project.Env {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	env := project.NewEnv("", filepath.Join(home, "project"), "", time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), func(name string) string {
		return map[string]string{"HOME": home}[name]
	})
	write(t, env, ".orchestrator/keep", "")
	for name, content := range files {
		write(t, env, name, content)
	}
	return env
}

func write(t testing.TB, env *project.Env, name, content string) string {
	t.Helper()
	path := filepath.Join(env.Dir, filepath.FromSlash(name))
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
		t.Fatal("cannot write", name)
	}
	return path
}

func named(name string) Source {
	sources := Sources()
	return sources[slices.IndexFunc(sources, func(s Source) bool { return s.Name == name })]
}

// brief gives each entry as "TYPE|SUBJECT|INSIGHT|FILES".
func brief(found Found) (lines []string) {
	for _, e := range found.Entries {
		lines = append(lines, strings.Join([]string{e.Type, e.Subject, e.Insight, strings.Join(e.Files, " ")}, "|"))
	}
	return lines
}

func TestSamples(t *testing.T) {
	for _, test := range []struct {
		source, path string
		personal     bool
		want         []string
	}{
		{"claude", "claude-memory", true, []string{
			"|Build: The tests run with make check|The tests run with `make check`.|",
			"|debugging|Set `SHOP_LOG=debug` to see each query.|",
			"convention|money-is-cents|Store amounts as whole cents.\n\n**Why:** rounding once lost a cent per invoice.\n**How to apply:** convert at the edge only. See [[staging-dashboard]].|",
			"|Staging dashboard|Staging deploys are listed at https://example.com/staging.|",
		}},
		{"gemini", "gemini", true, []string{
			"|The tests run with make check|The tests run with `make check`.|",
			"|database|Local database:\nIt listens on port 5433.|",
			"|The user prefers short answers|The user prefers short answers.|",
		}},
		{"mulch", "mulch", false, []string{
			"convention|Amounts are whole cents, never floats|Amounts are whole cents, never floats.|",
			"pattern|round-the-total|Round the total, not each line.|billing/invoice.go",
			"gotcha|make test has no rule|make test has no rule.\nResolution: Run make check.|Makefile",
			"architecture-pattern|SQLite for invoices|One writer, and no server to run.|billing",
			"gotcha|The export test times out|The export test times out.\nResolution: Run it alone.|",
		}},
		{"serena", "serena", false, []string{
			"|billing/rounding|Round the total of an invoice, not each line.|",
			"|suggested_commands|- Test: `make check`\n- Format: `gofmt -w .`|",
		}},
		{"cline", "cline", false, []string{
			"recurring-issue|progress: Known Issues|- The export test times out under load.|",
			"architecture-pattern|systemPatterns: Money|Amounts are whole cents, never floats.|",
			"architecture-pattern|systemPatterns: Storage|One SQLite file, one writer.|",
			"|techContext: Development Setup|The tests run with `make check`.|",
		}},
		{"mcp-memory", "mcp-memory.jsonl", true, []string{"|Billing|Amounts are whole cents.\nRounds the total only|"}},
		{"claude-mem", "claude-mem.json", true, []string{"|Tests run with make check|The Makefile names its test target check.|Makefile"}},
		{"claude-mem", "claude-mem.db", true, []string{"|Tests run with make check|The Makefile names its test target check.|Makefile"}},
		{"engram", "engram.json", true, engramSample},
		{"engram", "engram.db", true, engramSample},
	} {
		path, _ := filepath.Abs(filepath.Join("testdata", test.path))
		found := named(test.source).Read(scratch(t, nil), []string{path}, "")
		if diff := cmp.Diff(test.want, brief(found)); diff != "" || len(found.Unread)+len(found.Faults) > 0 {
			t.Errorf("%s: %v %v\n%s", test.path, found.Unread, found.Faults, diff)
		}
		for _, e := range found.Entries {
			if e.Personal != test.personal || e.Created.IsZero() || !strings.HasPrefix(e.Origin, test.source+":") {
				t.Errorf("%s: got %+v", test.path, e)
			}
		}
	}
}

var engramSample = []string{
	"gotcha|bug/invoice-rounding|**What**: Round the total only.\n**Why**: Rounding each line drifts.\n**Where**: billing/invoice.go|billing/invoice.go",
	"|Short answers|Keep answers short.|",
}

func TestFilesAsTheyAreWritten(t *testing.T) {
	long, token := strings.Repeat("word ", 150), "ghp_"+strings.Repeat("a1B2c3", 6)
	for name, test := range map[string]struct {
		source, file, content string
		want                  []string
		problem               string
	}{
		"front matter that is no YAML": {source: "claude", file: "a.md",
			content: "\ufeff\r\n---\r\nName: Build: the steps\r\ndescription: a: b\r\n  type: 'Feedback'\r\n---\r\n", want: []string{"convention|Build: the steps|a: b|"}},
		"an index with facts": {source: "claude", file: "MEMORY.md",
			content: "# Memory\n\n* One\n  * under it\n1. Two, in main.go:3\n- [Gone](gone.md) — hint\n\nRun:\n\n```\n# no heading\n- no bullet\n```\n",
			want:    []string{"|One * under it|One\n  * under it|", "|Two, in main.go:3|Two, in main.go:3|main.go", "|Run: # no heading - no bullet|Run:\n\n```\n# no heading\n- no bullet\n```|"}},
		"text pasted from a terminal": {source: "gemini", file: "GEMINI.md", content: "\x1b[1m## Gemini Added Memories\x1b[0m\n- Use \x1b[32mpnpm\x1b[0m",
			want: []string{"|Use pnpm|Use pnpm|"}},
		"instructions with no saved facts": {source: "gemini", file: "GEMINI.md", content: "# Rules\n- By hand.\n"},
		"a long page": {source: "serena", file: "style.md", content: "Intro\n## A\n" + long + "\n### Deeper\nx\n## B\n" + long,
			want: []string{"|style|Intro|", "|style: A|" + strings.TrimSpace(long) + "\n### Deeper\nx|", "|style: B|" + strings.TrimSpace(long) + "|"}},
		"a secret where the subject is cut": {source: "mulch", file: "a.jsonl",
			content: `{"type":"convention","content":"` + token + ` deploys"}`, want: []string{"convention|" + secret.Placeholder + " deploys|" + secret.Placeholder + " deploys|"}},
		"one name for two things": {source: "mulch", file: "a.jsonl",
			content: "<<<<<<< HEAD\n" + `{"type":"guide","name":"a","description":"1"}` + "\n=======\n" + `{"TYPE":"Guide","name":"a","description":"2"}` + "\n" + `{"type":"guide","name":"a","description":"2"}`,
			want:    []string{"workflow-pattern|a|1|", "workflow-pattern|a (2)|2|"}},
		"paths outside the project": {source: "mulch", file: "a.jsonl",
			content: `{"type":"reference","name":"a","description":"b","files":["../x","/etc/passwd","C:\\x","src\\a.go",".git/config"]}`, want: []string{"|a|b|src/a.go"}},
		"a torn line": {source: "mcp-memory", file: "m.jsonl",
			content: `{"type":"entity","name":"a","observations":"b"}` + "\n{\"ty", want: []string{"|a|b|"}, problem: "m.jsonl:2: not a JSON object"},
		"a file of another kind": {source: "mcp-memory", file: "m.jsonl",
			content: strings.Repeat("a log line\n", 2*maxFaults), problem: "m.jsonl:1001: not read from here on"},
		"a date that reads two ways": {source: "engram", file: "e.json",
			content: `{"observations":[{"title":"a","content":"b","created_at":"01/02/2026"}]}`, want: []string{"|a|b|"}, problem: "created_at is not a date"},
		"another project":         {source: "engram", file: "e.json", content: `{"observations":[{"content":"b","project":"other"}]}`},
		"another tool's export":   {source: "engram", file: "e.json", content: `{"observations":[{"narrative":"b"}]}`, problem: "not from engram"},
		"no export at all":        {source: "claude-mem", file: "e.json", content: `[]`, problem: `it has no "observations"`},
		"an entry over the limit": {source: "cline", file: "a.md", content: strings.Repeat("x", maxInsight+1), problem: "the limit is 65536"},
	} {
		env := scratch(t, map[string]string{"main.go": ""})
		found := named(test.source).Read(env, []string{write(t, env, test.file, test.content)}, "")
		problems := fmt.Sprint(append(found.Unread, found.Faults...))
		if diff := cmp.Diff(test.want, brief(found)); diff != "" || !strings.Contains(problems, test.problem) || test.problem == "" && problems != "[]" {
			t.Errorf("%s: %s\n%s", name, problems, diff)
		}
	}
}

func TestARepositoryCannotLinkToWhatIsOutside(t *testing.T) {
	env := scratch(t, map[string]string{"../private/diary.md": "Not for the team.", ".serena/memories/own.md": "Ours."})
	for link, target := range map[string]string{".serena/memories/a.md": "private/diary.md", "memory-bank": "private", "GEMINI.md": "private/diary.md"} {
		if err := os.Symlink(filepath.Join(env.Dirs.Home, target), filepath.Join(env.Dir, link)); err != nil {
			t.Skip(err)
		}
	}
	for source, want := range map[string][]string{"serena": {"|own|Ours.|"}, "cline": nil, "gemini": nil} {
		found := named(source).Read(env, named(source).Places(env), "")
		if !slices.Equal(brief(found), want) || !strings.Contains(fmt.Sprint(found.Unread), "outside the project") {
			t.Errorf("%s: got %q, %v", source, brief(found), found.Unread)
		}
	}
}

// fuzzSource writes text where a sample of the source was. Whatever that is, the entries can be saved.
func fuzzSource(f *testing.F, source string, samples ...string) {
	for i, sample := range samples {
		content, err := os.ReadFile(filepath.Join("testdata", sample))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(i), string(content))
	}
	env := scratch(f, nil)
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		path := write(t, env, filepath.Base(samples[int(which)%len(samples)]), text)
		origins := map[string]bool{}
		for _, e := range named(source).Read(env, []string{path}, "").Entries {
			if strings.TrimSpace(e.Subject) == "" || strings.TrimSpace(e.Insight) == "" || origins[e.Origin] || !utf8.ValidString(e.Subject+e.Insight) ||
				secret.Contains(e.Insight) || slices.ContainsFunc(e.Files, func(file string) bool { return !filepath.IsLocal(file) }) {
				t.Errorf("got %+v", e)
			}
			origins[e.Origin] = true
		}
	})
}

func FuzzClaude(f *testing.F) {
	fuzzSource(f, "claude", "claude-memory/MEMORY.md", "claude-memory/money-is-cents.md")
}
func FuzzGemini(f *testing.F) { fuzzSource(f, "gemini", "gemini/GEMINI.md") }
func FuzzMulch(f *testing.F)  { fuzzSource(f, "mulch", "mulch/.mulch/expertise/billing.jsonl") }
func FuzzSerena(f *testing.F) {
	fuzzSource(f, "serena", "serena/.serena/memories/suggested_commands.md")
}
func FuzzCline(f *testing.F) {
	fuzzSource(f, "cline", "cline/memory-bank/systemPatterns.md", "cline/memory-bank/progress.md")
}
func FuzzGraph(f *testing.F)     { fuzzSource(f, "mcp-memory", "mcp-memory.jsonl") }
func FuzzClaudeMem(f *testing.F) { fuzzSource(f, "claude-mem", "claude-mem.json", "claude-mem.db") }
func FuzzEngram(f *testing.F)    { fuzzSource(f, "engram", "engram.json", "engram.db") }

func TestAGraphIsFoundWhereSettingsMayNameIt(t *testing.T) {
	env := scratch(t, map[string]string{"../mine.jsonl": "", "../theirs.jsonl": "", "ours.jsonl": ""})
	servers := func(paths ...string) string {
		var entries []string
		for i, path := range paths {
			entries = append(entries, fmt.Sprintf(`"%d":{"env":{%q:%q}}`, i, graphVariable, path))
		}
		return `{"mcpServers":{` + strings.Join(entries, ",") + "}}"
	}
	mine, theirs := filepath.Join(env.Dirs.Home, "mine.jsonl"), filepath.Join(env.Dirs.Home, "theirs.jsonl")
	write(t, env, "../.gemini/settings.json", servers(mine))
	write(t, env, ".mcp.json", servers(theirs, "../theirs.jsonl", "./ours.jsonl"))
	write(t, env, ".envrc", "export "+graphVariable+"="+theirs+"\n")
	env.Getenv = func(name string) string { return map[string]string{graphVariable: theirs}[name] }
	if got := named("mcp-memory").Places(env); !slices.Equal(got, []string{mine, filepath.Join(env.Dir, "ours.jsonl")}) {
		t.Errorf("got %q", got)
	}
}
