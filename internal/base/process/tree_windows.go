package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func treeRoot() *syscall.SysProcAttr { return &syscall.SysProcAttr{HideWindow: true} }

func killTree(root *os.Process) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(root.Pid)).Run()
}
