package cache

import "os"

func stateOf(path string) fileState {
	file, err := os.Open(path) // only a handle tells the time of the last change
	if err != nil {
		return fileState{}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return fileState{}
	}
	id, changed := identify(file, info)
	return fileState{id, info.Size(), info.ModTime().UnixNano(), changed.UnixNano()}
}
