package lex

import "strings"

// Decorators counts the decorators and attributes that stand directly above the line with which head ends.
// It is unsure when it comes to the first line of head, which may be part of one.
func (s Syntax) Decorators(head string) (count int, sure bool) {
	switch s.Kind {
	case "rs", "php", "cs", "java", "kt", "kts", "scala", "swift", "dart", "groovy":
	default:
		if s.dialect != python && s.dialect != script {
			return 0, true
		}
	}
	start := LineStart(head, len(head))
	margin := IndentOf(head[start:])
	gap := false // blank lines may follow a decorator, and formatters remove them
	for start > 0 {
		end := start - 1
		start = LineStart(head, end)
		line := head[start:end]
		switch code := strings.TrimSpace(line); {
		case code == "" && start > 0 && count == 0:
			gap = true
		case code == "" && start > 0, gap && count == 0 && (IndentOf(line) > margin || s.decoratorsOn(code) == 0):
			return count, start > 0
		case IndentOf(line) > margin, code == "", hasAnyPrefix(code, ")", "]", "})", "//", "/*", "# ") && !strings.HasSuffix(code, ";"):
		case s.dialect == python && hasAnyPrefix(code, "#"):
		case s.decoratorsOn(code) > 0:
			count += s.decoratorsOn(code)
		default:
			return count, start > 0
		}
	}
	return count, false
}

// decoratorsOn counts those on a line that holds nothing else. The last one's brackets may stay open.
func (s Syntax) decoratorsOn(line string) (count int) {
	for ; hasAnyPrefix(line, "@", "#[") || s.Kind == "cs" && hasAnyPrefix(line, "["); count++ {
		line = strings.TrimSpace(line[decoratorLength(line):])
	}
	if line != "" && !hasAnyPrefix(line, "#", "//") {
		return 0
	}
	return count
}

// decoratorLength measures up to the first blank or separator outside brackets and strings.
func decoratorLength(line string) int {
	depth, quote := 0, byte(0)
	for i := 0; i < len(line); i++ {
		switch b := line[i]; {
		case quote != 0 && b == '\\':
			i++
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case b == '"', b == '\'', b == '`':
			quote = b
		case b == '(', b == '[':
			depth++
		case b == ')', b == ']':
			depth--
		case depth == 0 && strings.IndexByte(" \t,;", b) >= 0:
			return i
		}
	}
	return len(line)
}
