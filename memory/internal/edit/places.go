package edit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/watch"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// places are a learning's anchors, and the files that it names besides.
type places struct {
	anchors []anchor.Anchor
	files   []string
	// names are those in its words and files that exist.
	names []watch.Name
}

// places takes them as a person types them. Those of an import, which nobody typed, may be outside the project, and are dropped.
func (w Writer) places(scope record.Scope, anchors, files []string, imported bool) (p places, err error) {
	if scope == record.User && len(anchors) > 0 {
		return p, &term.Problem{What: "a learning of your own reaches every project, so it cannot be anchored to the code of one", Next: "leave out --anchor, or save it with --private"}
	}
	for _, typed := range files {
		rel, err := w.path(typed)
		if err == nil {
			p.files = append(p.files, rel)
		} else if !imported {
			return p, &term.Problem{What: err.Error(), Next: "name a file or a folder of the project", Err: err}
		}
	}
	p.anchors, err = w.anchor(anchors)
	return p, err
}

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
	if _, explained := errors.AsType[*term.Problem](err); explained {
		return err
	}
	next := "name a file of the project, as PATH#SYMBOL, PATH:12-20 or PATH"
	if errors.Is(err, store.ErrNotRegular) {
		next = "name a file in it; a folder can be given with --file"
	}
	return &term.Problem{What: "cannot anchor: " + err.Error(), Next: next, Err: err}
}

// path starts from the working directory, and else from the root, which is how every path is shown.
func (w Writer) path(typed string) (string, error) {
	rel, inside := w.project.Rel(w.env.Dir, typed)
	if fromRoot, ok := w.project.Rel(w.project.Root, typed); ok && (!inside || !w.exists(rel)) && w.exists(fromRoot) {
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

func (w Writer) exists(rel string) bool {
	_, err := os.Lstat(filepath.Join(w.project.Root, filepath.FromSlash(rel)))
	return err == nil
}

// whenGone is what becomes of an anchor whose code is gone.
type whenGone int

const (
	refuseGone whenGone = iota
	dropGone
	keepGone
)

// renew ties a learning to the given anchors, or else to its own code as that now stands.
func (r *revision) renew(given places, gone whenGone) error {
	old := r.AnchorList()
	after := places{anchors: given.anchors, files: slices.DeleteFunc(slices.Concat(r.FilePaths, given.files), func(file string) bool {
		return slices.ContainsFunc(old, func(a anchor.Anchor) bool { return a.Path == file })
	})}
	if given.anchors != nil {
		old = nil
	}
	for _, a := range old {
		found, name := r.checker.Check(a), secret.Mask(a.String())
		switch {
		case found.State != anchor.Missing:
			renewed, err := r.checker.Anchor(found.Place)
			if err != nil {
				return unanchorable(err)
			}
			after.anchors = append(after.anchors, renewed)
		case gone == keepGone:
			after.anchors = append(after.anchors, a)
		case gone == dropGone:
			r.outcome.Notes = append(r.outcome.Notes, "the code at "+name+" is gone, so that anchor was dropped")
		default:
			return &term.Problem{
				What: "the code at " + name + " is gone",
				Next: "say where it is now with --anchor PATH:12-20, or keep the learning without it with --drop-missing",
			}
		}
	}
	if r.step.Standing {
		r.Drop(record.SupersededBy)
	}
	after.names = r.keptNames(given.names)
	r.setPlaces(after, r.renewedExpiry())
	r.SetTime("last_reinforced", r.env.Now)
	return nil
}

// renewedExpiry is never earlier than the one that the learning has, and so is zero for one that was meant to have none.
func (r *revision) renewedExpiry() time.Time {
	renewed := r.env.Now.Add(days(r.env.Config().ExpiryDays))
	if r.Expires.After(renewed) || r.Expires.IsZero() && r.Anchors == nil && !r.Has("expires_at") {
		return r.Expires
	}
	return renewed
}

// extend renews the expiry alone.
func (r *revision) extend() {
	if !r.Pinned && !r.HeldByCode() {
		r.SetTime("expires_at", r.renewedExpiry())
	}
}

// setPlaces also lists the anchored files under file_paths, for the Node
// plugin. Only a learning without anchors or a pin has a date of expiry.
func (r *revision) setPlaces(p places, expires time.Time) {
	paths := slices.Clone(p.files)
	for _, a := range p.anchors {
		paths = append(paths, a.Path)
	}
	if slices.Sort(paths); len(paths) > 0 {
		r.Set("file_paths", slices.Compact(paths))
	} else {
		r.Drop("file_paths")
	}
	if r.outcome.Anchors = p.anchors; len(p.anchors) > 0 {
		r.Set("anchors", p.anchors)
	} else {
		r.Drop("anchors")
	}
	if r.setNames(p.names); len(p.anchors) > 0 || r.Pinned {
		expires = time.Time{}
	}
	r.SetTime("expires_at", expires)
}

func expired(l record.Learning, at time.Time) bool {
	return !l.Expires.IsZero() && !l.Expires.After(at) && !l.Pinned && !l.HeldByCode() && len(l.Watches()) == 0
}
