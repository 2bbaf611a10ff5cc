// Package installcmd holds the commands that edit the hosts' settings.
package installcmd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/telemetrycmd"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/install"
)

type app struct{ *ui.App }

// Commands returns install and uninstall.
func Commands(with *ui.App) []*cobra.Command {
	a := &app{with}
	return []*cobra.Command{a.installCommand(), a.uninstallCommand()}
}

func (a *app) installCommand() *cobra.Command {
	var (
		run      = installRun{adds: true}
		desktop  desktopOptions
		declined install.Declined
		printed  string
	)
	cmd := &cobra.Command{
		Use:   "install [" + strings.Join(all.Names(), "|") + "]...",
		Short: "Add the hooks, skills and MCP server to your coding agents",
		Long: `Add the hooks and skills to the named coding agents, or to those found on this machine.
Each settings file is backed up first, and nothing else in it changes. Claude Code
also gets a status line, if it has none. Run it again after an upgrade or a move.

The MCP server is registered too, and its four tools are approved, so that the model can save
and search without a prompt. All that they do can be undone. --no-mcp declines both.`,
		Example: `  session-orchestrator install
  session-orchestrator install claude codex --dry-run
  session-orchestrator install --desktop
  session-orchestrator install --print mcp`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if cmd.Flags().Changed("print") {
				return a.printServer(cmd, printed, names)
			}
			hosts, err := a.hostsToInstall(names, desktop.named)
			if err != nil {
				return err
			}
			err = a.changeHosts(run, hosts, desktop.addition(), func(in *install.Installer, h *host.Host) (install.Result, error) {
				return in.Add(h, declined)
			})
			if err != nil || run.dryRun || run.asJSON {
				return err
			}
			return telemetrycmd.OfferConsent(cmd.Context(), a.App)
		},
	}
	a.installFlags(cmd, &run)
	desktop.installFlags(cmd)
	cmd.Flags().BoolVar(&declined.StatusLine, "no-status-line", false, "do not add a status line")
	cmd.Flags().BoolVar(&declined.Server, "no-mcp", false, "do not register the MCP server or approve its tools, and take out what is there")
	cmd.Flags().StringVar(&printed, "print", "", "change nothing, and print the entry for `mcp`, to paste into any agent's settings")
	return cmd
}

func (a *app) uninstallCommand() *cobra.Command {
	var (
		run     installRun
		desktop desktopOptions
	)
	cmd := &cobra.Command{
		Use:   "uninstall [" + strings.Join(all.Names(), "|") + "]...",
		Short: "Take out what install put in",
		Long: `Take the hooks, skills and MCP server out of the named coding agents, or out of all of them.
With none named, the GNOME extension, its systemd unit and the sessions' status go too.
Your projects' memory, your telemetry answer and the settings' backups stay.`,
		Example: `  session-orchestrator uninstall
  session-orchestrator uninstall codex`,
		RunE: func(_ *cobra.Command, names []string) error {
			hosts, err := a.namedHosts(names)
			if err != nil {
				return err
			}
			if desktop.named && len(names) == 0 {
				hosts = nil
			}
			return a.changeHosts(run, hosts, desktop.removal(names), (*install.Installer).Remove)
		},
	}
	a.installFlags(cmd, &run)
	desktop.uninstallFlags(cmd)
	return cmd
}

// installRun holds the flags that install and uninstall share.
type installRun struct {
	dryRun, asJSON bool
	// adds is true for install.
	adds bool
}

func (a *app) installFlags(cmd *cobra.Command, run *installRun) {
	for _, h := range all.Hosts {
		cmd.ValidArgs = append(cmd.ValidArgs, cobra.CompletionWithDesc(h.Name, h.Title))
	}
	cmd.Flags().BoolVar(&run.dryRun, "dry-run", false, "show what would change, and change nothing")
	ui.JSONFlag(cmd, &run.asJSON)
}

// namedHosts returns every host for no names.
func (a *app) namedHosts(names []string) ([]*host.Host, error) {
	if len(names) == 0 {
		return slices.Clone(all.Hosts), nil
	}
	var hosts []*host.Host
	for _, name := range names {
		h, ok := all.Lookup(strings.ToLower(name))
		if !ok {
			return nil, &term.Problem{What: fmt.Sprintf("%q is not a coding agent that we know", name), Next: "name " + term.OneOf(all.Names())}
		}
		if !slices.Contains(hosts, h) {
			hosts = append(hosts, h)
		}
	}
	return hosts, nil
}

func (a *app) hostsToInstall(names []string, noneWillDo bool) ([]*host.Host, error) {
	if err := install.CheckProgram(a.Env.Program); err != nil {
		return nil, err
	}
	hosts, err := a.namedHosts(names)
	if len(names) > 0 || a.Env.Dirs.Home == "" {
		return hosts, err
	}
	if hosts = slices.DeleteFunc(hosts, func(h *host.Host) bool { return !h.Present(a.Env) }); len(hosts) == 0 && !noneWillDo {
		return nil, &term.Problem{
			What: "found no " + term.OneOf(all.Titles()) + " on this machine",
			Next: "name the one that you use, such as: " + self.Name + " install " + all.Hosts[0].Name,
		}
	}
	return hosts, nil
}

// changeHosts does the work for each host, whatever became of the others, and reports on all.
func (a *app) changeHosts(run installRun, hosts []*host.Host, desktop desktopChange, change func(*install.Installer, *host.Host) (install.Result, error)) error {
	installer, err := install.Open(a.Env, run.dryRun)
	if err != nil {
		return err
	}
	report := installReport{DryRun: run.dryRun}
	if run.adds {
		kept, err := installer.KeepProgram()
		if err != nil {
			return errors.Join(err, installer.Close())
		}
		if len(kept.Changes) > 0 {
			report.add(kept, nil)
		}
	}
	for _, h := range hosts {
		report.add(change(installer, h))
	}
	if desktop != nil {
		report.add(desktop(installer))
	}
	unsaved := installer.Close()
	if !run.adds && len(hosts) > 0 {
		report.Stays = installer.Leftovers()
	}
	shown := a.showInstallReport(report, run.asJSON)
	return cmp.Or(unsaved, shown) // the report has told of its own failures
}
