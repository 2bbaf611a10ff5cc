package project

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// ignoresCase is true of the systems whose file systems usually do.
const ignoresCase = runtime.GOOS == "windows" || runtime.GOOS == "darwin"

// Native returns the system's own form of a path that a host or a shell gave. On Windows,
// Git Bash writes C:\Users as /c/Users, Cygwin as /cygdrive/c/Users and a URL as /c:/Users.
func Native(given string) string {
	if runtime.GOOS != "windows" {
		return given
	}
	return withDrive(given)
}

// Join returns where a path that a host or a shell gave leads from dir.
func Join(dir, given string) string {
	dir, given = Native(dir), Native(given)
	switch {
	case filepath.IsAbs(given):
		return given
	case given != "" && os.IsPathSeparator(given[0]): // on Windows, the top of dir's drive
		return filepath.VolumeName(dir) + given
	}
	return filepath.Join(dir, given)
}

func withDrive(given string) string {
	rooted, ok := strings.CutPrefix(strings.TrimPrefix(given, "/cygdrive"), "/")
	drive, rest, _ := strings.Cut(rooted, "/")
	drive = strings.ToUpper(strings.TrimSuffix(drive, ":"))
	if !ok || len(drive) != 1 || drive < "A" || drive > "Z" {
		return given
	}
	return drive + `:\` + strings.ReplaceAll(rest, "/", `\`)
}

// respellRoot gives a path the root's own case, where the two name one folder.
func respellRoot(root, given string) string {
	if len(given) < len(root) || strings.HasPrefix(given, root) || !strings.EqualFold(given[:len(root)], root) {
		return given
	}
	ours, _ := os.Stat(root)
	if theirs, err := os.Stat(given[:len(root)]); err != nil || !os.SameFile(ours, theirs) {
		return given
	}
	return root + given[len(root):]
}

// respell gives a slash-separated path below root the case that it has on disk, as far as it exists.
func respell(root, rel string) string {
	if rel == "." {
		return rel
	}
	folder, name := respell(root, path.Dir(rel)), path.Base(rel)
	if _, err := os.Lstat(filepath.Join(root, folder, name)); err == nil {
		entries, _ := os.ReadDir(filepath.Join(root, folder)) // unlisted, the name stays as given
		exact := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == name })
		if i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), name) }); i >= 0 && !exact {
			name = entries[i].Name()
		}
	}
	return path.Join(folder, name)
}
