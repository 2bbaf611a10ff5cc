package install

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
	"github.com/sessionorchestrator/session-orchestrator/internal/status/daemon"
	"github.com/sessionorchestrator/session-orchestrator/internal/status/desktop"
)

// AddDesktop places the GNOME extension and the status daemon's unit. It starts neither.
func (in *Installer) AddDesktop() (Result, error) {
	result := desktopResult()
	if runtime.GOOS != "linux" {
		return result, &term.Problem{What: "--desktop is for GNOME and systemd, on Linux", Next: "for another bar, see: " + self.Name + " status line --help"}
	}
	if err := in.eachDesktopPart(in.Place, &result); err != nil {
		return result, err
	}
	if result.Changed() {
		result.Steps = []string{
			"systemctl --user daemon-reload",
			"systemctl --user enable --now " + desktop.UnitName,
			"log out and in again, so that GNOME sees the extension (on X11, Alt+F2 and r will do)",
			"gnome-extensions enable " + desktop.ExtensionUUID,
		}
	}
	return result, nil
}

// RemoveDesktop takes out what AddDesktop put in, and unless keepState the sessions' status too.
func (in *Installer) RemoveDesktop(keepState bool) (Result, error) {
	result := desktopResult()
	err := in.eachDesktopPart(in.clearDesktopPart, &result)
	result.Changes = slices.DeleteFunc(result.Changes, func(c Change) bool { return c.Action == Unchanged })
	if result.Changed() {
		result.Next = "if the dot is still in the top bar, it goes when you log out"
	}
	if !keepState {
		err = errors.Join(err, in.removeStatus(&result))
	}
	return result, err
}

func desktopResult() Result { return Result{Name: "desktop", Title: "Desktop", Changes: []Change{}} }

const unitPart = "systemd unit"

func (in *Installer) eachDesktopPart(change func(string, Files) (Action, error), result *Result) error {
	dirs := in.env.Dirs
	for _, part := range []struct {
		name, path string
		files      Files
	}{
		{"GNOME extension", desktop.ExtensionFolder(dirs), desktop.Extension(dirs)},
		{unitPart, desktop.UnitPath(dirs), Files{desktop.UnitPath(dirs): desktop.Unit(in.env.Program)}},
	} {
		action, err := change(part.name, part.files)
		if err != nil {
			return err
		}
		result.Changes = append(result.Changes, Change{action, part.name, part.path})
	}
	return nil
}

func (in *Installer) clearDesktopPart(part string, files Files) (Action, error) {
	if part == unitPart {
		if err := in.disableUnit(); err != nil {
			return "", err
		}
	}
	action, err := in.Clear(part, files)
	if action == Removed && !in.dryRun {
		_ = os.Remove(desktop.ExtensionFolder(in.env.Dirs)) // GNOME complains of an empty one
	}
	return action, err
}

// disableUnit stops the daemon if the person enabled it.
func (in *Installer) disableUnit() error {
	link := desktop.UnitLink(in.env.Dirs)
	if _, err := os.Lstat(link); err == nil && !in.dryRun {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		// This fails where systemd is not running, and then there is no daemon to stop.
		_ = exec.CommandContext(ctx, "systemctl", "--user", "disable", "--now", desktop.UnitName).Run()
		return in.delete(link)
	}
	return nil
}

func (in *Installer) removeStatus(result *Result) error {
	file := status.In(in.env.Dirs)
	if _, err := os.Lstat(file.Folder()); store.Missing(err) {
		return nil
	}
	if !in.dryRun {
		daemon.Tidy(file, daemon.SocketPath(in.env.Getenv))
		if err := os.RemoveAll(file.Folder()); err != nil {
			return err
		}
	}
	result.Changes = append(result.Changes, Change{Removed, "status of sessions", file.Folder()})
	return nil
}
