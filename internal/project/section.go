package project

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// setting is one value of a Session Config or of owner.yaml. Its key is
// dotted, in lower case and with hyphens, however the file spelled it.
type setting struct {
	key, value string
	file       string
	line       int
	// cutOff is the line of a "# …" that may have been meant as a comment, and ended the section instead.
	cutOff int
}

func (s setting) problem(want error) error {
	return &store.FileError{Path: s.file, Line: s.line, Err: fmt.Errorf("%s is %q, but must be %w", s.key, term.Cut(s.value, 40), want)}
}

// maxDepth bounds nesting. No key of ours is deeper than three.
const maxDepth = 16

// parseInstructions returns the settings in a CLAUDE.md or AGENTS.md, weakest first. The
// memory and evolve blocks count anywhere in the file; every other key only in the section.
func parseInstructions(file, text string) (settings []setting, hasSection bool) {
	var (
		inside, outside []setting
		page            markdown
		nest            nesting
		inSection       bool
		example         bool // inside a fence that quotes a whole section
		cutOff          int
	)
	lines := store.SplitLines(text)
	for i, line := range lines {
		line, fenced := page.read(line)
		example = example && fenced
		if level, title := heading(line); level > 0 {
			isSection := level == 2 && strings.EqualFold(title, "session config")
			switch {
			case fenced: // a YAML comment, unless it starts an example
				example = example || isSection
			case level == 1 && inSection && isComment(lines, i):
			case level <= 2:
				if cutOff = 0; level == 1 && inSection {
					cutOff = i + 1
				}
				inSection, nest = isSection, nil
				hasSection = hasSection || isSection
			}
			continue
		}
		if example {
			continue
		}
		if strings.TrimSpace(line) != "" && !isKeyLine(line) {
			cutOff = 0
		}
		for _, found := range nest.read(line) {
			found.file, found.line = file, i+1
			if inSection {
				inside = append(inside, found)
			} else if strings.HasPrefix(found.key, "memory.") || strings.HasPrefix(found.key, "evolve.") {
				outside = append(outside, found)
			} else if found.cutOff = cutOff; cutOff > 0 {
				inside = append(inside, found)
			}
		}
	}
	return append(outside, inside...), hasSection
}

// isComment tells a "# remark" among the keys from the heading that it also is.
func isComment(lines []string, at int) bool {
	next := at + 1
	for next < min(len(lines), at+20) && (strings.TrimSpace(lines[next]) == "" || strings.HasPrefix(strings.TrimSpace(lines[next]), "# ")) {
		next++
	}
	_, title := heading(lines[at])
	initial, _ := utf8.DecodeRuneInString(title)
	tight := at+1 < len(lines) && strings.TrimSpace(lines[at+1]) != ""
	switch {
	case lines[at][0] == ' ', strings.HasPrefix(lines[at-1], "# "): // indented, or after another
		return true
	case next == len(lines) || !isKeyLine(lines[next]) && !strings.HasPrefix(lines[next], "```"):
		return isKeyLine(lines[at-1]) && !unicode.IsUpper(initial)
	}
	return !unicode.IsUpper(initial) || isKeyLine(lines[at-1]) || tight && strings.Contains(title, " ")
}

func isKeyLine(line string) bool {
	item, _ := cutBullet(strings.TrimSpace(line))
	_, _, isPair := cutPair(item)
	return isPair
}

// markdown follows fences and HTML comments from line to line.
type markdown struct {
	fence     string
	commented bool
}

// read returns what is visible of a line, and whether it is inside a fence.
func (m *markdown) read(line string) (visible string, fenced bool) {
	trimmed := strings.TrimSpace(line)
	if m.fence != "" {
		if strings.HasPrefix(trimmed, m.fence) && strings.Trim(trimmed, m.fence[:1]) == "" {
			m.fence = ""
			return "", false
		}
		return line, true
	}
	if m.commented || strings.HasPrefix(trimmed, "<!--") {
		_, after, closed := strings.Cut(line, "-->")
		m.commented = !closed
		return strings.TrimSpace(after), false
	}
	if strings.HasPrefix(trimmed, "```") && !strings.Contains(strings.TrimLeft(trimmed, "`"), "`") || strings.HasPrefix(trimmed, "~~~") {
		m.fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))]
		return "", true
	}
	visible, _, _ = strings.Cut(line, "<!--")
	return visible, false
}

func heading(line string) (level int, title string) {
	marked := strings.TrimLeft(line, " ")
	if len(line)-len(marked) > 3 || !strings.HasPrefix(marked, "#") {
		return 0, ""
	}
	rest := strings.TrimLeft(marked, "#")
	level = len(marked) - len(rest)
	if level == 1 && !strings.HasPrefix(rest, " ") {
		return 0, ""
	}
	title = strings.TrimLeftFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) }) // an emoji, or a number
	return level, strings.Join(strings.Fields(strings.TrimRight(title, "#:* \t")), " ")
}
