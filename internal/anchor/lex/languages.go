package lex

import (
	"path"
	"strings"
)

func plainSyntax(name, text string) (_ Syntax, kind string) {
	base := strings.ToLower(path.Base(name))
	kind = strings.TrimPrefix(path.Ext(base), ".")
	switch {
	case strings.HasPrefix(base, "dockerfile"), strings.HasPrefix(base, ".env"):
		kind = "sh"
	case kind == "", base == "cmakelists.txt":
		kind = base
	}
	if found, ok := syntaxNamed(kind); ok {
		return found, kind
	}
	if found, ok := syntaxNamed(interpreter(text)); ok {
		return found, interpreter(text)
	}
	return Syntax{Prose: true}, kind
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

func syntaxNamed(kind string) (Syntax, bool) {
	for _, family := range []func(string) (Syntax, bool){slashSyntax, hashSyntax, otherSyntax} {
		if found, ok := family(kind); ok {
			return found, true
		}
	}
	return Syntax{}, false
}

// slashSyntax knows the languages that have the comments of C.
func slashSyntax(kind string) (Syntax, bool) {
	s := Syntax{lineComments: []string{"//"}, blockOpen: "/*", blockClose: "*/", pairs: []string{"++", "--", "&&"}}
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
		return Syntax{}, false
	}
	return s, true
}

// hashSyntax knows the languages in which "#" starts a comment.
func hashSyntax(kind string) (Syntax, bool) {
	double, single, literal := quoted(`"`), quoted("'"), delimiter{open: "'", close: "'", raw: true}
	s := Syntax{lineComments: []string{"#"}, spacedComments: true, quotes: []delimiter{double, literal}}
	switch kind {
	case "py", "pyi", "pyw", "pyx", "python", "bzl", "bazel", "star", "nim", "gd", "coffee":
		s.quotes, s.spacedComments, s.Layout = []delimiter{long(`"""`), long("'''"), double, single}, false, Indented
	case "rb", "rake", "ruby", "gemfile", "rakefile", "pl", "pm", "perl":
		s.quotes, s.heredocs = []delimiter{double, single}, true
	case "r", "jl", "ex", "exs", "nix", "graphql", "cmake", "cmakelists.txt":
		s.quotes = []delimiter{long(`"""`), double, single}
	case "toml":
		s.quotes, s.spacedComments = []delimiter{long(`"""`), long("'''"), double, literal}, false
	case "yaml", "yml":
		s.Layout, s.wordMarks = Outline, "./-$*~"
	case "sh", "bash", "zsh", "ksh", "dash", "fish":
		s.Layout, s.wordMarks, s.heredocs = LineBased, "./-$*~=:+@%,", true
	case "ps1", "psm1":
		s.Layout, s.wordMarks, s.blockOpen, s.blockClose = LineBased, "./-$*~:@", "<#", "#>"
	case "makefile", "gnumakefile", "mk", "justfile":
		s.Layout, s.wordMarks = Indented, "./-$*~@%"
	case "ini":
		s.Layout, s.wordMarks, s.lineComments = LineBased, "./-*", []string{"#", ";"}
	case "cfg", "conf", "properties", "gitignore", "gitattributes":
		s.Layout, s.wordMarks = LineBased, "./-*"
	default:
		return Syntax{}, false
	}
	return s, true
}

func otherSyntax(kind string) (Syntax, bool) {
	double, single := quoted(`"`), quoted("'")
	s := Syntax{quotes: []delimiter{double}}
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
		s.quotes, s.Layout = []delimiter{double, character()}, Indented
	case "fs", "fsx":
		s.lineComments, s.quotes, s.Layout = []string{"//"}, []delimiter{long(`"""`), double, character()}, Indented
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
		return Syntax{}, false
	}
	return s, true
}
