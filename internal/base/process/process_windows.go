package process

import (
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func inspect(pid int) (info, bool) {
	const stillActive = 259
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return info{}, false
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // it was only read
	var status uint32
	var created, unused windows.Filetime
	if windows.GetExitCodeProcess(handle, &status) != nil || status != stillActive ||
		windows.GetProcessTimes(handle, &created, &unused, &unused, &unused) != nil {
		return info{}, false
	}
	found := info{start: uint64(created.Nanoseconds())}
	var basic windows.PROCESS_BASIC_INFORMATION
	if windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation, unsafe.Pointer(&basic), uint32(unsafe.Sizeof(basic)), nil) == nil {
		found.parent = int(basic.InheritedFromUniqueProcessId)
	}
	var path [windows.MAX_PATH]uint16
	length := uint32(len(path))
	if windows.QueryFullProcessImageName(handle, 0, &path[0], &length) == nil {
		found.name = filepath.Base(windows.UTF16ToString(path[:length]))
	}
	return found, true
}

func pidSpace() string { return "" }

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
