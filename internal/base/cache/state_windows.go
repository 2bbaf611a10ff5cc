package cache

import (
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

func stateOf(path string) fileState {
	file, err := store.OpenToRead(path) // only a handle tells the time of the last change
	if err != nil {
		return fileState{}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return fileState{}
	}
	return stateOfOpen(file, info)
}

// stateOfOpen gives the time of creation for an id, since a replaced file has a new change time anyway.
func stateOfOpen(file *os.File, info fs.FileInfo) fileState {
	modified := info.ModTime().UnixNano()
	var basic struct { // FILE_BASIC_INFO
		created                    uint64
		accessed, written, changed windows.Filetime
		attributes                 uint64
	}
	err := windows.GetFileInformationByHandleEx(windows.Handle(file.Fd()), windows.FileBasicInfo,
		(*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err != nil || basic.changed == (windows.Filetime{}) {
		return fileState{0, info.Size(), modified, modified}
	}
	return fileState{basic.created, info.Size(), modified, basic.changed.Nanoseconds()}
}
