package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/check"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/header"
	"github.com/sessionorchestrator/session-orchestrator/internal/ledger"
	"github.com/sessionorchestrator/session-orchestrator/internal/recall"
)

func headerFlags(cmd *cobra.Command, wishes *header.Wishes) {
	cmd.Flags().BoolVar(&wishes.NoFace, "no-face", false, "leave the mascot's picture out of the header")
	cmd.Flags().BoolVar(&wishes.Plain, "plain", false, "use no colour, and no picture")
	cmd.Flags().BoolVar(&wishes.ASCII, "ascii", false, "draw the header in ASCII only")
}

// printHeader prints nothing unless the output is a terminal.
func (a *app) printHeader(ctx context.Context, wishes header.Wishes) error {
	out, ok := a.Out.(*os.File)
	if !ok || !a.screen.Terminal {
		return nil
	}
	terminal := header.Terminal{Out: out, Getenv: a.Getenv}
	if a.interactive() {
		terminal.In, _ = a.In.(*os.File)
	}
	look := terminal.Look(wishes)
	look.Hour = a.env.Now.Hour()
	found, _ := a.env.Project()
	facts := header.Read(a.env, header.Sources{
		Check:     check.Run(ctx, a.env, check.Options{}).Facts,
		Learnings: func() recall.Overview { return recall.Survey(a.env) },
		History:   func() ledger.History { return ledger.ReadHistory(found) },
	})
	_, err := fmt.Fprint(out, header.Draw(facts, look))
	return err
}

// paintBanner colours a start's banner by the shape of its lines, and changes no character.
func paintBanner(screen term.Screen, banner string) string {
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
