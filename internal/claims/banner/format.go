package banner

import (
	"cmp"
	"path"
	"strings"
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
	case "md", "markdown", "mdx", "mdc", "mkd", "mdown", "qmd", "rmd":
		f.style, f.markdown = markupStyle(), true
	case "html", "htm", "vue", "svelte", "astro":
		f.style, f.xml = markupStyle(), strings.HasPrefix(text, "<?xml")
	case "xml", "svg", "xhtml", "xsd", "xsl", "xslt", "csproj", "xaml", "props", "targets", "plist":
		f.style, f.xml = markupStyle(), true
	case "css":
		f.style = style{open: "/*", close: "*/"}
	case "php":
		f.style.prefix, f.commentless = "//", !opensPHP(text)
	case "json", "jsonl", "ndjson", "geojson", "ipynb", "map", "webmanifest", "csv", "tsv", "lock", "sum",
		"patch", "diff", "bat", "cmd", "pdf", "rtf", "ml", "mli", "tmpl", "j2", "erb",
		"jinja", "jinja2", "hbs", "mustache", "ejs", "liquid", "twig", "gotmpl", "tpl", "pug", "haml", "cob", "f", "pem":
		f.commentless = true
	default:
		if strings.HasPrefix(text, "<?xml") {
			f.style, f.xml = markupStyle(), true
			break
		}
		f.style.prefix = cmp.Or(prefixByExtension(f.extension), prefixByName(base), prefixByInterpreter(text))
		// Bare lines are only for what people read. To anything else they could be commands or data.
		f.commentless = f.style.prefix == "" && (!isPlainText(path.Base(name)) || looksLikeJSON(text) || strings.HasPrefix(text, "#!"))
	}
	f.commentless = f.commentless || strings.Contains(text, "\x00") || f.inDoubt(text)
	return f
}

// inDoubt reports whether a file may be in another language than its name says.
func (f format) inDoubt(text string) bool {
	if prefix := prefixByInterpreter(text); prefix != "" {
		return prefix != f.style.prefix
	}
	shared := f.extension == "m" || f.extension == "v" // with MATLAB and with Rocq, where // is no comment
	return shared && !strings.Contains(text, "//") && !strings.Contains(text, "/*")
}

// IsProse reports whether a file's name is that of a document, and not of a program or its data.
func IsProse(name string) bool {
	f := formatOf(name, "")
	return f.markdown || !f.commentless && f.style == style{}
}

func isPlainText(base string) bool {
	lower := strings.ToLower(base)
	switch path.Ext(lower) {
	case ".txt", ".text", ".rst", ".rest", ".adoc", ".asciidoc", ".org", ".textile", ".rdoc", ".wiki", ".mediawiki", ".creole",
		".cursorrules", ".windsurfrules", ".clinerules", ".goosehints":
		return true
	}
	switch stem, _, _ := strings.Cut(base, "-"); stem {
	case "readme", "Readme", "ChangeLog", "README", "LICENSE", "LICENCE", "COPYING", "NOTICE", "AUTHORS", "CHANGELOG", "CHANGES", "HISTORY", "NEWS",
		"NOTES", "TODO", "INSTALL", "CONTRIBUTING", "HACKING", "FAQ", "GUIDE", "MANUAL", "USAGE", "DESIGN", "SECURITY", "UPGRADING":
		return true
	}
	return false
}

func prefixByExtension(extension string) string {
	switch extension {
	case "py", "sh", "bash", "zsh", "yaml", "yml", "toml", "cfg", "ini", "rb",
		"pyi", "fish", "ps1", "pl", "pm", "r", "jl", "ex", "exs", "nix", "tf", "hcl", "mk", "cmake", "bzl", "bazel", "nim",
		"graphql", "conf", "properties", "env", "service", "gemspec", "rake", "feature", "gitignore", "dockerignore", "editorconfig",
		"gitattributes", "gitmodules", "npmrc", "envrc", "tfvars", "pyx", "pyw", "psm1", "ksh", "awk", "tcl", "cr", "coffee", "gd", "star",
		"gql", "just", "dockerfile", "desktop", "timer", "socket":
		return "#"
	case "ts", "tsx", "js", "jsx", "mjs", "cjs", "rs", "c", "h", "cc", "cpp", "hpp", "go", "java", "kt", "swift", "scala",
		"mts", "cts", "cxx", "hh", "m", "mm", "cs", "fs", "kts", "dart", "zig", "groovy", "gradle", "proto", "sol",
		"scss", "less", "jsonc", "json5", "mod", "work", "cu", "d", "v", "sv", "sass", "styl", "fsx", "glsl", "hlsl", "wgsl",
		"prisma", "cue", "jsonnet", "pas", "sc", "sbt", "ino":
		return "//"
	case "sql", "lua", "hs", "elm", "adb", "ads", "vhd", "vhdl", "purs":
		return "--"
	case "tex", "sty", "erl", "hrl":
		return "%"
	case "clj", "cljs", "el", "lisp", "scm", "cljc", "edn", "rkt", "asm":
		return ";;"
	case "vb", "vbs", "bas":
		return "'"
	case "vim", "vimrc":
		return `"`
	case "f90", "f95":
		return "!"
	}
	return ""
}

// prefixByName knows files such as Dockerfile.dev and .env.example.
func prefixByName(base string) string {
	stem, _, _ := strings.Cut(strings.TrimPrefix(base, "."), ".")
	if strings.Contains(stem, "requirements") {
		return "#"
	}
	switch stem {
	case "makefile", "gnumakefile", "dockerfile", "containerfile", "justfile", "gemfile", "rakefile", "codeowners", "cmakelists", "constraints", "robots",
		"env", "procfile", "brewfile", "vagrantfile", "podfile", "pipfile", "caddyfile", "bashrc", "zshrc", "profile", "bash_profile", "zprofile", "zshenv", "htaccess":
		return "#"
	case "jenkinsfile":
		return "//"
	}
	return ""
}

// prefixByInterpreter goes by the program's own name, and not by a folder such as /usr/share on the way to it.
func prefixByInterpreter(text string) string {
	first, _ := cutLine(text)
	command, isScript := strings.CutPrefix(first, "#!")
	if !isScript {
		return ""
	}
	for word := range strings.FieldsSeq(command) { // env and its options may come first
		switch strings.TrimRight(path.Base(word), "0123456789.-") {
		case "node", "nodejs", "ts-node", "deno", "bun":
			return "//"
		case "lua", "luajit":
			return "--"
		case "sh", "bash", "dash", "ash", "ksh", "mksh", "zsh", "csh", "tcsh", "fish", "pwsh", "tclsh", "wish", "xonsh", "bats", "expect",
			"python", "pypy", "uv", "perl", "ruby", "jruby", "awk", "gawk", "mawk", "sed", "make", "gmake", "just", "Rscript", "julia", "elixir":
			return "#"
		}
	}
	return ""
}

func opensPHP(text string) bool {
	first, _ := cutLine(text)
	return strings.TrimSpace(first) == "<?php"
}

func looksLikeJSON(text string) bool {
	text = strings.TrimSpace(text)
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && strings.HasPrefix(strings.TrimLeft(text, "[{ \t\r\n"), `"`)
}

// sentinelStyle is the comment around each sentinel of a visible banner. MDX has no HTML comments.
func (f format) sentinelStyle() style {
	if f.extension == "mdx" {
		return style{open: "{/*", close: "*/}"}
	}
	return f.style
}
