//go:build unix

package process

import (
	"os"
	"syscall"
)

func treeRoot() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killTree(root *os.Process) error { return syscall.Kill(-root.Pid, syscall.SIGKILL) }
