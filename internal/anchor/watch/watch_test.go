package watch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

type fixture struct {
	t     testing.TB
	p     project.Project
	cache string
}

const valve = "package pump\n\n// closeValve is gone.\nfunc openValve() {\n\tlog(\"opening\")\n\tturn(left, 3)\n\twaitFor(pressure)\n}\n"

func newFixture(t testing.TB) fixture {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{t, project.At(root), filepath.Join(t.TempDir(), "watch")}
	f.write(
		"pump/valve.go", valve,
		"pump/main.go", "package pump\n\ntype Gauge struct{}\n\nconst MAX_FLOW = 3 // see flowTable\n\nfunc drain() { dial(\"GitHub\", true) }\n",
		"cmd/main.go", "package main\n\nfunc main() { startServer() }\n",
		"Makefile", "all:\n\tgo build\n",
		"README.md", "Set PUMP_MODE, and see FlowMaster. openValve opens it.\n",
		"CHANGELOG.md", "Removed oldValve and PUMP_MODE.\n")
	return f
}

// write takes names and texts in turn. An empty text removes the file or folder.
func (f fixture) write(pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(f.p.Root, pair[0])
		err := os.RemoveAll(path)
		if pair[1] != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
			err = os.WriteFile(path, []byte(pair[1]), 0o600)
		}
		if err != nil {
			f.t.Fatal(err)
		}
	}
}

func (f *fixture) initGit() {
	if output, err := exec.Command("git", "init", "-q", f.p.Root).CombinedOutput(); err != nil {
		f.t.Fatalf("%v: %s", err, output)
	}
	f.p.GitDir = filepath.Join(f.p.Root, ".git")
}

func (f fixture) record(text string, files ...string) []Name {
	return Record(f.p, f.p.Root, []Note{{Text: text, Files: files}}, time.Minute)[0]
}

func (f fixture) check(names []Name, effort Effort) string {
	c := NewChecker(f.p, f.cache, slices.Values(names))
	defer c.Close()
	var fates []string
	for _, r := range c.Check(names, effort) {
		if fates = append(fates, string(r.State)); r.State == anchor.Moved {
			fates = append(fates, r.Path)
		}
	}
	return strings.Join(fates, " ")
}

func TestRecordTakesWhatExists(t *testing.T) {
	f := newFixture(t)
	for text, want := range map[string]string{
		"openValve leaks, and so does shutValve":             "[openValve]",
		"Raise MAX_FLOW (pump.MAX_FLOW) and set PUMP_MODE.":  "[MAX_FLOW PUMP_MODE]",
		"See pump/valve.go:12, ./cmd/ and the Makefile.":     "[pump/valve.go cmd/ Makefile]",
		`In valve.go; not in pump\vlave.go.`:                 "[pump/valve.go]",
		"It is in " + filepath.Join(f.p.Root, "cmd/main.go"): "[cmd/main.go]",
		"Call drain() on a `Gauge`":                          "[drain Gauge]",
		"调用openValve之前":                                      "[openValve]",

		"The pump must drain, and the Gauge is on GitHub. It is `true`.": "[]",
		"dial() is only called, so it is not ours":                       "[]",
		"closeValve and flowTable are only in comments":                  "[]",
		"oldValve is only in the changelog, and FlowMaster is a product": "[]",
		"https://example.com/pump/valve.go and/or ../../etc/passwd":      "[]",
	} {
		if got := fmt.Sprint(f.record(text)); got != want {
			t.Errorf("%q names %s, want %s", text, got, want)
		}
	}
	if got := fmt.Sprint(f.record("", "pump", "cmd/main.go", "absent.go")); got != "[pump/ cmd/main.go]" {
		t.Errorf("the files give %s", got)
	}
	if got := fmt.Sprint(Record(f.p, filepath.Join(f.p.Root, "pump"), []Note{{Text: "main.go"}}, time.Minute)); got != "[[pump/main.go]]" {
		t.Errorf("in a folder, its own file is %s", got)
	}
}

func TestRecordKnowsHowFrameworksAndPythonNameThings(t *testing.T) {
	f := newFixture(t)
	f.write("web/(shop)/[id]/page.tsx", "a", "web/$id.ts", "b", "docs/my notes.md", "c",
		"tank.py", "\"\"\"Like old_tank.\n\"\"\"\nDEPTH = 3\n\nclass Tank:\n    def fill(self):\n        \"\"\"Fill.\n        \"\"\"\n        level = _measure()\n")
	for text, want := range map[string]string{
		"It is dynamic (web/(shop)/[id]/page.tsx:3).": "web/(shop)/[id]/page.tsx",
		"web/$id.ts is a route":                       "web/$id.ts",
		"See `docs/my notes.md`":                      "docs/my notes.md",
		"Tank.fill blocks":                            "fill",
		"_measure is slow":                            "_measure",
		"`DEPTH` is in feet":                          "DEPTH",
		"`level`, _fill_ and old_tank":                "",
	} {
		got := ""
		if names := f.record(text); len(names) > 0 {
			got = names[0].String()
		}
		if got != want {
			t.Errorf("%q names %q first, want %q", text, got, want)
		}
	}
}

func TestWhatGitIgnoresShowsNothing(t *testing.T) {
	f := newFixture(t)
	f.initGit()
	f.write(".gitignore", "gen/\n", "gen/copy.go", valve+"func onlyBuilt() {}\n", ".orchestrator/notes.json", `"openValve"`)
	names := f.record("openValve, onlyBuilt and gen/copy.go")
	f.write("pump/valve.go", "")
	if got := fmt.Sprint(names, f.check(names, Quick)); got != "[openValve]missing" {
		t.Error(got)
	}
}

func TestFates(t *testing.T) {
	edited := strings.Replace(valve, "turn(left, 3)", "turn(right, 4)", 1)
	for name, c := range map[string]struct {
		text, want string
		changes    []string
	}{
		"an edit":                    {"openValve valve.go", "unchanged unchanged", []string{"pump/valve.go", "func openValve() {}"}},
		"a renamed symbol":           {"openValve", "missing", []string{"pump/valve.go", "// openValve was here\nfunc openValves() {}"}},
		"left in a docstring":        {"openValve", "missing", []string{"pump/valve.go", "", "a.py", "def f():\n    \"\"\"Run.\n\n    As openValve did.\n    \"\"\""}},
		"left in a block comment":    {"openValve", "missing", []string{"pump/valve.go", "/*\nopenValve was here\n*/\nvar a int //openValve"}},
		"after a block comment":      {"openValve", "unchanged", []string{"pump/valve.go", "/*\nIt opens.\n*/\nvar glob = \"a/*\"\nfunc openValve() {}"}},
		"a moved symbol":             {"openValve", "moved far/away.go", []string{"pump/valve.go", "", "far/away.go", "func openValve() {}"}},
		"a word that is still there": {"drain()", "missing", []string{"pump/main.go", `say("drain it")`}},
		"a word of a document":       {"PUMP_MODE", "moved docs/use.md", []string{"README.md", "", "docs/use.md", "PUMP_MODE"}},
		"left in a changelog":        {"PUMP_MODE", "missing", []string{"README.md", ""}},
		"a deleted file":             {"valve.go", "missing", []string{"pump/valve.go", ""}},
		"a moved, rewritten file":    {"valve.go", "moved far/valve.go", []string{"pump/valve.go", "", "far/valve.go", "turn(left, 3)"}},
		"another file of its name":   {"valve.go", "missing", []string{"pump/valve.go", "", "far/valve.go", "something else"}},
		"a renamed, edited file":     {"valve.go", "moved far/tap.go", []string{"pump/valve.go", "", "far/tap.go", edited}},
		"a file split into a folder": {"valve.go", "moved pump/valve/log.go", []string{"pump/valve.go", "", "pump/valve/log.go", "log(\"opening\")"}},
		"a file with a namesake":     {"cmd/main.go", "missing", []string{"cmd", ""}},
		"either of two namesakes":    {"main.go", "moved pump/main.go", []string{"cmd", ""}},
		"a deleted folder":           {"cmd/", "missing", []string{"cmd", ""}},
		"a renamed folder":           {"cmd/", "moved app/", []string{"cmd", "", "app/main.go", "func main() { startServer() }"}},
		"many at once": {
			"openValve waitFor MAX_FLOW startServer drain() `Gauge` main()", "missing missing moved x.go unchanged missing moved x.go unchanged",
			[]string{"pump", "", "x.go", "type Gauge int\nvar flow = MAX_FLOW // openValve\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			names := f.record(c.text)
			f.write(c.changes...)
			for _, effort := range []Effort{Quick, Quick, Thorough} {
				if got := f.check(names, effort); got != c.want {
					t.Errorf("%v is %s, want %s", names, got, c.want)
				}
			}
		})
	}
}

func TestANeighbourOfTheSameMouldIsNoMove(t *testing.T) {
	f := newFixture(t)
	f.write("pump/tap.go", strings.Replace(valve, "openValve", "openTap", 1))
	names := f.record("valve.go")
	if f.write("pump/valve.go", ""); f.check(names, Quick) != "missing" {
		t.Error("tap.go passes for valve.go")
	}
}

func TestANameThatComesBackIsNoLongerGone(t *testing.T) {
	f := newFixture(t)
	names := f.record("openValve")
	f.write("pump/valve.go", "package pump")
	for kept := false; !kept; _, kept = (&findings{path: f.cache}).guards().Load() { // nothing rests on a file that was written a moment ago
		if got := f.check(names, Quick); got != "missing" {
			t.Fatal(got)
		}
	}
	if f.write("cmd/main.go", valve); f.check(names, Quick) != "moved cmd/main.go" {
		t.Error("it is still taken for gone")
	}
}

func TestANameThatStoodIsReadAgainWhenItsFileChanges(t *testing.T) {
	f := newFixture(t)
	names := f.record("openValve")
	for err := os.ErrNotExist; err != nil; _, err = os.Stat(f.cache + "-standing") { // nothing is kept of a file that was written a moment ago
		if got := f.check(names, Quick); got != "unchanged" {
			t.Fatal(got)
		}
	}
	if f.write("pump/valve.go", strings.Replace(valve, "openValve", "openValue", 1)); f.check(names, Quick) != "missing" {
		t.Error("it is still taken to stand")
	}
}

func TestInALargeProjectASessionDoesNotWaitForTheSearch(t *testing.T) {
	f := newFixture(t)
	f.p.GitDir = t.TempDir()
	if err := os.WriteFile(filepath.Join(f.p.GitDir, "index"), make([]byte, largeIndex+1), 0o600); err != nil {
		t.Fatal(err)
	}
	names := f.record("openValve waitFor MAX_FLOW")
	f.write("pump", "", "pump/tap.go", "func openValve() {}", "far/away.go", "waitFor()")
	if got := f.check(names, Quick); got != "moved pump/tap.go unknown unknown" {
		t.Errorf("at first: %s", got)
	}
	c := NewChecker(f.p, f.cache, slices.Values(names))
	c.Settle()
	c.Close()
	if got := f.check(names, Quick); got != "moved pump/tap.go moved far/away.go missing" {
		t.Errorf("once settled: %s", got)
	}
}

func TestASearchThatRanOutOfTimeFindsNothingGone(t *testing.T) {
	f := newFixture(t)
	files := slices.Repeat([]string{"cmd/main.go"}, alwaysRead+200)
	if got := locate(f.p, f.record("openValve"), files, true, time.Time{}); got[0].State != anchor.Unknown {
		t.Error(got)
	}
}

func TestANameCannotLeadOutOfTheProject(t *testing.T) {
	f, outside := newFixture(t), newFixture(t)
	up, _ := filepath.Rel(f.p.Root, outside.p.Root)
	names := []Name{{Symbol: "openValve", Path: filepath.ToSlash(up) + "/pump/valve.go"}, {Path: filepath.ToSlash(up) + "/Makefile", Twinned: true}}
	if f.write("pump", ""); f.check(names, Thorough) != "missing missing" {
		t.Error("a file outside was read")
	}
}

func FuzzRecord(f *testing.F) {
	f.Add("`a.b()` ../x/ //y C:\\z _a_b HTTPServer \xff 调用f() /")
	fixed := newFixture(f)
	f.Fuzz(func(t *testing.T, text string) {
		names := fixed.record(text, text)
		if fates := fixed.check(names, Quick); strings.Count(fates, "unchanged") != len(names) {
			t.Errorf("%v are %s as soon as they are recorded", names, fates)
		}
	})
}
