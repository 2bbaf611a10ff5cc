// Package desktop holds the GNOME Shell extension and the daemon's systemd user unit, and knows where they go.
package desktop

import (
	"embed"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// The names by which GNOME and systemd know the two.
const (
	ExtensionUUID = "session-orchestrator@sessionorchestrator.github.io"
	UnitName      = "session-orchestrator-status.service"
)

var (
	//go:embed extension
	extension embed.FS
	//go:embed session-orchestrator-status.service
	unit string
)

// ExtensionFolder returns where GNOME Shell looks for the extension.
func ExtensionFolder(dirs project.Dirs) string {
	return filepath.Join(dirs.DataHome, "gnome-shell", "extensions", ExtensionUUID)
}

// Extension returns its files by the paths at which they belong.
func Extension(dirs project.Dirs) map[string][]byte {
	files := map[string][]byte{}
	entries, _ := extension.ReadDir("extension") // what is embedded can be read
	for _, entry := range entries {
		files[filepath.Join(ExtensionFolder(dirs), entry.Name())], _ = extension.ReadFile("extension/" + entry.Name())
	}
	return files
}

// UnitPath returns where systemd looks for the unit.
func UnitPath(dirs project.Dirs) string {
	return filepath.Join(dirs.ConfigHome, "systemd", "user", UnitName)
}

// UnitLink returns the link that enabling the unit makes.
func UnitLink(dirs project.Dirs) string {
	return filepath.Join(filepath.Dir(UnitPath(dirs)), "default.target.wants", UnitName)
}

// Unit returns the unit that runs program as the daemon.
func Unit(program string) []byte {
	return []byte(strings.Replace(unit, "@PROGRAM@", command(program), 1))
}

// command spells a path as systemd.service(5) wants it, where quoting is C's.
func command(program string) string {
	quoted := strings.NewReplacer("%", "%%", "$", "$$").Replace(strconv.Quote(program))
	switch {
	case quoted[1:len(quoted)-1] != program || strings.Contains(program, "'"):
		// systemd refuses most of these characters in a program's path, and takes them in an argument.
		return `/bin/sh -c 'exec "$$0" "$$@"' ` + quoted
	case strings.Contains(program, " "):
		return quoted
	}
	return program
}
