package cli

import (
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/term"
)

func (a *app) memoryCommand() *cobra.Command {
	return group(&cobra.Command{
		Use:   "memory",
		Short: "See and change what this project remembers",
		Example: `  session-orchestrator memory list
  session-orchestrator memory search "flaky test"`,
	}, a.memoryWritingCommands()...)
}

// memoryProject returns the project whose memory a command works on.
func (a *app) memoryProject() (project.Project, error) {
	found, ok := a.env.Project()
	if !ok {
		return found, &term.Problem{What: "this folder is not in a project, so it has no memory", Next: "go to a git repository, or make this one with: git init"}
	}
	return found, nil
}
