//go:build history && corpora

package anchor

import (
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/symbol"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// .ci/formatters fetches the projects and the programs for these tests. docs/reference/anchors.md has the figures.

func corpus(t *testing.T, name string) string {
	dir, err := filepath.EvalSymlinks(filepath.Join(os.Getenv("SO_CORPORA"), name))
	must(t, err)
	return dir
}

func TestCorporaHistory(t *testing.T) {
	for _, c := range []struct {
		old, new string
		list     func(*testing.T, string) []function
	}{
		{"click=8.1.7/click", "click=8.5.0/click", pythonFunctions},
		{"requests=2.25.1/requests", "requests=2.32.3/requests", pythonFunctions},
		{"flask=2.2.5/flask", "flask=3.0.3/flask", pythonFunctions},
		{"rxjs@7.0.0/src", "rxjs@7.8.1/src", scriptFunctions},
		{"immer@9.0.0/src", "immer@10.1.1/src", scriptFunctions},
		{"@tanstack/query-core@5.0.0/src", "@tanstack/query-core@5.59.0/src", scriptFunctions},
		{"ra-core@4.16.0/src", "ra-core@5.0.0/src", scriptFunctions},
	} {
		t.Run(c.old, func(t *testing.T) { compare(t, corpus(t, c.old), corpus(t, c.new), c.list) })
	}
}

// TestCorporaFormatted anchors every function, as a learning and as a claim, and runs a formatter over all of them.
func TestCorporaFormatted(t *testing.T) {
	python := []string{"click=7.1.2/click", "requests=2.25.1/requests", "flask=1.1.2/flask"}
	script := []string{"rxjs@7.8.1/src", "immer@10.1.1/src", "@tanstack/query-core@5.59.0/src", "ra-core@4.16.0/src"}
	const library = "rust-src=1.85.0/lib/rustlib/src/rust/library/"
	for _, c := range []struct {
		projects []string
		list     func(*testing.T, string) []function
		commands []string
	}{
		{python, pythonFunctions, []string{"ruff format .", "ruff format --line-length 50 --config format.quote-style='single' --config indent-width=2 .", "black -q .", "black -q -l 50 ."}},
		{script, scriptFunctions, []string{
			"prettier --write .", "prettier --write --no-semi --single-quote --trailing-comma none --arrow-parens avoid --quote-props consistent --print-width 50 .",
			"biome format --write .",
		}},
		{[]string{library + "test/src", library + "proc_macro/src", library + "alloc/src/collections"}, rustFunctions, []string{
			"rustfmt --edition 2021 .", "rustfmt --edition 2021 --config max_width=60,match_arm_leading_pipes=Always,match_block_trailing_comma=true .",
		}},
		{nil, functionsIn, []string{"gofmt -w ."}},
	} {
		before := gather(t, c.projects)
		functions, maker := c.list(t, before), NewChecker(project.At(before))
		anchors := make([]Anchor, len(functions))
		for i, f := range functions {
			var err error
			anchors[i], err = maker.Anchor(f.Place)
			must(t, err)
		}
		for _, command := range c.commands {
			t.Run(command, func(t *testing.T) { checkFormatted(t, before, anchors, command) })
		}
	}
}

func checkFormatted(t *testing.T, before string, anchors []Anchor, command string) {
	after := projectOf(t, nil)
	must(t, os.CopyFS(after.Root, os.DirFS(before)))
	words := strings.Fields(command)
	if words[0] == "rustfmt" { // it takes no folder
		words = append(words[:len(words)-1], filesIn(t, after.Root, ".rs")...)
	}
	output(t, after.Root, words...)
	was, now := NewChecker(project.At(before)), NewChecker(after)
	var rewritten, learnings, claims, plain int
	for _, a := range anchors {
		old, _ := was.source(a.Path)
		formatted, _ := now.source(a.Path)
		start, end, _ := old.offsetsOf(&a.Place)
		start, end = Trim(old.text, start, end)
		if !strings.Contains(formatted.text, old.text[start:end]) {
			rewritten++
		}
		if !now.Check(a).State.Fresh() {
			learnings++
			t.Logf("%s is stale as a learning", a.Place)
		}
		if formatted.Find(quoteAt(old.text, start, end)).State.Stale() {
			claims++
			t.Logf("%s is stale as a claim", a.Place)
		}
		if a.Fingerprint2 = ""; !now.Check(a).State.Fresh() {
			plain++
		}
	}
	t.Logf("%d functions, %d rewritten; stale: %d learnings, %d claims, and by version 1 %d", len(anchors), rewritten, learnings, claims, plain)
	if rewritten*10 < len(anchors) || max(learnings, claims)*100 > len(anchors) {
		t.Error("under a tenth were rewritten, or over 1% are stale")
	}
}

// gather copies some projects into one folder. With none it takes cobra, written as gofmt would not leave it.
func gather(t *testing.T, projects []string) string {
	root := projectOf(t, nil).Root
	for _, name := range projects {
		must(t, os.CopyFS(filepath.Join(root, strings.NewReplacer("/", "-", "@", "").Replace(name)), os.DirFS(corpus(t, name))))
	}
	if projects == nil {
		must(t, os.CopyFS(root, os.DirFS(download(t, "github.com/spf13/cobra", "v1.10.2"))))
		for _, file := range filesIn(t, root, ".go") {
			writeLikeC(t, filepath.Join(root, file))
		}
	}
	return root
}

// writeLikeC puts parentheses around each condition, a semicolon after each call, and a comma after its last argument.
func writeLikeC(t *testing.T, path string) {
	source, err := os.ReadFile(path)
	must(t, err)
	parsed, err := parser.ParseFile(gotoken.NewFileSet(), path, source, parser.SkipObjectResolution)
	must(t, err)
	added := make([]string, len(source)+1)
	for node := range ast.Preorder(parsed) {
		switch node := node.(type) {
		case *ast.IfStmt:
			added[node.Cond.Pos()-1] += "("
			added[node.Cond.End()-1] += ")"
		case *ast.ExprStmt:
			if call, ok := node.X.(*ast.CallExpr); ok && len(call.Args) > 0 && call.Args[len(call.Args)-1].End() == call.Rparen && source[call.End()-1] == '\n' {
				added[call.Rparen-1] += ","
				added[call.End()-1] += ";"
			}
		}
	}
	var text []byte
	for i, b := range source {
		text = append(append(text, added[i]...), b)
	}
	must(t, os.WriteFile(path, text, 0o600))
}

func filesIn(t *testing.T, root, extension string) (paths []string) {
	must(t, fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, extension) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func output(t *testing.T, dir string, words ...string) string {
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	var failure strings.Builder
	cmd.Dir, cmd.Stderr = dir, &failure
	printed, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", words[0], err, &failure)
	}
	return string(printed)
}

func listedBy(t *testing.T, words ...string) (functions []function) {
	for line := range strings.Lines(output(t, "testdata", words...)) {
		var f function
		must(t, json.Unmarshal([]byte(line), &f))
		functions = append(functions, f)
	}
	return functions
}

func pythonFunctions(t *testing.T, root string) []function {
	return listedBy(t, "python3", "functions.py", root)
}

func scriptFunctions(t *testing.T, root string) []function {
	return listedBy(t, "node", "functions.cjs", root)
}

// rustFunctions has no parser to ask, and needs none: a formatter leaves any lines meaning what they did.
func rustFunctions(t *testing.T, root string) (functions []function) {
	for _, path := range filesIn(t, root, ".rs") {
		source, err := os.ReadFile(filepath.Join(root, path))
		must(t, err)
		file, seen := symbol.Read(path, string(source)), []string{}
		for _, after := range strings.Split(string(source), " fn ")[1:] {
			if name := after[:max(0, strings.IndexAny(after, "(<"))]; !slices.Contains(seen, name) {
				seen = append(seen, name)
				for _, d := range file.Named(name) {
					functions = append(functions, function{Place: Place{Path: path, Start: d.First, End: d.Last}})
				}
			}
		}
	}
	return functions
}
