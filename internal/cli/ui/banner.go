package ui

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// PaintBanner colours a start's banner by the shape of its lines, and changes no character.
func PaintBanner(screen term.Screen, banner string) string {
	lines := strings.Split(banner, "\n")
	for i, line := range lines {
		lines[i] = paintLine(screen, line)
	}
	return strings.Join(lines, "\n")
}

func paintLine(screen term.Screen, line string) string {
	text := strings.TrimLeft(line, " ")
	indent := line[:len(line)-len(text)]
	mark, rest, ok := strings.Cut(text, " ")
	if !ok {
		return line
	}
	switch mark {
	case "📚", "📦":
		return screen.Paint(term.Strong, line)
	case "⚠":
		return screen.Paint(term.Warn, line)
	case "✖":
		return screen.Paint(term.Bad, line)
	case "↪", "ℹ":
		return indent + screen.Paint(term.Accent, mark) + " " + rest
	case "•":
		return indent + screen.Paint(term.Accent, mark) + " " + paintLearning(screen, rest)
	case "├──", "└──":
		if before, ok := strings.CutSuffix(rest, ": all clear"); ok {
			rest = before + ": " + screen.Paint(term.Good, "all clear")
		}
		return indent + screen.Paint(term.Faint, mark) + " " + rest
	}
	if strings.Contains(line, " · last cleanup") {
		return screen.Paint(term.Faint, line)
	}
	return line
}

// paintLearning paints "subject (0.9, type)", and any word on its freshness.
func paintLearning(screen term.Screen, text string) string {
	open := strings.LastIndex(text, " (")
	aside, freshness, closed := strings.Cut(text[open+1:], ")")
	if open < 0 || !closed {
		return text
	}
	style := term.Faint
	if strings.Contains(freshness, "stale") {
		style = term.Warn
	}
	return text[:open+1] + screen.Paint(term.Faint, aside+")") + screen.Paint(style, freshness)
}
