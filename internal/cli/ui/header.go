package ui

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/check"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/header"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// HeaderFlags gives a command the flags that shape the header.
func HeaderFlags(cmd *cobra.Command, wishes *header.Wishes) {
	cmd.Flags().BoolVar(&wishes.NoFace, "no-face", false, "leave the mascot's picture out of the header")
	cmd.Flags().BoolVar(&wishes.Plain, "plain", false, "use no colour, and no picture")
	cmd.Flags().BoolVar(&wishes.ASCII, "ascii", false, "draw the header in ASCII only")
}

// PrintHeader prints nothing unless the output is a terminal.
func (a *App) PrintHeader(ctx context.Context, wishes header.Wishes) error {
	out, ok := a.Out.(*os.File)
	if !ok || !a.Screen.Terminal {
		return nil
	}
	terminal := header.Terminal{Out: out, Getenv: a.Getenv}
	if a.Interactive() {
		terminal.In, _ = a.In.(*os.File)
	}
	look := terminal.Look(wishes)
	look.Hour = a.Env.Now.Hour()
	facts := header.Read(a.Env, header.Sources{
		Check:     check.Run(ctx, a.Env, check.Options{}).Facts,
		Learnings: memory.In(a.Env).Survey,
		History:   memory.In(a.Env).Sessions,
	})
	_, err := fmt.Fprint(out, header.Draw(facts, look))
	return err
}
