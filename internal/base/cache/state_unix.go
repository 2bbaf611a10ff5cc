//go:build unix

package cache

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix" // whose Stat_t, unlike syscall's, has the same fields on every system
)

func stateOf(path string) fileState {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return fileState{}
	}
	return fileState{stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}
}

func stateOfOpen(file *os.File, info fs.FileInfo) fileState {
	modified := info.ModTime().UnixNano()
	var stat unix.Stat_t
	if unix.Fstat(int(file.Fd()), &stat) != nil {
		return fileState{0, info.Size(), modified, modified}
	}
	return fileState{stat.Ino, info.Size(), modified, stat.Ctim.Nano()}
}
