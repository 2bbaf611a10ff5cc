package cache

import (
	"io/fs"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// identify gives the time of creation for an id, since a replaced file has a new change time anyway.
func identify(file *os.File, info fs.FileInfo) (id uint64, changed time.Time) {
	var basic struct { // FILE_BASIC_INFO
		created                    uint64
		accessed, written, changed windows.Filetime
		attributes                 uint64
	}
	err := windows.GetFileInformationByHandleEx(windows.Handle(file.Fd()), windows.FileBasicInfo,
		(*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err != nil || basic.changed == (windows.Filetime{}) {
		return 0, info.ModTime()
	}
	return basic.created, time.Unix(0, basic.changed.Nanoseconds())
}
