//go:build unix

package cache

import "golang.org/x/sys/unix"

func stateOf(path string) fileState {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return fileState{}
	}
	return fileState{stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}
}
