package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

func jsonFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

// printJSON prints value on one line, or indented on a terminal.
func (a *app) printJSON(value any) error {
	marshal := store.Marshal
	if a.screen.Terminal {
		marshal = store.MarshalFile
	}
	text, err := marshal(value)
	if err != nil {
		return err
	}
	return a.print(string(text))
}

// print ends text with one newline, and prints nothing for no text.
func (a *app) print(text string) error {
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(a.Out, strings.TrimSuffix(text, "\n"))
	return err
}

// interactive reports whether a person can be shown a form and answer it.
func (a *app) interactive() bool { return a.screen.Terminal && term.IsTerminal(a.In) }
