package install

import (
	"bytes"
	"maps"
	"os"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Files are contents by absolute path.
type Files map[string][]byte

// Place puts down the files of one part of an installation, such as a skill, and removes
// those that the part no longer has. If the user has a file of their own in the place
// of one, or has edited ours, the whole part is Kept as it is.
func (in *Installer) Place(part string, files Files) (Action, error) {
	var outdated []string
	action := Added
	for _, path := range slices.Sorted(maps.Keys(files)) {
		current, state := in.inspect(part, path, files[path])
		if state == theirs {
			return Kept, nil
		}
		if state == ours {
			action = Updated
		}
		if state == missing || !bytes.Equal(current, files[path]) {
			outdated = append(outdated, path)
		}
	}
	for _, path := range outdated {
		if err := in.write(path, store.Shared, files[path]); err != nil {
			return "", err
		}
		in.record(part, path, files[path])
	}
	for path, content := range files {
		in.record(part, path, content) // also those that were right already
	}
	for path := range in.receipt.Files[part] {
		if _, wanted := files[path]; !wanted {
			if _, err := in.take(part, path, nil); err != nil {
				return "", err
			}
		}
	}
	if len(outdated) == 0 {
		return Unchanged, nil
	}
	return action, nil
}

// Clear removes what was placed for a part, but not a file that the user has edited.
// The files that Place would be given now are known as ours even without a receipt.
func (in *Installer) Clear(part string, files Files) (Action, error) {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(files)), maps.Keys(in.receipt.Files[part]))
	slices.Sort(paths)
	action := Unchanged
	for _, path := range slices.Compact(paths) {
		_, placed := in.receipt.Files[part][path]
		switch state, err := in.take(part, path, files[path]); {
		case err != nil:
			return "", err
		case state == theirs && placed:
			action = Kept
		case state == ours && action != Kept:
			action = Removed
		}
	}
	return action, nil
}

type ownership int

const (
	missing ownership = iota
	ours
	theirs
)

// inspect tells whose the file at path is. It is ours with the content that we want or once wrote.
func (in *Installer) inspect(part, path string, want []byte) ([]byte, ownership) {
	info, err := os.Lstat(path)
	if store.Missing(err) {
		return nil, missing
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil, theirs
	}
	current, err := store.ReadFile(path, store.MaxConfig)
	if err == nil && (want != nil && bytes.Equal(current, want) || digest(current) == in.receipt.Files[part][path]) {
		return current, ours
	}
	return nil, theirs
}

// take removes a file if it is ours, and forgets it either way.
func (in *Installer) take(part, path string, want []byte) (ownership, error) {
	_, state := in.inspect(part, path, want)
	if state == ours {
		if err := in.delete(path); err != nil {
			return state, err
		}
	}
	if delete(in.receipt.Files[part], path); len(in.receipt.Files[part]) == 0 {
		delete(in.receipt.Files, part)
	}
	return state, nil
}

func (in *Installer) record(part, path string, content []byte) {
	if in.receipt.Files[part] == nil {
		in.receipt.Files[part] = map[string]string{}
	}
	in.receipt.Files[part][path] = digest(content)
}
