package process

import "golang.org/x/sys/unix"

func inspect(pid int) (info, bool) {
	const zombie = 5
	found, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(found.Proc.P_pid) != pid || found.Proc.P_stat == zombie {
		return info{}, false
	}
	return info{
		parent: int(found.Eproc.Ppid),
		start:  uint64(found.Proc.P_starttime.Nano()),
		name:   unix.ByteSliceToString(found.Proc.P_comm[:]),
	}, true
}

func pidSpace() string { return "" }
