package record

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// A sandbox hides git's folder from a save, and may leave it only the session's working folder. What
// cannot reach the journal waits in the highest folder that can be written, a file for each save.
const (
	waitingAtRoot = project.DataFolder + "/journal"
	// waitingBelow has another name, or its folder would look like a project.
	waitingBelow = project.DataFolder + "-journal"
	maxWaiting   = 1000
)

// waitingFolders are those from the project's root down to the working directory, as paths in the project.
func waitingFolders(p project.Project, dir string) []string {
	folders := []string{waitingAtRoot}
	if dir == p.Root {
		return folders
	}
	if rel, inside := p.Rel(p.Root, dir); inside && rel != "." {
		names := strings.Split(rel, "/")
		for i := range names {
			folders = append(folders, path.Join(path.Join(names[:i+1]...), waitingBelow))
		}
	}
	return folders
}

// Saves are files that wait for the journal.
type Saves []File

// WaitingSaves returns those that were left at or above the working directory, oldest first. It costs a stat for each folder.
func WaitingSaves(p project.Project, dir string) (saves Saves) {
	if p.Root == "" {
		return nil
	}
	for _, rel := range waitingFolders(p, dir) {
		if _, err := os.Lstat(filepath.Join(p.Root, filepath.FromSlash(rel))); err != nil {
			continue
		}
		for _, file := range fileIn(p, p.Root, rel+"/.gitignore").Beside("") {
			own := p.CommonDir == "" && file.Name == path.Join(waitingAtRoot, journalName)
			// What a repository brought is no save of this clone's, and must not outlast its branch.
			if path.Ext(file.Name) == ".jsonl" && !own && len(saves) < maxWaiting && !Tracked(p, p.Root, file.Name) {
				saves = append(saves, file)
			}
		}
	}
	return saves
}

// Text returns their lines. What cannot be read is noted in d.
func (saves Saves) Text(d *Damage) (text []byte) {
	for _, file := range saves {
		err := file.Lines(func(line []byte) {
			if len(text) < store.MaxLedger {
				text = append(append(text, line...), '\n')
			}
		})
		if err != nil {
			d.Files = append(d.Files, err)
		}
	}
	return text
}

// Remove deletes them, and each folder that is left with nothing else.
func (saves Saves) Remove() {
	for _, file := range saves {
		_ = store.Remove(file.Path)           // taking it in twice does no harm
		_ = store.Remove(file.Path + ".lock") // of a journal from before git
		folder := filepath.Dir(file.Path)
		if entries, _ := os.ReadDir(folder); len(entries) == 1 && entries[0].Name() == ".gitignore" {
			_ = errors.Join(os.Remove(filepath.Join(folder, ".gitignore")), os.Remove(folder)) // an empty one is harmless
		}
	}
}

// Wait leaves lines for the next hook event, and is on the disk when it returns.
func Wait(p project.Project, dir string, lines [][]byte) (err error) {
	name := fmt.Sprintf("%016x-%08x.jsonl", time.Now().UnixNano(), rand.Uint32()) // in the order of their saving
	for _, rel := range waitingFolders(p, dir) {
		file := fileIn(p, p.Root, path.Join(rel, name))
		if err = file.Err; err != nil {
			continue
		}
		if err = hideFolder(filepath.Dir(file.Path)); err != nil {
			continue
		}
		if err = store.WriteFile(file.Path, store.Private, append(bytes.Join(lines, []byte("\n")), '\n')); err == nil {
			return hideFolder(filepath.Dir(file.Path)) // again, in case a hook has just tidied up
		}
	}
	return err
}

func hideFolder(folder string) error {
	rules := filepath.Join(folder, ".gitignore")
	if _, err := os.Lstat(rules); err == nil {
		return nil
	}
	return store.WriteVolatile(rules, store.Shared, []byte("*\n"))
}
