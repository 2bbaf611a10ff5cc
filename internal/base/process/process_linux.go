package process

import (
	"os"
	"strconv"
	"strings"
	"sync"
)

func inspect(pid int) (info, bool) {
	raw, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	stat := string(raw)
	open, shut := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	if err != nil || open < 0 || shut < open {
		return info{}, false
	}
	// Counted from the field after the name, which may itself hold spaces; see proc_pid_stat(5).
	const state, parent, start = 0, 1, 19
	fields := strings.Fields(stat[shut+1:])
	if len(fields) <= start || fields[state] == "Z" || fields[state] == "X" {
		return info{}, false
	}
	found := info{name: stat[open+1 : shut]}
	found.parent, _ = strconv.Atoi(fields[parent])
	found.start, _ = strconv.ParseUint(fields[start], 10, 64)
	return found, true
}

// pidSpace cannot change while a process runs.
var pidSpace = sync.OnceValue(func() string {
	space, _ := os.Readlink("/proc/self/ns/pid")
	return space
})
