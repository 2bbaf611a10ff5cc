package store

import "strings"

// SplitFrontMatter parts the lines between two leading "---" lines from the body after them.
// Without a closing line there is no front matter.
func SplitFrontMatter(lines []string) (front, body []string) {
	fence := func(line string) bool { return strings.TrimRight(line, " \t\r") == "---" }
	if len(lines) == 0 || !fence(lines[0]) {
		return nil, lines
	}
	for i := 1; i < len(lines); i++ {
		if fence(lines[i]) {
			return lines[1:i], lines[i+1:]
		}
	}
	return nil, lines
}
