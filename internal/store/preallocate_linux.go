package store

import (
	"os"
	"syscall"
)

// preallocate spares a rename the flush that ext4 starts for blocks not yet allocated.
func preallocate(file *os.File, length int) {
	_ = syscall.Fallocate(int(file.Fd()), 0, 0, int64(length))
}
