package record

import (
	"cmp"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// What keeps our files out of "git status".
const (
	DataIgnoreFile   = project.DataFolder + "/.gitignore"
	FolderIgnoreFile = Folder + "/.gitignore"

	hideAll = "# Private to this checkout. To share the learnings: session-orchestrator memory share\n*\n"
	// hidePrivate serves where .orchestrator/ is not ours to hide, and outlasts a switch of branches.
	hidePrivate = "# Private to this checkout.\n.gitignore\n*.lock\n*.tmp\ncleanup.json\nsessions.jsonl\n" +
		"learnings-archive.jsonl\nlearnings-unshared.jsonl\n"
	// HideLearnings is the line of FolderIgnoreFile that sharing takes out.
	HideLearnings = "learnings.jsonl\n"
)

// HideAgain hides a ledger that is begun on a branch without the shared one, or it would be in a checkout's way.
func (f File) HideAgain(p project.Project) error {
	if f.Sibling(p, DataIgnoreFile).Exists() {
		return nil
	}
	var ours, hidden bool
	return f.Sibling(p, FolderIgnoreFile).Rewrite(func(line []byte) []byte {
		ours, hidden = ours || strings.HasPrefix(hidePrivate, string(line)+"\n"), hidden || string(line)+"\n" == HideLearnings
		return line
	}, func() [][]byte {
		if !ours || hidden {
			return nil
		}
		return [][]byte{[]byte(strings.TrimSpace(HideLearnings))}
	})
}

// HideAll begins DataIgnoreFile again as a first write does, if git has removed it. Two clones that share then commit the same file.
func (f File) HideAll(p project.Project) error {
	ignore := f.Sibling(p, DataIgnoreFile)
	if ignore.Exists() || !holdsOnly(filepath.Dir(ignore.Path), path.Base(Folder), path.Base(waitingAtRoot), ".gitattributes") {
		return nil
	}
	return ignore.writeVolatile(hideAll)
}

// Sibling returns another file of the same checkout.
func (f File) Sibling(p project.Project, rel string) File { return fileIn(p, f.Root, rel) }

// Lock makes the ledgers' folder if need be, and excludes other writers of the ledger rel
// in this file's checkout. The lock sits beside it, where a sandboxed agent can write.
func (f File) Lock(p project.Project, rel string, wait time.Duration) (unlock func(), err error) {
	folder := f.Sibling(p, Folder)
	if err := cmp.Or(f.Err, folder.Err); err != nil {
		return nil, err
	}
	if err := f.prepare(p, folder); err != nil {
		return nil, err
	}
	unlock, err = store.Lock(filepath.Join(folder.Path, path.Base(rel)+".lock"), store.Shared, wait)
	return unlock, f.named(err)
}

// prepare hides what we are about to create from git, before any of it exists.
func (f File) prepare(p project.Project, folder File) error {
	ignore := f.Sibling(p, FolderIgnoreFile)
	if _, err := os.Lstat(filepath.Join(folder.Path, ".gitignore")); err == nil {
		return nil
	}
	rules := hidePrivate
	if data := f.Sibling(p, project.DataFolder); holdsOnly(data.Path, path.Base(waitingAtRoot)) {
		if err := f.Sibling(p, DataIgnoreFile).writeVolatile(hideAll); err != nil {
			return err
		}
	} else if holdsOnly(folder.Path) {
		rules += HideLearnings
	}
	return ignore.writeVolatile(rules)
}

func holdsOnly(folder string, names ...string) bool {
	info, err := os.Stat(folder)
	if err != nil || !info.IsDir() {
		return store.Missing(err)
	}
	entries, err := os.ReadDir(folder)
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return !slices.Contains(names, entry.Name()) })
}

func (f File) writeVolatile(text string) error {
	if f.Err != nil {
		return f.Err
	}
	return f.named(store.WriteVolatile(f.Path, store.Shared, []byte(text)))
}

// Append adds records, unless the ledger could then no longer be read. The caller holds the lock.
func (f File) Append(lines ...[]byte) error {
	if f.Err != nil {
		return f.Err
	}
	var size int64
	if info, err := os.Stat(f.Path); err == nil {
		size = info.Size()
	}
	for _, line := range lines {
		size += int64(len(line)) + 1
	}
	if err := f.mayHold(size); err != nil {
		return err
	}
	return f.named(store.AppendLines(f.Path, f.access, lines...))
}

// Sync waits until what was appended is on the disk.
func (f File) Sync() error {
	file, err := os.OpenFile(f.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
