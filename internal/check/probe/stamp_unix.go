//go:build unix

package probe

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// stamp has the inode and its change time, since package managers give every version one mtime.
func stamp(path string) string {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return ""
	}
	return fmt.Sprintf("%d.%d.%d.%d", stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano())
}
