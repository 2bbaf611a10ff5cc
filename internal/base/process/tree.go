package process

import (
	"os/exec"
	"time"
)

// EndTreeOnCancel makes the end of cmd's context end all that cmd started, and not only cmd.
// The terminal's interrupt no longer reaches it, so the context must end on that too.
func EndTreeOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = treeRoot()
	cmd.Cancel = func() error { return killTree(cmd.Process) }
	cmd.WaitDelay = time.Second // for a child of its own that keeps the pipes open
}
