package lex

import "strings"

// Decorators counts the decorators and attributes that stand directly above the line with which head ends.
// It is unsure when it comes to the first line of head, which may be part of one.
func (s Syntax) Decorators(head string) (count int, sure bool) {
	switch s.Kind {
	case "rs", "php", "java", "kt", "kts", "scala", "swift", "dart", "groovy":
	default:
		if s.dialect != python && s.dialect != script {
			return 0, true
		}
	}
	start := LineStart(head, len(head))
	margin := IndentOf(head[start:])
	for start > 0 {
		end := start - 1
		start = LineStart(head, end)
		line := head[start:end]
		switch code := strings.TrimSpace(line); {
		case code == "" && start > 0:
			return count, true
		case IndentOf(line) > margin, code == "", hasAnyPrefix(code, ")", "]", "})", "//", "/*", "# ") && !strings.HasSuffix(code, ";"):
		case decoratorsOn(code) > 0:
			count += decoratorsOn(code)
		default:
			return count, start > 0
		}
	}
	return count, false
}

// decoratorsOn counts those on a line that holds nothing else. The last one's brackets may stay open.
func decoratorsOn(line string) (count int) {
	for ; hasAnyPrefix(line, "@", "#["); count++ {
		line = strings.TrimLeft(line[1:], wordBytes+".:")
		for depth := 0; line != "" && (depth > 0 || hasAnyPrefix(line, "(", "[")); line = line[1:] {
			depth += strings.Count("([", line[:1]) - strings.Count(")]", line[:1])
		}
		line = strings.TrimSpace(line)
	}
	if line != "" && !hasAnyPrefix(line, "#", "//") {
		return 0
	}
	return count
}
