//go:build unix

package cache

import (
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func identify(file *os.File, info fs.FileInfo) (id uint64, changed time.Time) {
	var stat unix.Stat_t // which, unlike syscall's, names its fields the same on every system
	if unix.Fstat(int(file.Fd()), &stat) != nil {
		return 0, info.ModTime()
	}
	return stat.Ino, time.Unix(stat.Ctim.Unix())
}
