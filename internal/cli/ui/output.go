package ui

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// JSONFlag gives a command --json.
func JSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

// PrintJSON prints value on one line, or indented on a terminal.
func (a *App) PrintJSON(value any) error {
	marshal := store.Marshal
	if a.Screen.Terminal {
		marshal = store.MarshalFile
	}
	text, err := marshal(value)
	if err != nil {
		return err
	}
	return a.Print(string(text))
}

// Print ends text with one newline, and prints nothing for no text.
func (a *App) Print(text string) error {
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(a.Out, strings.TrimSuffix(text, "\n"))
	return err
}

// Interactive reports whether a person can be shown a form and answer it.
func (a *App) Interactive() bool { return a.Screen.Terminal && term.IsTerminal(a.In) }

// WrapAtBlanks breaks no word, not even at a hyphen, so that a path or a flag can be copied whole.
func WrapAtBlanks(text string, cells int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && term.Width(lines[last])+1+term.Width(word) <= cells {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
