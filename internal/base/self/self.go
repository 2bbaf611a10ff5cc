// Package self knows this program: its name, its version, and how to call it from a shell.
package self

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// Name is what the program is called, on PATH and in messages.
const Name = "session-orchestrator"

// version is set by the linker in a release build.
var version string

// Version returns the release, or what `go install` recorded, or "dev".
func Version() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version[1:]
	}
	return "dev"
}

// Path returns the absolute path by which the program was invoked. Symlinks stay
// unresolved, since a package manager's link outlives the version that it points at.
func Path(invokedAs string) string {
	if path, err := exec.LookPath(invokedAs); err == nil {
		if path, err = filepath.Abs(path); err == nil {
			return path
		}
	}
	if path, err := os.Executable(); err == nil {
		return path
	}
	return Name
}

// ShellWord quotes text, where it needs it, as one word for a POSIX shell.
func ShellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
