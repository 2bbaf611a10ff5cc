package anchor

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const kiln = `package kiln

// Firing limits.
const MaxShelves = 12

const GlazeName = "celadon"

func CoolMinutes(load int) int {
	if load > 40 {
		return load * 3
	}
	return 90
}

func Name() string { return GlazeName + " ware" }
`

type files map[string]string

func projectOf(t testing.TB, content files) project.Project {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, text := range content {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	return project.At(root)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func anchorIn(t testing.TB, content files, typed string) Anchor {
	t.Helper()
	place, err := ParsePlace(typed)
	must(t, err)
	a, err := NewChecker(projectOf(t, content)).Anchor(place)
	must(t, err)
	return a
}

func (r Result) summary() string { return fmt.Sprint(r.State, " ", r.Place) }

func TestCheckAfterAnEdit(t *testing.T) {
	const python = "def close(f):\n    if f:\n        flush(f)\n        release(f)\n    return f(1,\n             2)\n"
	const yaml = "kiln:\n  shelves: 12\n  fuel: gas\nglazes:\n- celadon\n- tenmoku\n"
	const twins = "func a() {\n\tfirst(1, 2)\n\twait(30)\n\tlog(3, 4)\n}\n\nfunc b() {\n\tsecond(5, 6)\n\twait(30)\n\tdone(7, 8)\n}\n"
	for _, c := range []struct {
		name, place, text string
		edits             []string
		want              string
	}{
		{"nothing", "k.go:8-13", kiln, nil, "unchanged k.go:8-13"},
		{"edit below", "k.go:8-13", kiln, []string{" ware", " pot"}, "unchanged k.go:8-13"},
		{"lines above", "k.go:8-13", kiln, []string{"// Firing", "var x = 1\n\n// Firing"}, "moved k.go:10-15"},
		{"spaces for tabs", "k.go:8-13", kiln, []string{"\t", "  "}, "unchanged k.go:8-13"},
		{"CRLF", "k.go:8-13", kiln, []string{"\n", "\r\n"}, "unchanged k.go:8-13"},
		{"lone CR", "k.go:8-13", kiln, []string{"\n", "\r"}, "unchanged k.go:8-13"},
		{"byte-order mark", "k.go", kiln, []string{"package", "\ufeffpackage"}, "unchanged k.go"},
		{"comment inside", "k.go:8-13", kiln, []string{"\treturn 90", "\t// it's /* the */ default\n\treturn /* \"x */ 90"}, "unchanged k.go:8-14"},
		{"joined to its neighbours", "k.go:10", kiln, []string{"{\n\t\treturn load * 3\n\t}", "{ return load * 3 }"}, "moved k.go:9"},
		{"number", "k.go:4", kiln, []string{"12", "16"}, "changed k.go:4"},
		{"longer number", "k.go:4", kiln, []string{"12", "120"}, "changed k.go:4"},
		{"line goes on", "k.go:4", kiln, []string{"12", "12 * 2"}, "changed k.go:4"},
		{"operator", "k.go:8-13", kiln, []string{"> 40", ">= 40"}, "changed k.go:8-13"},
		{"blank in a string", "k.go:15", kiln, []string{`" ware"`, `"ware"`}, "changed k.go:15"},
		{"changed and moved", "k.go:8-13", kiln, []string{"// Firing", "var x = 1\n// Firing", "\treturn 90", "\tlog(load)\n\treturn 90"}, "changed k.go:9-15"},
		{"rewritten in place", "k.go:6", kiln, []string{`const GlazeName = "celadon"`, "var glaze, err = load(\n\"g\")"}, "changed k.go:6-7"},
		{"deleted", "k.go:4", kiln, []string{"const MaxShelves = 12\n", ""}, "missing k.go:4"},
		{"commented out", "k.go:4", kiln, []string{"const MaxShelves", "// const MaxShelves"}, "missing k.go:4"},
		{"in a block comment", "k.go:4", kiln, []string{"const MaxShelves = 12\n", "/*\nconst MaxShelves = 12\n*/\n"}, "missing k.go:4"},
		{"whole file, reformatted", "k.go", kiln, []string{"\t", " ", "Firing", "Baking"}, "unchanged k.go"},
		{"whole file, edited", "k.go", kiln, []string{"90", "91"}, "changed k.go"},
		{"a comment alone, rewrapped", "k.go:3", kiln, []string{"Firing limits", "Firing\n// limits"}, "unchanged k.go:3-4"},
		{"a comment alone, edited", "k.go:3", kiln, []string{"Firing", "Drying"}, "changed k.go:3"},
		{"a file of comments gains code", "k.go", "// soon\n", []string{"// soon", "soon"}, "changed k.go"},
		{"one of two copies", "k.go:3", twins, []string{"2)\n\twait(30)", "2)\n\twait(31)"}, "changed k.go:3"},
		{"the other of two copies", "k.go:3", twins, []string{"6)\n\twait(30)", "6)\n\twait(31)"}, "unchanged k.go:3"},
		{"both copies move", "k.go:9", twins, []string{"func a", "\nfunc a"}, "moved k.go:10"},
		{"receive or compare", "k.go", "x<-1\n", []string{"<-", "< -"}, "changed k.go"},
		{"part of a long string", "k.go:3", "q := `\nSELECT a\nFROM b\n`\n", []string{"SELECT a", "SELECT c"}, "unchanged k.go:3"},
		{"slashes in a string", "k.go", "u := \"http://a\"\n", []string{"//a", "//b"}, "changed k.go"},
		{"Python, narrower", "k.py:1-6", python, []string{"    ", "  "}, "unchanged k.py:1-6"},
		{"Python, out of its block", "k.py:1-6", python, []string{"        release", "    release"}, "changed k.py:1-6"},
		{"Python, one line out of its block", "k.py:4", python, []string{"        release", "    release"}, "changed k.py:4"},
		{"Python, inside brackets", "k.py:1-6", python, []string{"\n             2", " 2"}, "unchanged k.py:1-5"},
		{"Python, floor division", "k.py", "a = b // 2\n", []string{"2", "3"}, "changed k.py"},
		{"Python by its first line", "run", "#!/usr/bin/env python3\n" + python, []string{"flush(f)", "flush( f ) # now"}, "unchanged run"},
		{"YAML, wider", "k.yaml", yaml, []string{"  ", "    ", "\n- ", "\n  - "}, "unchanged k.yaml"},
		{"YAML, another parent", "k.yaml:3", yaml, []string{"  fuel", "fuel"}, "changed k.yaml:3"},
		{"YAML, a fragment", "k.yaml", "url: http://a/#one\n", []string{"one", "two"}, "changed k.yaml"},
		{"shell, a blank in a path", "k.sh", "rm -r /tmp/x\n", []string{"/tmp", "/ tmp"}, "changed k.sh"},
		{"shell, a line break", "k.sh", "make clean all\n", []string{" all", "\nall"}, "changed k.sh"},
		{"shell, a continued line", "k.sh", "make clean all\n", []string{" all", " \\\n  all # now"}, "unchanged k.sh"},
		{"JavaScript, a regular expression", "k.js", "a = /[/*]/; b = 1; /* */\n", []string{"1", "2"}, "changed k.js"},
		{"JSX, a URL", "k.jsx", "<a>http://one</a>\n", []string{"one", "two"}, "changed k.jsx"},
		{"Rust, lifetimes", "k.rs", "fn f<'a>(x: &'a str) {}\n", []string{"(x: ", "( x : "}, "unchanged k.rs"},
		{"Python, a line added to its end", "k.py:1-6", python, []string{"2)\n", "2)\n# and\n    log(f)\n"}, "changed k.py:1-8"},
		{"Python, a function added below", "k.py:1-6", python, []string{"2)\n", "2)\n\ndef g():\n    pass\n"}, "unchanged k.py:1-6"},
		{"YAML, an item added", "k.yaml:4-6", yaml, []string{"tenmoku\n", "tenmoku\n- shino\n"}, "changed k.yaml:4-7"},
		{"Markdown, rewrapped", "k.md:3", "# Kiln\n\nIt holds 12 shelves.\n", []string{"holds ", "holds\n"}, "unchanged k.md:3-4"},
		{"Markdown has no comments", "k.md", "See // and # here.\n", []string{"here", "there"}, "changed k.md"},
		{"binary", "k.bin", "a\x00 b", []string{" ", "  "}, "changed k.bin"},
	} {
		t.Run(c.name, func(t *testing.T) {
			place, _ := ParsePlace(c.place)
			a := anchorIn(t, files{place.Path: c.text}, c.place)
			edited := strings.NewReplacer(c.edits...).Replace(c.text)
			if c.edits != nil && edited == c.text {
				t.Fatal("the edit changes nothing")
			}
			if got := NewChecker(projectOf(t, files{place.Path: edited})).Check(a).summary(); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// In each text, "one" is in a string and "note" in a comment.
func TestStringsCountAndCommentsDoNot(t *testing.T) {
	for name, text := range map[string]string{
		"raw.rs":         "let s = r#\"a \" // one\"#; // note\n",
		"backslash.rs":   "f(r\"C:\\\", \"http://one\"); // note\n",
		"k.cs":           "F(@\"C:\\\", \"http://one\"); // note\n",
		"k.cpp":          "s = R\"(\nhttp://one\n)\"; // note\n",
		"k.kt":           "val u = \"${f(\"http://one\")}\" // note\n",
		"k.js":           "u = `${x ? `//one` : ''}` // note\n",
		"k.lua":          "s = [[\n-- one\n]] -- note\n",
		"k.sh":           "cat <<-'END'\n\t# one\n\tEND\n# note\n",
		"shift.sh":       "echo $((1 << n)) one\n# note\n",
		"k.rb":           "s = <<~TEXT\n  a # one\nTEXT\n# note\n",
		"append.rb":      "list << one\n# note\none\n",
		"k.php":          "<?php\n#[One('one')]\nf(); # note\n",
		"k.yaml":         "- run: |-\n    # one\n\n    make\n  # note\n  id: a\n",
		"k.ini":          "; note\nkey = one\n",
		"k.vue":          "<script>\n// note\nf('a // one')\n</script>\n",
		"k.clj":          "(f \"; one\") ; note\n",
		"k.erl":          "f(\"a % one\"). % note\n",
		"k.ps1":          "<# note #> $a = 'one'\n",
		"CMakeLists.txt": "set(A one) # note\n",
	} {
		a := anchorIn(t, files{name: text}, name)
		for word, want := range map[string]State{"one": Changed, "note": Unchanged} {
			if got := NewChecker(projectOf(t, files{name: strings.Replace(text, word, "other", 1)})).Check(a).State; got != want {
				t.Errorf("%s is %s after an edit of %q", name, got, word)
			}
		}
	}
}

func TestCheckAfterTheFileIsGone(t *testing.T) {
	for _, c := range []struct {
		name, place string
		now         files
		want        string
	}{
		{"deleted", "a/k.go", files{"a/other.go": "package other\n"}, "missing a/k.go"},
		{"renamed", "a/k.go", files{"a/oven.go": kiln}, "moved a/oven.go"},
		{"into another folder", "a/k.go:4", files{"b/c/oven.go": kiln}, "moved b/c/oven.go:4"},
		{"renamed and reformatted", "a/k.go", files{"b/oven.go": strings.ReplaceAll(kiln, "\t", "    ")}, "moved b/oven.go"},
		{"merged into a larger file", "a/k.go:8-13", files{"a/all.go": "var a, b = 1, 2\n" + kiln + "var c = 3\n"}, "moved a/all.go:9-14"},
		{"renamed and changed", "a/k.go:8-13", files{"a/oven.go": strings.Replace(kiln, "90", "91", 1)}, "changed a/oven.go:8-13"},
		{"a short line, by chance", "a/k.go:12", files{"a/other.go": "func other() int {\n\treturn 90\n}\n"}, "missing a/k.go:12"},
		{"a vendored copy", "a/k.go", files{"vendor/a/k.go": kiln, "node_modules/k.go": kiln, ".cache/k.go": kiln}, "missing a/k.go"},
		{"a copy in another checkout", "a/k.go", files{"tree/.git": "gitdir: x", "tree/a/k.go": kiln}, "missing a/k.go"},
		{"its folder is now a file", "a/k.go", files{"a": "text"}, "missing a/k.go"},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := anchorIn(t, files{"a/k.go": kiln}, c.place)
			if got := NewChecker(projectOf(t, c.now)).Check(a).summary(); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestCheckAfterCodeLeftItsFile(t *testing.T) {
	cooling := kiln[strings.Index(kiln, "func Cool"):strings.Index(kiln, "func Name")]
	without := func(text string) string { return strings.Replace(kiln, text, "", 1) }
	for _, c := range []struct {
		name, place      string
		twin, own, other string
		want             string
	}{
		{"a function", "k.go:8-13", "", without(cooling), cooling, "moved other.go:1-6"},
		{"a constant", "k.go:4", "", without("const MaxShelves = 12\n"), "\nconst MaxShelves = 12\n", "moved other.go:2"},
		{"a short line, by chance", "k.go:12", "", without("\treturn 90\n"), "{\n\treturn 90\n}\n", "missing k.go:12"},
		{"a copy that was always there", "k.go:8-13", cooling, without(cooling), cooling, "missing k.go:8-13"},
		{"edited, with a copy of the old", "k.go:8-13", "", strings.Replace(kiln, "90", "91", 1), cooling, "changed k.go:8-13"},
	} {
		a := anchorIn(t, files{"k.go": kiln, "other.go": c.twin}, c.place)
		if got := NewChecker(projectOf(t, files{"k.go": c.own, "other.go": c.other})).Check(a).summary(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestATwinIsNotTakenForARenamedFile(t *testing.T) {
	a := anchorIn(t, files{"k.go": kiln, "twin.go": "// A copy.\n" + kiln}, "k.go:8-13")
	for want, now := range map[string]files{
		"missing k.go:8-13":  {"twin.go": "// A copy.\n" + kiln},
		"moved oven.go:8-13": {"twin.go": "// A copy.\n" + kiln, "oven.go": kiln},
	} {
		if got := NewChecker(projectOf(t, now)).Check(a).summary(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRenameAmongManyFilesReadsFew(t *testing.T) {
	now := files{"z/oven.go": kiln}
	for i := range 4 * maxOpened {
		now[fmt.Sprintf("m/f%d.go", i)] = kiln[:100] + strings.Repeat("x ", 200+i)
	}
	checker := NewChecker(projectOf(t, now))
	if got := checker.Check(anchorIn(t, files{"a/k.go": kiln}, "a/k.go:8-13")).summary(); got != "moved z/oven.go:8-13" {
		t.Errorf("got %s", got)
	}
	got := checker.Check(anchorIn(t, files{"a/gone.go": "var gone = true\n"}, "a/gone.go:1"))
	if got.State != Missing || len(checker.sources) > maxOpened+1 {
		t.Errorf("%s, after reading %d files", got.State, len(checker.sources))
	}
}

func TestNothingIsReadOutsideTheProject(t *testing.T) {
	outside, p := projectOf(t, files{"k.go": kiln}), projectOf(t, nil)
	a := anchorIn(t, files{"k.go": kiln}, "k.go")
	if os.Symlink(outside.Root, filepath.Join(p.Root, "link")) != nil {
		t.Skip("needs symbolic links")
	}
	must(t, os.Symlink(filepath.Join(outside.Root, "k.go"), filepath.Join(p.Root, "oven.go")))
	for _, path := range []string{"../" + filepath.Base(outside.Root) + "/k.go", filepath.Join(outside.Root, "k.go"), "link/k.go", "oven.go", "k.go", "link/gone.go", ""} {
		a.Path = path
		if got := NewChecker(p).Check(a); got.State != Missing {
			t.Errorf("%q is %s", path, got.State)
		}
		if _, err := NewChecker(p).Anchor(a.Place); err == nil {
			t.Errorf("%q was anchored", path)
		}
	}
}

func TestWhatCannotBeCheckedIsUnknown(t *testing.T) {
	p := projectOf(t, files{"k.go": kiln, "huge.go": ""})
	must(t, os.Truncate(filepath.Join(p.Root, "huge.go"), store.MaxSource+1))
	good := anchorIn(t, files{"k.go": kiln}, "k.go:4")
	for _, a := range []Anchor{{good.Place, "", ""}, {good.Place, "Aw" + good.Fingerprint[2:], ""}, {Place{Path: "huge.go"}, good.Fingerprint, ""}} {
		if got := NewChecker(p).Check(a); got.State != Unknown || a.Path == "huge.go" && !errors.Is(got.Err, store.ErrTooLarge) {
			t.Errorf("%v is %s (%v)", a, got.State, got.Err)
		}
	}
}

func TestAnchorRefuses(t *testing.T) {
	checker := NewChecker(projectOf(t, files{"k.go": kiln, "a.bin": "\x00", "d/f": ""}))
	for place, want := range map[Place]string{
		{"k.go", 16, 20, ""}: "k.go: ends at line 15, before line 16",
		{"k.go", 2, 2, ""}:   "k.go:2: only blank lines are there",
		{"a.bin", 1, 1, ""}:  "a.bin: is not text, so it has no lines",
		{"d", 0, 0, ""}:      "d: not a regular file",
	} {
		if _, err := checker.Anchor(place); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", place, err, want)
		}
	}
}

func TestParsePlace(t *testing.T) {
	for typed, want := range map[string]Place{
		"a.go": {"a.go", 0, 0, ""}, "a.go:3": {"a.go", 3, 3, ""}, "a.go:3-9": {"a.go", 3, 9, ""}, "a.go:L3-L9": {"a.go", 3, 9, ""},
		"a.go#L3-L9": {"a.go", 3, 9, ""}, `C:\a.go`: {`C:\a.go`, 0, 0, ""}, "c#/a:b.cs": {"c#/a:b.cs", 0, 0, ""},
		"a.go#T.Run": {"a.go", 0, 0, "T.Run"}, "c#/a.md#Step: one": {"c#/a.md", 0, 0, "Step: one"}, "C#.md": {"C#.md", 0, 0, ""},
		"a.go:9-3": {}, "a.go:0": {}, "a.go:3-": {},
	} {
		if got, err := ParsePlace(typed); got != want || (err != nil) != (want == Place{}) {
			t.Errorf("%q: got %v, %v", typed, got, err)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	var text strings.Builder
	for i := range 100 { // about 20 kB
		text.WriteString(strings.NewReplacer("Cool", fmt.Sprint("Cool", i)).Replace(kiln[len("package kiln\n"):]))
	}
	before := text.String()
	a := anchorIn(b, files{"pkg/k.go": before}, "pkg/k.go:707-712")
	for _, c := range []struct {
		name, text string
		want       State
	}{
		{"same file", before, Unchanged},
		{"edited elsewhere", "var x = 1\n" + before, Moved},
		{"reformatted", strings.ReplaceAll(before, "\t", "  "), Unchanged},
		{"changed", strings.Replace(before, "Cool50M", "Warm50M", 1), Changed},
	} {
		b.Run(c.name, func(b *testing.B) {
			p := projectOf(b, files{"pkg/k.go": c.text})
			for b.Loop() {
				if got := NewChecker(p).Check(a).State; got != c.want {
					b.Fatal(got)
				}
			}
		})
	}
}
