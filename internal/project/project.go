// Package project finds where things are, and reads how they are set: the project
// around a directory and its Session Config, the user's folders and owner.yaml.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// DataFolder holds what we keep in a project.
const DataFolder = ".orchestrator"

// ErrOutside means that a path from a repository's files leads out of the project.
var ErrOutside = errors.New("leads outside the project")

// Project is a checkout, or outside git a folder that was set up for us.
// Its paths are absolute, with symlinks resolved.
type Project struct {
	Root string
	// Main is the main checkout of a linked worktree, and otherwise Root.
	Main string
	// GitDir and CommonDir are this checkout's git folder and the one that all its
	// worktrees share. Both are empty outside git.
	GitDir, CommonDir string
}

// Find returns the project around dir: the nearest git root, or else the nearest folder
// with our data or a Session Config. The home folder is a project only as a git root.
func Find(dir string, getenv func(string) string) (Project, bool) {
	dir, err := filepath.Abs(Native(dir))
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Project{}, false
	}
	for _, folder := range ancestors(dir) {
		if found, ok := checkoutAt(folder); ok {
			return found, true
		}
	}
	home, _ := filepath.EvalSymlinks(UserDirs(getenv).Home)
	for _, folder := range ancestors(dir) {
		if folder == home {
			break
		}
		found := At(folder)
		if info, err := os.Stat(filepath.Join(folder, DataFolder)); err == nil && info.IsDir() || found.Config("").File != "" {
			return found, true
		}
	}
	return Project{}, false
}

// At treats root, absolute and with symlinks resolved, as a project of its own.
func At(root string) Project { return Project{Root: root, Main: root} }

func ancestors(dir string) []string {
	folders := []string{dir}
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		folders = append(folders, parent)
	}
	return folders
}

// Key names the project in the user's state and cache folders.
func (p Project) Key() string { return fmt.Sprintf("%016x", xxhash.Sum64String(p.Root)) }

// Resolve returns where a slash-separated path inside the project really is, whether or
// not it exists. It refuses one that leads, by ".." or a symlink, out of the project and
// its main checkout or into git's own files. Every path from a repository goes through it.
func (p Project) Resolve(rel string) (string, error) {
	refuse := func(err error) (string, error) { return "", &store.FileError{Path: rel, Err: err} }
	local := filepath.FromSlash(rel)
	if p.Root == "" || !filepath.IsLocal(local) {
		return refuse(ErrOutside)
	}
	// A start resolves some fifty paths, and cleaning each prefix of each was a tenth of its work.
	const separator = string(filepath.Separator)
	local = filepath.Clean(local)
	path, linked := p.Root, false
	for rest, more := local, local != "."; more; {
		var name string
		name, rest, more = strings.Cut(rest, separator)
		path = strings.TrimSuffix(path, separator) + separator + name
		info, err := os.Lstat(path)
		if err != nil { // whoever opens it gets the reason
			if more {
				path += separator + rest
			}
			break
		}
		if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
			continue
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return refuse(errors.New("is a link that leads nowhere"))
		}
		linked = true
	}
	if !linked && inGit(filepath.ToSlash(local)) || linked && !holds(p.Root, path) && !holds(p.Main, path) {
		return refuse(ErrOutside)
	}
	if filepath.Ext(local) == ".jsonl" && filepath.Ext(path) != ".jsonl" { // or a save would append to a script
		return refuse(errors.New("is a link to a file that is no ledger"))
	}
	return path, nil
}

func holds(root, path string) bool {
	rel, ok := relative(root, path)
	return ok && !inGit(rel)
}

func inGit(rel string) bool { return strings.Contains(strings.ToLower("/"+rel+"/"), "/.git/") }

func relative(root, path string) (string, bool) {
	rel, err := filepath.Rel(root, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Rel returns path, absolute or relative to dir, as a slash-separated path inside the project.
// Every spelling of one file gives the same.
func (p Project) Rel(dir, path string) (string, bool) {
	path = Join(dir, path)
	if !ignoresCase {
		return p.rel(path)
	}
	rel, inside := p.rel(respellRoot(p.Root, path))
	if inside {
		rel = respell(p.Root, rel)
	}
	return rel, inside
}

func (p Project) rel(path string) (string, bool) {
	if rel, ok := relative(p.Root, path); ok {
		return rel, true
	}
	// The project may have been reached through a link, and the file may not exist yet.
	for _, folder := range ancestors(filepath.Dir(path)) {
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			if rel, ok := relative(p.Root, filepath.Join(resolved, strings.TrimPrefix(path, folder))); ok {
				return rel, true
			}
			break
		}
	}
	return "", false
}

// ReadText reads a file of the project, as store.ReadText does. Errors name it by rel.
func (p Project) ReadText(rel string, limit int64) (string, error) {
	path, err := p.Resolve(rel)
	if err != nil {
		return "", err
	}
	text, err := store.ReadText(path, limit)
	if failed, ok := errors.AsType[*store.FileError](err); ok {
		failed.Path = rel
	}
	return text, err
}

// maxEntries bounds a folder that is listed.
const maxEntries = 2000

// List returns the sorted entries of a folder of the project, and none where there is no folder.
func (p Project) List(rel string) ([]fs.DirEntry, error) {
	if info, err := os.Stat(Under(p.Root, rel)); store.Missing(err) || err == nil && !info.IsDir() {
		return nil, nil
	}
	path, err := p.Resolve(rel)
	if err != nil {
		return nil, err
	}
	folder, err := store.OpenFolder(path)
	if err != nil {
		return nil, &store.FileError{Path: rel, Err: errors.Unwrap(err)}
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(maxEntries + 1) // the error of an empty folder is io.EOF
	if len(entries) > maxEntries {
		return nil, &store.FileError{Path: rel, Err: fmt.Errorf("has over %d entries", maxEntries)}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}
