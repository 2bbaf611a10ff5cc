//go:build unix

package probe

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// sweepGroup ends what a finished program left running. Mostly there is nothing.
func sweepGroup(leader *os.Process) { _ = killGroup(leader) }

// stamp has the inode and its change time, since package managers give every version one mtime.
func stamp(path string) string {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return ""
	}
	return fmt.Sprintf("%d.%d.%d.%d", stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano())
}
