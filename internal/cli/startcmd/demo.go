package startcmd

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/cli/startcmd/sample"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/install"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

func (a *app) demoCommand() *cobra.Command {
	var options startOptions
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Show a session start on a sample project",
		Long:  "Run start on a sample project in a temporary folder. Nothing of yours is read or changed.",
		Example: `  session-orchestrator demo
  session-orchestrator demo --json`,
		Args: ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			home, err := os.MkdirTemp("", "session-orchestrator-demo")
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
			demo := a.inScratchHome(home)
			if err := sample.Write(demo.Dir, a.Env.Now); err != nil {
				return err
			}
			if err := sample.WorkIn(demo.Env, all.Hosts[0]); err != nil {
				return err
			}
			if err := demo.hookUp(); err != nil {
				return err
			}
			return demo.start(cmd.Context(), options)
		},
	}
	options.bind(cmd)
	return cmd
}

// inScratchHome returns the app as it would be for a new user. Only the terminal is the real one.
func (a *app) inScratchHome(home string) *app {
	demo := *a.App
	demo.Dir = filepath.Join(home, sample.Name)
	demo.Getenv = func(name string) string {
		switch name {
		case "HOME", "USERPROFILE":
			return home
		case "DO_NOT_TRACK": // an answer given here would be thrown away
			return "1"
		case "TERM", "COLORTERM", "NO_COLOR", "TMUX", "WT_SESSION", "LANG", "LC_ALL", "LC_CTYPE",
			"SO_FORCE_PORTRAIT", "SO_FORCE_BACKGROUND", "SO_NO_GRAPHICS":
			return a.Getenv(name)
		}
		return ""
	}
	demo.Env = project.NewEnv("", demo.Dir, a.Env.Program, a.Env.Now, demo.Getenv)
	return &app{&demo}
}

// hookUp gives the scratch home the hooks that a user has after install.
func (a *app) hookUp() error {
	installer, err := install.Open(a.Env, false)
	if err != nil {
		return err
	}
	_, err = installer.Add(all.Hosts[0], install.Declined{StatusLine: true})
	return errors.Join(err, installer.Close())
}
