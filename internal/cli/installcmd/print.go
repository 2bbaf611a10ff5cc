package installcmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/install"
)

// printServer prints the MCP server's entry, in the format of the host that is named, or else in the commonest.
func (a *app) printServer(cmd *cobra.Command, part string, names []string) error {
	switch {
	case part != host.ServerArgument:
		return ui.UsageProblem(cmd, fmt.Errorf("--print takes %s, and not %q", host.ServerArgument, part))
	case len(names) > 1:
		return ui.UsageProblem(cmd, errors.New("--print takes one coding agent at most"))
	}
	if err := install.CheckProgram(a.Env.Program); err != nil {
		return err
	}
	hosts, err := a.namedHosts(names)
	switch {
	case err != nil:
		return err
	case len(names) == 0:
		return a.Print(install.ServerSnippet(a.Env, nil))
	}
	return a.Print(install.ServerSnippet(a.Env, hosts[0]))
}
