// Package mcpcmd holds the command that a coding agent starts as its MCP server.
package mcpcmd

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/mcp"
)

// Command returns mcp.
func Command(a *ui.App) *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   host.ServerArgument,
		Short: "Serve this project's memory to a coding agent, over MCP",
		Long: `Serve this project's memory by the Model Context Protocol, on standard input and output.
A coding agent starts this; install registers it, and install --print mcp gives the entry for any other.

The tools are remember, recall, revise and search_sessions. None can forget, share, or change
what holds in all your projects. An agent without our hooks also gets what a start tells the model.`,
		Example: `  session-orchestrator mcp
  session-orchestrator mcp --dir ~/code/shop`,
		Args: ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			options := mcp.Options{Getenv: a.Getenv, Now: a.Now, Program: a.Env.Program, Dir: a.Dir, Fixed: dir != ""}
			if options.Fixed {
				if options.Dir = dir; !filepath.IsAbs(dir) {
					options.Dir = filepath.Join(a.Dir, dir)
				}
				if info, err := os.Stat(options.Dir); err != nil || !info.IsDir() {
					return ui.UsageProblem(cmd, fmt.Errorf("%s is not a folder", options.Dir))
				}
			}
			if term.IsTerminal(a.In) {
				a.Warn(errors.New("this waits for a coding agent's requests; Ctrl-D ends it"))
			}
			return mcp.Serve(cmd.Context(), a.In, a.Out, options)
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "", "serve the project at `PATH`, for an agent that starts its servers elsewhere")
	return cmd
}
