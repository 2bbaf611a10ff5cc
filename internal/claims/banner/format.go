package banner

import (
	"path"
	"strings"
	"unicode"

	"github.com/sessionorchestrator/session-orchestrator/internal/term"
)

// style is a way to write a comment: a prefix on each line, or a line that opens it and one
// that closes it. The zero value is bare text.
type style struct{ prefix, open, close string }

func markupStyle() style { return style{open: "<!--", close: "-->"} }

// format is what we know of a file's language.
type format struct {
	extension string
	style     style
	markdown  bool
	xml       bool
	// commentless marks a format in which any line of ours would be data.
	commentless bool
}

func formatOf(name, text string) format {
	base := strings.ToLower(path.Base(name))
	f := format{extension: strings.TrimPrefix(path.Ext(base), ".")}
	switch f.extension {
	case "md", "markdown", "mdx", "mdc":
		f.style, f.markdown = markupStyle(), true
	case "html", "htm", "vue", "svelte":
		f.style, f.xml = markupStyle(), strings.HasPrefix(text, "<?xml")
	case "xml", "svg", "xhtml", "xsd", "xsl", "xslt", "csproj", "xaml":
		f.style, f.xml = markupStyle(), true
	case "css":
		f.style = style{open: "/*", close: "*/"}
	case "php":
		f.style.prefix, f.commentless = "//", !opensPHP(text)
	case "json", "jsonl", "ndjson", "geojson", "ipynb", "map", "webmanifest", "csv", "tsv", "lock", "sum",
		"patch", "diff", "bat", "cmd", "pdf", "rtf", "ml", "mli", "tmpl", "j2", "erb":
		f.commentless = true
	default:
		if strings.HasPrefix(text, "<?xml") {
			f.style, f.xml = markupStyle(), true
			break
		}
		f.style.prefix = linePrefix(f.extension, base, text)
		// A dot file such as .eslintrc has nothing but its content to show that it is JSON.
		f.commentless = f.style.prefix == "" && looksLikeJSON(text)
	}
	f.commentless = f.commentless || strings.Contains(text, "\x00")
	return f
}

func linePrefix(extension, base, text string) string {
	switch extension {
	case "py", "sh", "bash", "zsh", "yaml", "yml", "toml", "cfg", "ini", "rb",
		"pyi", "fish", "ps1", "pl", "pm", "r", "jl", "ex", "exs", "nix", "tf", "hcl", "mk", "cmake", "bzl", "bazel", "nim",
		"graphql", "conf", "properties", "env", "service", "gemspec", "rake", "feature", "gitignore", "dockerignore", "editorconfig":
		return "#"
	case "ts", "tsx", "js", "jsx", "mjs", "cjs", "rs", "c", "h", "cc", "cpp", "hpp", "go", "java", "kt", "swift", "scala",
		"mts", "cts", "cxx", "hh", "m", "mm", "cs", "fs", "kts", "dart", "zig", "groovy", "gradle", "proto", "sol",
		"scss", "less", "jsonc", "json5", "mod":
		return "//"
	case "sql", "lua", "hs", "elm":
		return "--"
	case "tex", "erl":
		return "%"
	case "clj", "cljs", "el", "lisp", "scm":
		return ";;"
	}
	stem, _, _ := strings.Cut(base, ".")
	switch stem {
	case "makefile", "gnumakefile", "dockerfile", "containerfile", "justfile", "gemfile", "rakefile", "codeowners", "cmakelists", "requirements":
		return "#"
	}
	first, _ := cutLine(text)
	switch {
	case !strings.HasPrefix(first, "#!"):
		return ""
	case strings.Contains(first, "node"), strings.Contains(first, "deno"), strings.HasSuffix(first, "bun"):
		return "//"
	case strings.Contains(first, "lua"):
		return "--"
	}
	return "#"
}

func opensPHP(text string) bool {
	first, _ := cutLine(text)
	return strings.TrimSpace(first) == "<?php"
}

func looksLikeJSON(text string) bool {
	rest, isObject := strings.CutPrefix(strings.TrimSpace(text), "{")
	return isObject && strings.HasPrefix(strings.TrimSpace(rest), `"`)
}

// sentinelStyle is the comment around each sentinel of a visible banner. MDX has no HTML comments.
func (f format) sentinelStyle() style {
	if f.extension == "mdx" {
		return style{open: "{/*", close: "*/}"}
	}
	return f.style
}

// defuse makes quoted text one line that can neither end the comment nor mean anything to a compiler.
func (f format) defuse(line string, layout Layout, asciiOnly bool) string {
	line = strings.Join(strings.Fields(term.Scrub(strings.ToValidUTF8(line, "\uFFFD"))), " ")
	if asciiOnly {
		line = strings.Map(toASCII, line)
	}
	for _, pair := range f.hazards() {
		for strings.Contains(line, pair[0]) {
			line = strings.ReplaceAll(line, pair[0], pair[1])
		}
	}
	if layout == Visible {
		line = f.disarmTags(line)
	}
	if strings.HasSuffix(line, `\`) && f.style.prefix != "" {
		line += " ." // C and make would join the next line to this one
	}
	return line
}

// hazards pairs each sequence that is not safe in this format's comments with its stand-in.
func (f format) hazards() [][2]string {
	if f.xml {
		return [][2]string{{"--", "- -"}, {"\uFFFE", "?"}, {"\uFFFF", "?"}}
	}
	switch f.extension {
	case "css":
		return [][2]string{{"*/", "* /"}}
	case "php":
		return [][2]string{{"?>", "? >"}}
	case "java", "scala", "groovy", "gradle":
		return [][2]string{{`\u`, `\ u`}} // an escape is read even in a comment, and may be a line end
	}
	if f.style == markupStyle() {
		return [][2]string{{"-->", "-- >"}, {"--!>", "--! >"}, {"<!--", "<! --"}}
	}
	return nil
}

// disarmTags keeps text that a renderer shows from opening a tag or, in MDX, an expression.
func (f format) disarmTags(line string) string {
	if f.extension == "mdx" {
		return strings.NewReplacer("<", "&lt;", "{", "&#123;").Replace(line)
	}
	parts := strings.Split(line, "<")
	for i, part := range parts[1:] {
		mark := "<"
		if part != "" && (unicode.IsLetter(rune(part[0])) || strings.ContainsAny(part[:1], "/!?")) {
			mark = "&lt;"
		}
		parts[i+1] = mark + part
	}
	return strings.Join(parts, "")
}

func toASCII(r rune) rune {
	switch {
	case r == '—':
		return '-'
	case r > unicode.MaxASCII:
		return '?'
	}
	return r
}
