package transcript

import (
	"os"
	"path/filepath"
	"strings"
)

// Folders returns the paths of the folders in a folder, and of links that may be such, in the order of their names.
func Folders(parent string) []string {
	entries, _ := os.ReadDir(parent) // what cannot be listed has no sessions for us
	var folders []string
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			folders = append(folders, filepath.Join(parent, entry.Name()))
		}
	}
	return folders
}

// Files returns the files of a folder whose names have a prefix and a suffix.
func Files(folder, prefix, suffix string) []Source {
	entries, _ := os.ReadDir(folder) // as in Folders
	var sources []Source
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			if source, ok := File(folder + string(filepath.Separator) + name); ok {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

// File returns the transcript at path, if that is a regular file.
func File(path string) (Source, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return Source{Path: path}, false
	}
	return Source{Path: path, Size: info.Size(), Modified: info.ModTime()}, true
}
