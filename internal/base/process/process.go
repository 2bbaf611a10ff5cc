// Package process tells whether a host is still running, and starts children that outlive a hook.
package process

import (
	"os"
	"os/exec"
	"slices"
	"strings"
)

// ID names one process for as long as it lives: a pid alone can be reused.
type ID struct {
	PID int
	// Start is the system's own figure for when it started. On Linux: clock ticks since boot.
	Start uint64
	// Space is the pid namespace that gave the pid, on Linux.
	Space string
}

// info is what a system says of a live process.
type info struct {
	parent int
	start  uint64
	name   string
}

// Identify returns the ID of a process, which may be gone already. For no pid it is the zero ID.
func Identify(pid int) ID {
	if pid <= 0 {
		return ID{}
	}
	found, _ := inspect(pid)
	return ID{PID: pid, Start: found.start, Space: pidSpace()}
}

// Caller returns the pid of the host that ran a hook, or 0. That is the nearest ancestor
// which is not a shell or another wrapper that ends with the hook.
func Caller() int {
	wrappers := []string{"sh", "bash", "dash", "zsh", "ash", "ksh", "fish", "env", "cmd", "powershell", "pwsh", "timeout", "time"}
	pid := os.Getppid()
	for range 4 {
		found, ok := inspect(pid)
		if !ok {
			break
		}
		if !slices.Contains(wrappers, strings.TrimSuffix(strings.ToLower(found.name), ".exe")) {
			return pid
		}
		pid = found.parent
	}
	return 0
}

// Gone reports whether the process is known to have ended. It is false for the zero ID,
// and for a process of another pid namespace, which a sandbox or container cannot see.
func (id ID) Gone() bool {
	if id.PID <= 0 || id.Space != "" && id.Space != pidSpace() {
		return false
	}
	found, ok := inspect(id.PID)
	return !ok || id.Start != 0 && found.start != id.Start
}

// IsAncestor reports whether this process descends from the one that id names.
func (id ID) IsAncestor() bool {
	for pid, depth := os.Getppid(), 0; pid > 0 && depth < 32; depth++ {
		if pid == id.PID {
			return Identify(pid) == id
		}
		found, _ := inspect(pid) // one that is gone has no parent
		pid = found.parent
	}
	return false
}

// Detach starts a program in a session of its own and does not wait for it.
// It gets none of our streams: an inherited pipe would keep the host waiting.
func Detach(program string, args ...string) error { return DetachWith(nil, program, args...) }

// DetachWith is Detach with some variables changed, each given as NAME=value.
func DetachWith(variables []string, program string, args ...string) error {
	child := exec.Command(program, args...)
	child.Env = append(os.Environ(), variables...)
	child.SysProcAttr = detached()
	if err := child.Start(); err != nil {
		return err
	}
	return child.Process.Release()
}
