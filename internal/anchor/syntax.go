package anchor

import (
	"path"
	"strings"
)

// syntax is as much of a language as it takes to tell its tokens from its layout.
// Where it errs, it errs towards seeing a change.
type syntax struct {
	lineComments          []string
	blockOpen, blockClose string
	// spacedComments says that a line comment must follow a blank, as in a shell.
	spacedComments bool
	quotes         []delimiter // longest first
	// wordMarks belong to words, so that a blank beside one is a change.
	wordMarks string
	// pairs are operators that mean something else with a blank inside.
	pairs []string
	// regexps says that a slash may open a regular expression.
	regexps bool
	layout  layout
	// prose has no comments or strings. Its lineComments are margins, skipped where a line starts.
	prose bool
}

// delimiter opens and closes a string.
type delimiter struct {
	mark      string
	multiline bool
	raw       bool // a backslash escapes nothing
	character bool // holds one character; any other use of the mark is no string
}

// layout says what line breaks and indentation mean.
type layout int

const (
	freeForm  layout = iota
	lineBased        // line breaks count
	indented         // and so does indentation, outside brackets
	outline          // as indented, and a list may stand level with its key
)

// syntaxOf goes by a file's name, or else by the interpreter that it names.
func syntaxOf(name, text string) syntax {
	base := strings.ToLower(path.Base(name))
	kind := strings.TrimPrefix(path.Ext(base), ".")
	if strings.HasPrefix(base, "dockerfile") || strings.HasPrefix(base, ".env") {
		kind = "sh"
	} else if kind == "" {
		kind = base
	}
	if found, ok := syntaxNamed(kind); ok {
		return found
	}
	if found, ok := syntaxNamed(interpreter(text)); ok {
		return found
	}
	return syntax{prose: true}
}

func interpreter(text string) string {
	if !strings.HasPrefix(text, "#!") {
		return ""
	}
	line, _, _ := strings.Cut(text[2:], "\n")
	for word := range strings.FieldsSeq(line) {
		if name := path.Base(word); name != "env" && !strings.HasPrefix(name, "-") {
			return strings.TrimRight(name, "0123456789.")
		}
	}
	return ""
}

func syntaxNamed(kind string) (syntax, bool) {
	double, single := delimiter{mark: `"`}, delimiter{mark: "'"}
	character := delimiter{mark: "'", character: true}
	triple := delimiter{mark: `"""`, multiline: true}
	tripleSingle := delimiter{mark: "'''", multiline: true}
	literal := delimiter{mark: "'", raw: true}
	slashes := func(quotes ...delimiter) syntax {
		return syntax{lineComments: []string{"//"}, blockOpen: "/*", blockClose: "*/", quotes: quotes, pairs: []string{"++", "--", "&&"}}
	}
	hashes := func(layout layout, quotes ...delimiter) syntax {
		return syntax{lineComments: []string{"#"}, quotes: quotes, layout: layout}
	}
	commands := func(layout layout, wordMarks string) syntax {
		s := hashes(layout, double, literal)
		s.spacedComments, s.wordMarks = true, wordMarks
		return s
	}

	var s syntax
	switch kind {
	case "go", "mod":
		s = slashes(double, single, delimiter{mark: "`", multiline: true, raw: true})
		s.pairs = append(s.pairs, "<-", "&^")
	case "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "m", "mm", "cs", "java", "kt", "kts", "scala", "swift", "zig":
		s = slashes(triple, double, character)
	case "rs":
		s = slashes(delimiter{mark: `"`, multiline: true}, character)
	case "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "node":
		s = slashes(double, single, delimiter{mark: "`", multiline: true})
		s.regexps = true
	case "json", "jsonc", "json5", "proto", "dart", "groovy", "gradle", "sol", "php":
		s = slashes(triple, tripleSingle, double, single)
	case "tf", "hcl":
		s = slashes(double)
		s.lineComments, s.spacedComments = []string{"#", "//"}, true
	case "css":
		s = syntax{blockOpen: "/*", blockClose: "*/", quotes: []delimiter{double, single}, wordMarks: ".#-%"}
	case "scss", "less":
		s = slashes(double, single)
		s.spacedComments, s.wordMarks = true, ".#-%"
	case "sql":
		s = syntax{lineComments: []string{"--"}, blockOpen: "/*", blockClose: "*/", quotes: []delimiter{double, literal}}
	case "lua":
		s = syntax{lineComments: []string{"--"}, blockOpen: "--[[", blockClose: "]]", quotes: []delimiter{double, single}}
	case "hs", "elm":
		s = syntax{lineComments: []string{"-- "}, blockOpen: "{- ", blockClose: "-}", quotes: []delimiter{double, character}, layout: indented}
	case "fs", "fsx":
		s = syntax{lineComments: []string{"//"}, quotes: []delimiter{triple, double, character}, layout: indented}
	case "html", "htm", "xml", "svg", "vue", "svelte":
		s = syntax{blockOpen: "<!--", blockClose: "-->", quotes: []delimiter{double}}
	case "py", "pyi", "pyw", "python", "bzl", "star", "nim", "gd", "coffee":
		s = hashes(indented, triple, tripleSingle, double, single)
	case "rb", "rake", "ruby", "gemfile", "rakefile", "pl", "pm", "perl", "r", "jl", "ex", "exs", "nix", "graphql":
		s = hashes(freeForm, triple, double, single)
		s.spacedComments = true
	case "toml":
		s = hashes(freeForm, triple, tripleSingle, double, literal)
	case "yaml", "yml":
		s = commands(outline, "./-$*~")
	case "sh", "bash", "zsh", "ksh", "dash", "fish", "ps1":
		s = commands(lineBased, "./-$*~=:+@%,")
	case "makefile", "gnumakefile", "mk", "justfile":
		s = commands(indented, "./-$*~@%")
	case "ini", "cfg", "conf", "properties", "gitignore", "gitattributes":
		s = commands(lineBased, "./-*")
	default:
		return syntax{}, false
	}
	return s, true
}

// asProse reads the words of comments and strings too, and lets them be wrapped anew.
func (s syntax) asProse() syntax {
	return syntax{prose: true, lineComments: append([]string{">", "* "}, s.lineComments...)}
}

// surelyCode reports whether what follows head cannot be inside a comment or a string.
// It is far quicker than reading the tokens, and says no when in doubt.
func (s syntax) surelyCode(head string) bool {
	if s.blockOpen != "" && strings.Contains(head, s.blockOpen) &&
		strings.LastIndex(head, s.blockOpen)+len(s.blockOpen) > strings.LastIndex(head, s.blockClose) {
		return false
	}
	for _, quote := range s.quotes {
		if quote.multiline && strings.Count(head, quote.mark)%2 == 1 {
			return false
		}
	}
	return true
}
