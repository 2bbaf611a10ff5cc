package banner

import (
	"strings"
	"unicode"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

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
