package installcmd

import (
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/install"
)

// desktopChange is the part of an install or uninstall that belongs to no host. It may be nil.
type desktopChange func(*install.Installer) (install.Result, error)

// desktopOptions are the flags for the GNOME extension, the daemon's unit and the state that they show.
type desktopOptions struct{ named, keepState bool }

func (d *desktopOptions) installFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&d.named, "desktop", false, "also add the status dot for GNOME's top bar, and its systemd user unit")
}

func (d *desktopOptions) uninstallFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&d.named, "desktop", false, "take out the GNOME extension and its unit, and leave the agents that are not named")
	cmd.Flags().BoolVar(&d.keepState, "keep-config", false, "keep the file with the sessions' status")
}

func (d *desktopOptions) addition() desktopChange {
	if !d.named {
		return nil
	}
	return (*install.Installer).AddDesktop
}

// removal leaves the desktop alone when only some hosts are to go.
func (d *desktopOptions) removal(hostNames []string) desktopChange {
	if !d.named && len(hostNames) > 0 {
		return nil
	}
	return func(in *install.Installer) (install.Result, error) { return in.RemoveDesktop(d.keepState) }
}
