package banner

import (
	"strings"
	"unicode/utf8"
)

const statusKey = "hibi-status:"

// cutLine returns the first line of text without its end, and the length with it.
func cutLine(text string) (line string, length int) {
	line, _, ended := strings.Cut(text, "\n")
	if !ended {
		return line, len(line)
	}
	return strings.TrimSuffix(line, "\r"), len(line) + 1
}

// prologue returns the length of what must stay above a banner.
func (f format) prologue(text string) int {
	if f.style.prefix != "" {
		return f.directives(text)
	}
	if _, end := frontMatter(text, "---"); end > 0 {
		return end
	}
	if _, end := frontMatter(text, "+++"); end > 0 {
		return end
	}
	first, length := cutLine(text)
	if strings.HasPrefix(first, "@charset ") || strings.HasPrefix(first, "#!") {
		return length
	}
	if closing := strings.Index(text, "?>"); f.xml && strings.HasPrefix(text, "<?xml") && closing > 0 {
		end := closing + len("?>")
		if rest, length := cutLine(text[end:]); strings.TrimSpace(rest) == "" {
			end += length
		}
		return end
	}
	return 0
}

// directives returns the length of the lines that a program looks for at the very top.
func (f format) directives(text string) int {
	end := 0
	for number, at := 1, 0; at < len(text); number++ {
		line, length := cutLine(text[at:])
		follows := at == end
		at += length
		switch {
		case number == 1 && opensFile(line), number <= 2 && declaredCoding(line) != "", follows && isDockerDirective(line):
			end = at
		case number > 1 || strings.TrimSpace(line) != "" && !strings.HasPrefix(strings.TrimSpace(line), f.style.prefix):
			return end
		}
	}
	return end
}

func opensFile(line string) bool {
	return strings.HasPrefix(line, "#!") && !strings.HasPrefix(line, "#![") || opensPHP(line) ||
		strings.HasPrefix(line, "#cloud-config") || strings.HasPrefix(line, "#compdef") ||
		strings.HasPrefix(strings.TrimLeft(line, "/ "), "swift-tools-version")
}

func isDockerDirective(line string) bool {
	name, _, assigns := strings.Cut(strings.TrimLeft(line, "# "), "=")
	name = strings.ToLower(strings.TrimSpace(name))
	return assigns && strings.HasPrefix(line, "#") && (name == "syntax" || name == "escape" || name == "check")
}

// declaredCoding returns the encoding that a Python, Ruby or XML line names, or "".
func declaredCoding(line string) string {
	line = strings.TrimSpace(line)
	if declaration, _, _ := strings.Cut(line, "?>"); strings.HasPrefix(line, "<?xml") {
		line = declaration
	} else if !strings.HasPrefix(line, "#") {
		return ""
	}
	_, rest, _ := strings.Cut(line, "coding")
	if rest == "" || rest[0] != ':' && rest[0] != '=' {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimLeft(rest[1:], " \t\"'"), " ")
	return strings.ToLower(name)
}

// asciiOnly reports whether the file is in an encoding that our dashes and quotes could break.
func (d *Document) asciiOnly() bool {
	first, length := cutLine(d.Text)
	second, _ := cutLine(d.Text[length:])
	foreign := func(line string) bool {
		coding := declaredCoding(line)
		return coding != "" && !strings.HasPrefix(coding, "utf") && !d.format.markdown
	}
	return foreign(first) || foreign(second) || !utf8.ValidString(d.Text)
}

// frontMatter returns where the closing fence of a leading block starts, and where it ends. Both are 0 without one.
func frontMatter(text, fence string) (closing, end int) {
	for at := 0; at < len(text); {
		line, length := cutLine(text[at:])
		line = strings.TrimRight(line, " \t")
		if at == 0 && line != fence {
			break
		}
		if at > 0 && (line == fence || line == "..." && fence == "---") { // YAML's other way to end a document
			return at, at + length
		}
		at += length
	}
	return 0, 0
}

// statusPlace returns where the status line is, or as an empty span where it would go.
// There is no place for one outside Markdown's front matter, or in what is not a block of YAML keys.
func (f format) statusPlace(text string) (place span, ok bool) {
	closing, _ := frontMatter(text, "---")
	if !f.markdown || closing == 0 {
		return span{}, false
	}
	_, at := cutLine(text)
	for keyed := false; at < closing; {
		line, length := cutLine(text[at:])
		if strings.HasPrefix(line, statusKey) {
			return span{at, at + length}, true
		}
		if !keyed && strings.TrimSpace(line) != "" && line[0] != '#' {
			if keyed = isYAMLKey(line); !keyed {
				return span{}, false
			}
		}
		at += length
	}
	return span{closing, closing}, true
}

func isYAMLKey(line string) bool {
	return !strings.ContainsAny(line[:1], " \t{[-") && strings.Contains(line+" ", ": ")
}
