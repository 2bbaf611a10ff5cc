package anchor

import (
	"path"
	"strings"
)

// syntaxOf goes by a file's name, or else by the interpreter that it names.
func syntaxOf(name, text string) syntax {
	base := strings.ToLower(path.Base(name))
	kind := strings.TrimPrefix(path.Ext(base), ".")
	switch {
	case strings.HasPrefix(base, "dockerfile"), strings.HasPrefix(base, ".env"):
		kind = "sh"
	case kind == "", base == "cmakelists.txt":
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
	for _, family := range []func(string) (syntax, bool){slashSyntax, hashSyntax, otherSyntax} {
		if found, ok := family(kind); ok {
			return found, true
		}
	}
	return syntax{}, false
}

// slashSyntax knows the languages that have the comments of C.
func slashSyntax(kind string) (syntax, bool) {
	s := syntax{lineComments: []string{"//"}, blockOpen: "/*", blockClose: "*/", pairs: []string{"++", "--", "&&"}}
	double, single, triple := quoted(`"`), quoted("'"), long(`"""`)
	switch kind {
	case "go", "mod":
		s.quotes, s.pairs = []delimiter{double, single, rawString("", "`", "`")}, append(s.pairs, "<-", "&^")
	case "c", "h", "cc", "cpp", "cxx", "cu", "hh", "hpp", "m", "mm":
		s.quotes = []delimiter{rawString("R", `"(`, `)"`), double, character()}
	case "cs":
		s.quotes = []delimiter{rawString("@", `"`, `"`), rawString("@$", `"`, `"`), triple, double, character()}
	case "java", "kt", "kts", "scala", "swift", "zig":
		s.quotes = []delimiter{triple, template(double), character()}
	case "rs":
		s.quotes = []delimiter{rawString("r##", `"`, `"##`), rawString("r#", `"`, `"#`), rawString("r", `"`, `"`), long(`"`), character()}
	case "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "node":
		s.quotes, s.regexps = []delimiter{double, single, template(long("`"))}, true
	case "json", "jsonc", "json5", "proto", "sol":
		s.quotes = []delimiter{double, single}
	case "dart", "groovy", "gradle", "jenkinsfile":
		s.quotes = []delimiter{triple, long("'''"), template(double), template(single)}
	case "php":
		s.quotes, s.lineComments, s.heredocs = []delimiter{double, single}, []string{"//", "# "}, true
	case "tf", "tfvars", "hcl":
		s.quotes, s.lineComments = []delimiter{template(double)}, []string{"#", "//"}
		s.spacedComments, s.heredocs = true, true
	case "scss", "less":
		s.quotes, s.spacedComments, s.wordMarks = []delimiter{double, single}, true, ".#-%"
	default:
		return syntax{}, false
	}
	return s, true
}

// hashSyntax knows the languages in which "#" starts a comment.
func hashSyntax(kind string) (syntax, bool) {
	double, single, literal := quoted(`"`), quoted("'"), delimiter{open: "'", close: "'", raw: true}
	s := syntax{lineComments: []string{"#"}, spacedComments: true, quotes: []delimiter{double, literal}}
	switch kind {
	case "py", "pyi", "pyw", "pyx", "python", "bzl", "bazel", "star", "nim", "gd", "coffee":
		s.quotes, s.spacedComments, s.layout = []delimiter{long(`"""`), long("'''"), double, single}, false, indented
	case "rb", "rake", "ruby", "gemfile", "rakefile", "pl", "pm", "perl":
		s.quotes, s.heredocs = []delimiter{double, single}, true
	case "r", "jl", "ex", "exs", "nix", "graphql", "cmake", "cmakelists.txt":
		s.quotes = []delimiter{long(`"""`), double, single}
	case "toml":
		s.quotes, s.spacedComments = []delimiter{long(`"""`), long("'''"), double, literal}, false
	case "yaml", "yml":
		s.layout, s.wordMarks = outline, "./-$*~"
	case "sh", "bash", "zsh", "ksh", "dash", "fish":
		s.layout, s.wordMarks, s.heredocs = lineBased, "./-$*~=:+@%,", true
	case "ps1", "psm1":
		s.layout, s.wordMarks, s.blockOpen, s.blockClose = lineBased, "./-$*~:@", "<#", "#>"
	case "makefile", "gnumakefile", "mk", "justfile":
		s.layout, s.wordMarks = indented, "./-$*~@%"
	case "ini":
		s.layout, s.wordMarks, s.lineComments = lineBased, "./-*", []string{"#", ";"}
	case "cfg", "conf", "properties", "gitignore", "gitattributes":
		s.layout, s.wordMarks = lineBased, "./-*"
	default:
		return syntax{}, false
	}
	return s, true
}

func otherSyntax(kind string) (syntax, bool) {
	double, single := quoted(`"`), quoted("'")
	s := syntax{quotes: []delimiter{double}}
	switch kind {
	case "css":
		s.blockOpen, s.blockClose, s.quotes, s.wordMarks = "/*", "*/", []delimiter{double, single}, ".#-%"
	case "sql":
		s.lineComments, s.blockOpen, s.blockClose = []string{"--"}, "/*", "*/"
		s.quotes = []delimiter{double, {open: "'", close: "'", raw: true}}
	case "lua":
		s.lineComments, s.blockOpen, s.blockClose = []string{"--"}, "--[[", "]]"
		s.quotes = []delimiter{double, single, rawString("", "[[", "]]")}
	case "hs", "elm":
		s.lineComments, s.blockOpen, s.blockClose = []string{"-- "}, "{- ", "-}"
		s.quotes, s.layout = []delimiter{double, character()}, indented
	case "fs", "fsx":
		s.lineComments, s.quotes, s.layout = []string{"//"}, []delimiter{long(`"""`), double, character()}, indented
	case "html", "htm", "xml", "svg":
		s.blockOpen, s.blockClose = "<!--", "-->"
	case "vue", "svelte":
		s.blockOpen, s.blockClose, s.lineComments, s.spacedComments = "<!--", "-->", []string{"//"}, true
		s.quotes = []delimiter{double, single}
	case "clj", "cljs", "el", "lisp", "scm":
		s.lineComments, s.quotes, s.wordMarks = []string{";"}, []delimiter{long(`"`)}, "-*+!?<>=/.:"
	case "erl", "hrl":
		s.lineComments, s.spacedComments = []string{"%"}, true
	default:
		return syntax{}, false
	}
	return s, true
}
