package imports

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// long is the size above which a text is split at its headings. A start gives the model about this much of one learning.
const long = 1200

// page is a Markdown file.
type page struct {
	// front is its front matter, by keys in lower case at any depth.
	front map[string]string
	// title is a first-level heading that it starts with.
	title    string
	sections []section
}

// section is the text up to the next heading of any level.
type section struct {
	// trail is its heading, after those that it stands under.
	trail []string
	// heading is that line as it is written.
	heading string
	lines   []string
}

func (r *reader) page(file string) (page, bool) {
	text, ok := r.text(file, store.MaxSource)
	if !ok {
		return page{}, false
	}
	return parsePage(text), true
}

func parsePage(text string) page {
	front, body := store.SplitFrontMatter(store.SplitLines(clean(text)))
	p := page{front: map[string]string{}, sections: make([]section, 1)}
	for _, line := range front { // a model writes it, and not always as valid YAML
		if key, value, ok := strings.Cut(line, ":"); ok {
			p.front[strings.ToLower(strings.TrimSpace(key))] = unquote(strings.TrimSpace(value))
		}
	}
	var levels []int
	var code fence
	for _, line := range body {
		last := &p.sections[len(p.sections)-1]
		line = strings.TrimRight(line, " \t")
		level, heading := headingOn(line)
		switch {
		case code.holds(line) || level == 0:
			last.lines = append(last.lines, line)
		case level == 1 && p.title == "" && len(p.sections) == 1 && last.text() == "":
			p.title = heading
		default:
			levels = append(slices.DeleteFunc(levels, func(above int) bool { return above >= level }), level)
			p.sections = append(p.sections, section{trail: append(slices.Clone(last.trail[:len(levels)-1]), heading), heading: line})
		}
	}
	return p
}

func unquote(value string) string {
	if n := len(value); n > 1 && value[0] == value[n-1] && strings.ContainsAny(value[:1], `"'`) {
		return value[1 : n-1]
	}
	if strings.Trim(value, ">|+-") == "" { // the mark of a block
		return ""
	}
	return value
}

func headingOn(line string) (level int, heading string) {
	text := strings.TrimLeft(line, "#")
	if level = len(line) - len(text); level == 0 || level > 6 || strings.TrimLeft(text, " \t\u00a0") == text {
		return 0, ""
	}
	return level, strings.TrimSpace(strings.ReplaceAll(text, "**", ""))
}

// fence is the mark that opened the block of code that a line is in.
type fence string

// holds is given each line in turn, and reports whether it belongs to a block of code.
func (f *fence) holds(line string) bool {
	line = strings.TrimSpace(line)
	switch {
	case *f != "":
		if strings.HasPrefix(line, string(*f)) {
			*f = ""
		}
		return true
	case strings.HasPrefix(line, "~~~"), strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`"):
		*f = fence(line[:len(line)-len(strings.TrimLeft(line, line[:1]))])
	}
	return *f != ""
}

func (s section) text() string { return strings.TrimSpace(strings.Join(s.lines, "\n")) }

// under returns the sections that have the words in their heading, or in one above it.
func (p page) under(words string) []section {
	return slices.DeleteFunc(slices.Clone(p.sections), func(s section) bool {
		return !strings.Contains(letters(strings.Join(s.trail, " ")), letters(words))
	})
}

// letters is a name without what sets its spellings apart.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// stem is a file's name without its ending.
func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// addPage adds a file as entries like this one, split at depth levels of headings, and further where it is long.
func (r *reader) addPage(like Entry, p page, depth int) {
	first := &p.sections[0]
	if letters(p.title) != letters(path.Base(like.Subject)) && (first.text() != "" || len(p.sections) == 1) {
		first.lines = []string{joined(":\n", p.title, first.text())}
	}
	r.addSections(like, p.sections, 0, depth)
}

// addSections takes sections whose trails are the same for level headings.
func (r *reader) addSections(like Entry, sections []section, level, depth int) {
	var lines []string
	for _, s := range sections {
		if len(s.trail) > level {
			lines = append(lines, s.heading)
		}
		lines = append(lines, s.lines...)
	}
	like.Insight = strings.TrimSpace(strings.Join(lines, "\n"))
	deeper := slices.IndexFunc(sections, func(s section) bool { return len(s.trail) > level })
	if deeper < 0 || level >= depth && len(like.Insight) <= long {
		if slices.ContainsFunc(sections, func(s section) bool { return strings.Trim(s.text(), "-") != "" }) {
			r.add(like)
		}
		return
	}
	r.addSections(like, sections[:deeper], level, depth)
	for rest := sections[deeper:]; len(rest) > 0; {
		end := 1
		for end < len(rest) && len(rest[end].trail) > level+1 {
			end++
		}
		part, heading := like, rest[0].trail[level]
		if level > 0 { // the file and the nearest heading say enough
			part.Subject = strings.TrimSuffix(like.Subject, ": "+rest[0].trail[level-1])
		}
		part.Subject, part.Origin = part.Subject+": "+heading, like.Origin+"#"+heading
		r.addSections(part, rest[:end], level+1, depth)
		rest = rest[end:]
	}
}

// items returns a section's bullets, each with what is indented under it, and its paragraphs.
func (s section) items() (items []string) {
	var code fence
	var item []string
	flush := func() {
		if text := strings.TrimSpace(strings.Join(item, "\n")); letters(text) != "" && !strings.HasPrefix(text, "<!--") {
			items = append(items, text)
		}
		item = nil
	}
	margin := -1 // of the item's bullet
	for i, line := range s.lines {
		text := strings.TrimLeft(line, " \t")
		indent := len(line) - len(text)
		rest, isBullet := cutBullet(text)
		switch {
		case code.holds(line), text == "", margin >= 0 && indent > margin:
		case isBullet:
			flush()
			line, margin = rest, indent
		case i > 0 && s.lines[i-1] == "":
			flush()
			margin = -1
		}
		item = append(item, line)
	}
	flush()
	return items
}

func cutBullet(text string) (rest string, ok bool) {
	end := strings.IndexAny(text, " \t\u00a0")
	if end < 0 {
		return text, false
	}
	mark := text[:end]
	if number := strings.TrimLeft(mark, "0123456789"); number != mark {
		return text[end:], number == "." || number == ")"
	}
	return text[end:], slices.Contains([]string{"-", "*", "+", "•", "–"}, mark)
}
