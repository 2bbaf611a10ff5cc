package edit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// anchor takes the fingerprints of places as a person types them.
func (w Writer) anchor(typed []string) ([]anchor.Anchor, error) {
	if len(typed) > record.MaxAnchors {
		return nil, &term.Problem{What: fmt.Sprintf("%d anchors are too many: the limit is %d", len(typed), record.MaxAnchors), Next: "split the learning"}
	}
	checker := anchor.NewChecker(w.project)
	var anchors []anchor.Anchor
	for _, text := range typed {
		place, err := anchor.ParsePlace(text)
		if err == nil {
			place.Path, err = w.path(place.Path)
		}
		var made anchor.Anchor
		if err == nil {
			made, err = checker.Anchor(place)
		}
		if err != nil {
			return nil, unanchorable(err)
		}
		if !slices.Contains(anchors, made) {
			anchors = append(anchors, made)
		}
	}
	return anchors, nil
}

func unanchorable(err error) error {
	next := "name a file of the project, as PATH or PATH:12-20"
	if errors.Is(err, store.ErrNotRegular) {
		next = "name a file in it; a folder can be given with --file"
	}
	return &term.Problem{What: "cannot anchor: " + err.Error(), Next: next, Err: err}
}

func (w Writer) paths(typed []string) ([]string, error) {
	paths := make([]string, len(typed))
	for i, text := range typed {
		var err error
		if paths[i], err = w.path(text); err != nil {
			return nil, &term.Problem{What: err.Error(), Next: "name a file or a folder of the project", Err: err}
		}
	}
	return paths, nil
}

// path starts from the working directory, and else from the root, which is how every path is shown.
func (w Writer) path(typed string) (string, error) {
	exists := func(rel string) bool {
		_, err := os.Lstat(filepath.Join(w.project.Root, filepath.FromSlash(rel)))
		return err == nil
	}
	rel, inside := w.project.Rel(w.env.Dir, typed)
	if fromRoot, ok := w.project.Rel(w.project.Root, typed); ok && (!inside || !exists(rel)) && exists(fromRoot) {
		rel, inside = fromRoot, true
	}
	switch {
	case typed == "":
		return "", errors.New("the path is empty")
	case !inside:
		return "", fmt.Errorf("%s is outside the project", typed)
	}
	return rel, nil
}

// placesAfter returns a confirmed learning's anchors, and the files that it names besides.
func (e *edit) placesAfter(l record.Learning, revision Revision) (anchors []anchor.Anchor, files []string, err error) {
	old := l.AnchorList()
	files = slices.DeleteFunc(slices.Concat(l.FilePaths, revision.files), func(file string) bool {
		return slices.ContainsFunc(old, func(a anchor.Anchor) bool { return a.Path == file })
	})
	if revision.anchors != nil {
		return revision.anchors, files, nil
	}
	for _, a := range old {
		found, name := e.checker.Check(a), secret.Mask(a.String())
		switch {
		case found.State != anchor.Missing:
			renewed, err := e.checker.Anchor(found.Place)
			if err != nil {
				return nil, nil, unanchorable(err)
			}
			anchors = append(anchors, renewed)
		case revision.DropGone:
			e.note("the code at %s is gone, so that anchor was dropped", name)
		default:
			return nil, nil, &term.Problem{
				What: "the code at " + name + " is gone",
				Next: "say where it is now with --anchor PATH:12-20, or keep the learning without it with --drop-missing",
			}
		}
	}
	return anchors, files, nil
}

// setPlaces also lists the anchored files under file_paths, for the Node
// plugin. Only a learning without anchors has a date of expiry.
func (r *amended) setPlaces(anchors []anchor.Anchor, files []string, expires time.Time) {
	var paths []string
	for _, a := range anchors {
		paths = append(paths, a.Path)
	}
	paths = append(paths, files...)
	slices.Sort(paths)
	if len(paths) > 0 {
		r.set("file_paths", slices.Compact(paths))
	} else {
		r.drop("file_paths")
	}
	if len(anchors) > 0 {
		r.drop("expires_at")
		r.set("anchors", anchors)
	} else {
		r.drop("anchors")
		r.setTime("expires_at", expires)
	}
}
