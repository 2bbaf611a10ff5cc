// Package record holds what a project remembers, as it is on disk: JSON Lines files
// of learnings and of sessions, which the Node plugin reads and writes too.
package record

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// The files, as slash-separated paths in a checkout.
const (
	Folder        = project.DataFolder + "/metrics"
	LearningsFile = Folder + "/learnings.jsonl"
	ArchiveFile   = Folder + "/learnings-archive.jsonl"
	SessionsFile  = Folder + "/sessions.jsonl"
	CleanupFile   = Folder + "/cleanup.json"
)

// File is one checkout's copy of a ledger. It need not exist.
type File struct {
	// Root is the checkout, and Path where the file really is.
	Root, Path string
	// Name is what messages call it: a relative path in the checkout that we work in.
	Name string
	// Err is why the file must not be touched, such as a link that leads out of the project.
	Err error

	access store.Access
}

// Files returns the copies of rel that a project reads. In a linked worktree the
// main checkout's comes first, so that the worktree's own has the last word.
func Files(p project.Project, rel string) []File {
	own := fileIn(p, p.Root, rel)
	if p.Main == p.Root {
		return []File{own}
	}
	if main := fileIn(p, p.Main, rel); main.Path != own.Path {
		return []File{main, own}
	}
	return []File{own}
}

// Target returns the copy of rel that a project writes to. A linked worktree uses the main checkout's, so that
// memory outlives it, unless its own is tracked or that one is not writable. Nor do its learnings go to another branch.
func Target(p project.Project, rel string) File {
	files := Files(p, rel)
	main, own := files[0], files[len(files)-1]
	if len(files) == 1 || main.Err != nil || own.Exists() && Tracked(p, own.Root, rel) ||
		rel == LearningsFile && main.Exists() && Tracked(p, main.Root, rel) || !writable(main.Path) {
		return own
	}
	return main
}

// Exists is true also for a file that must not be touched.
func (f File) Exists() bool {
	_, err := os.Lstat(f.Path)
	return f.Err != nil || !store.Missing(err)
}

func fileIn(p project.Project, root, rel string) File {
	file := File{Root: root, Name: rel}
	if root != p.Root {
		p, file.Name = project.At(root), filepath.Join(root, filepath.FromSlash(rel))
	}
	path, err := p.Resolve(rel)
	file.Path, file.Err = path, file.named(err)
	return file
}

// Open opens the file for reading, as store.Open does.
func (f File) Open() (*os.File, fs.FileInfo, error) {
	if f.Err != nil {
		return nil, nil, f.Err
	}
	if f.Path == "" {
		return nil, nil, fs.ErrNotExist
	}
	file, info, err := store.Open(f.Path, store.MaxLedger)
	return file, info, f.named(err)
}

// Log opens the file for an index. One that cannot be read is empty, and noted in d.
func (f File) Log(d *Damage) cache.Log {
	file, info, err := f.Open()
	if err == nil {
		return cache.OpenLog(file, info)
	}
	if !store.Missing(err) {
		d.Files = append(d.Files, err)
	}
	return cache.Log{}
}

// named makes an error about the file call it by its name.
func (f File) named(err error) error {
	if failed, ok := errors.AsType[*store.FileError](err); ok {
		return &store.FileError{Path: f.Name, Line: failed.Line, Err: failed.Err}
	}
	return err
}

// writable tries it, since a sandbox refuses what the file's mode allows.
func writable(path string) bool {
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return false
	}
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		probe, err := os.CreateTemp(dir, ".probe-*.tmp")
		if err == nil {
			return errors.Join(probe.Close(), os.Remove(probe.Name())) == nil
		}
		if !store.Missing(err) || dir == filepath.Dir(dir) {
			return false
		}
	}
}
