//go:build history

package anchor

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	gotoken "go/token"
	"go/types"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// TestHistory anchors every top-level function of an old version of a module, checks it against
// a newer one, and takes the truth from go/scanner. docs/reference/anchors.md has the figures.
func TestHistory(t *testing.T) {
	for _, module := range []struct{ path, old, new string }{
		{"github.com/spf13/cobra", "v1.1.3", "v1.10.2"},
		{"github.com/gin-gonic/gin", "v1.7.7", "v1.10.0"},
		{"go.etcd.io/bbolt", "v1.3.6", "v1.4.0"},
	} {
		t.Run(module.path, func(t *testing.T) {
			before, after := download(t, module.path, module.old), download(t, module.path, module.new)
			compare(t, before, after, functionsIn)
		})
	}
}

// compare fails if a function that was edited or removed is called fresh, or over 1% of the others stale.
func compare(t *testing.T, before, after string, list func(*testing.T, string) []function) {
	old := list(t, before)
	grades, refound := grade(t, before, after, old, list(t, after))
	t.Logf("edited, and found at exactly their new lines: %d", refound)
	for _, truth := range []truth{untouched, edited, removed, relocated} {
		t.Logf("%-10s %4d: %v", truth, grades[truth].total(), grades[truth])
	}
	for _, truth := range []truth{edited, removed} {
		if fresh := grades[truth].fresh(); fresh > 0 {
			t.Errorf("%d %s functions were called fresh", fresh, truth)
		}
	}
	same := grades[untouched]
	if stale := same.total() - same.fresh(); stale*100 > same.total() {
		t.Errorf("%d of %d untouched functions were called stale", stale, same.total())
	}
	if same.total() == 0 || grades[edited].total() == 0 {
		t.Error("the two versions prove nothing")
	}
	findByName(t, before, old)
}

// findByName fails if over 1% of the functions are not within what their names define, which may take in overloads.
func findByName(t *testing.T, root string, functions []function) {
	checker, exact, missed := NewChecker(project.At(root)), 0, 0
	for _, f := range functions {
		s, err := checker.source(f.Place.Path)
		must(t, err)
		named := f.Place
		named.Symbol = f.Name
		switch found, ok := s.definitionAt(named); {
		case ok && found == named:
			exact++
		case !ok || found.Start > named.Start || found.End < named.End:
			missed++
			t.Logf("%s at %s was found by name: %v, at %s", f.Name, f.Place, ok, found)
		}
	}
	if t.Logf("by name    %4d: %d at exactly their lines, %d missed", len(functions), exact, missed); missed*100 > len(functions) {
		t.Errorf("%d functions were not found by name", missed)
	}
}

// truth is what its language's own parser says became of a function.
type truth string

const (
	untouched truth = "untouched" // the same tokens, in its file or, where that is gone, in another
	edited    truth = "edited"    // its file has other tokens under its name
	removed   truth = "removed"   // its name is not in its file, and its tokens are in no other
	relocated truth = "relocated" // the same tokens in another file, while its own remains
)

type tally map[State]int

func (t tally) fresh() int { return t[Unchanged] + t[Moved] }
func (t tally) total() int { return t.fresh() + t[Changed] + t[Missing] + t[Unknown] }

func grade(t *testing.T, before, after string, then, now []function) (grades map[truth]tally, refound int) {
	grades = map[truth]tally{untouched: {}, edited: {}, removed: {}, relocated: {}}
	maker := NewChecker(project.At(before))
	for _, old := range then {
		a, err := maker.Anchor(old.Place)
		if err != nil {
			t.Fatal(err)
		}
		truth, found := truthOf(old, now, after), NewChecker(project.At(after)).Check(a)
		state := found.State
		if truth == edited && state == Changed && slices.ContainsFunc(now, func(f function) bool { return f.Name == old.Name && f.Place == found.Place }) {
			refound++
		}
		if grades[truth][state]++; truth != relocated && state.Fresh() != (truth == untouched) {
			t.Logf("%s at %s is %s, and was called %s", old.Name, old.Place, truth, state)
		}
	}
	return grades, refound
}

func truthOf(old function, now []function, root string) truth {
	var named, elsewhere bool
	for _, f := range now {
		here := f.Place.Path == old.Place.Path
		if here && f.Tree == old.Tree {
			return untouched
		}
		named, elsewhere = named || here && f.Name == old.Name, elsewhere || f.Tree == old.Tree
	}
	_, err := os.Stat(filepath.Join(root, old.Place.Path))
	switch {
	case named:
		return edited
	case !elsewhere:
		return removed
	case err != nil:
		return untouched
	}
	return relocated
}

type function struct {
	Place Place
	Name  string
	// Tree is the same for two functions that the parser reads alike.
	Tree string
}

func functionsIn(t *testing.T, root string) (functions []function) {
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") {
			return err
		}
		source, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			return err
		}
		files := gotoken.NewFileSet()
		parsed, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, declaration := range parsed.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok {
				start, end := files.PositionFor(f.Pos(), false), files.PositionFor(f.End(), false)
				name := f.Name.Name
				if f.Recv != nil {
					name = types.ExprString(f.Recv.List[0].Type) + "." + name
				}
				functions = append(functions, function{Place{Path: path, Start: start.Line, End: end.Line}, name, scanned(source[start.Offset:end.Offset])})
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return functions
}

// scanned leaves out the semicolons that stand for a line break.
func scanned(source []byte) string {
	var s scanner.Scanner
	s.Init(gotoken.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	var tokens strings.Builder
	for _, kind, text := s.Scan(); kind != gotoken.EOF; _, kind, text = s.Scan() {
		if text != "\n" {
			fmt.Fprintf(&tokens, "%s %q\n", kind, text)
		}
	}
	return tokens.String()
}

func download(t *testing.T, module, version string) (dir string) {
	cmd := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", module+"@"+version)
	cmd.Dir = t.TempDir() // outside our module, whose go.sum it would add to
	output, err := cmd.Output()
	var answer struct{ Dir string }
	if err == nil {
		err = json.Unmarshal(output, &answer)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(answer.Dir)
	}
	if err != nil {
		t.Fatalf("download %s@%s: %v\n%s", module, version, err, output)
	}
	return dir
}
