package edit

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// Emptying is what ForgetAll did.
type Emptying struct {
	Forgotten int      `json:"forgotten"`
	Notes     []string `json:"notes,omitempty"`
}

// forget removes a learning's text from every file of ours. It leaves a tombstone, so that no merge brings the learning back.
func (w Writer) forget(ref string) (Outcome, error) {
	found, err := w.peek(ref, false)
	if errors.Is(err, index.ErrUnknown) {
		if id := w.inBackups(ref); id != "" {
			found, err = &index.Known{ID: id, Scope: record.Project}, nil
		}
	}
	if err != nil {
		return Outcome{}, err
	}
	var r reach
	r.add(found.Scope)
	notes, err := w.edit(r, func(e *edit) error {
		k, err := e.view.Resolve(found.ID, false)
		if err != nil || k.ID != found.ID {
			k = &index.Known{ID: found.ID, Scope: found.Scope}
		}
		return e.bury(k)
	})
	if err == nil && found.Scope == record.Project {
		needle := `"` + found.ID + `"`
		if len(found.Texts) > 0 && found.Texts[0].Unnamed {
			needle = strings.TrimSpace(string(found.Line(found.Texts[0])))
		}
		notes = append(notes, w.heldByGit(needle)...)
	}
	return Outcome{ID: found.ID, Action: "forgotten", Scope: found.Scope, Notes: notes}, err
}

// ForgetAll forgets the project's learnings and the private ones. The user's own are not the project's.
func (w Writer) ForgetAll() (result Emptying, err error) {
	result.Notes, err = w.edit(reach{journal: true, ledger: true}, func(e *edit) error {
		e.purge.everything, e.purge.asked, e.purge.checkouts = true, true, true
		for k := range e.view.Each(0) {
			if k.Scope == record.User || k.Forgotten {
				continue
			}
			if err := e.bury(k); err != nil {
				return err
			}
			result.Forgotten++
		}
		return nil
	})
	if err == nil {
		result.Notes = append(result.Notes, w.heldByGit(`"subject"`)...)
	}
	return result, err
}

func (e *edit) bury(k *index.Known) error {
	tombstone := record.Amend(k.ID, nil)
	tombstone.SetConfidence(0)
	if err := e.save(k, record.Copy{}, tombstone, record.Step{}); err != nil {
		return err
	}
	e.purge.add(k)
	e.purge.asked, e.purge.checkouts = true, e.purge.checkouts || k.Scope == record.Project
	return nil
}

// inBackups returns the one id that ref is, or starts, among the learnings whose text is only in a copy of a ledger.
func (w Writer) inBackups(ref string) (id string) {
	ids := map[string]bool{}
	for _, ledger := range record.Files(w.project, record.LearningsFile) {
		for _, backup := range w.holders(ledger) {
			_ = backup.Lines(func(line []byte) { // what cannot be read has no learning to be found
				if l, err := record.ParseLearning(line); err == nil && !l.Forgotten() && ref != "" && (strings.HasPrefix(l.ID, ref) || l.Subject == ref) {
					ids[l.ID], id = true, l.ID
				}
			})
		}
	}
	switch {
	case ids[ref]:
		return ref
	case len(ids) > 1:
		return ""
	}
	return id
}

// dropCaches removes the indexes, which have no text but do have a hash of each word.
func (e *edit) dropCaches() {
	var keys []string // with none, those of every project go
	if !e.user {
		keys = append(keys, e.project.Key())
		for _, other := range record.OtherWorktrees(e.project) {
			keys = append(keys, other.Key())
		}
	}
	cache.Folder(e.env.Dirs.Cache).Remove(record.CacheKind, keys...)
}

// heldByGit says where git still has the lines with some text.
func (w Writer) heldByGit(needle string) (notes []string) {
	if w.project.GitDir == "" {
		return nil
	}
	git := func(args ...string) (string, error) {
		return process.Git(context.Background(), w.project.Root, 5*time.Second, append(append([]string{"-c", "protocol.allow=never"}, args...), "--", record.LearningsFile)...)
	}
	if record.Tracked(w.project, w.project.Root, record.LearningsFile) {
		if _, err := git("grep", "--cached", "--quiet", "--no-textconv", "--fixed-strings", "-e", needle); err == nil {
			notes = append(notes, "the text is still staged, so the next commit would hold it; take it out with: git add --force "+record.LearningsFile)
		}
	}
	listed, err := git("log", "--all", "--reflog", "--full-history", "--diff-merges=first-parent", "--no-patch", "--no-show-signature", "--no-textconv", "--no-ext-diff", "--format=%h", "-S", needle)
	const advice = "; if it was a secret, replace that secret"
	if commits := strings.Fields(listed); len(commits) > 0 {
		notes = append(notes, "git's history still holds the text, in the commits from "+commits[len(commits)-1]+" on, and so may other clones"+advice)
	} else if err != nil {
		notes = append(notes, "commits that hold the text still do ("+term.Cut(err.Error(), 80)+")"+advice)
	}
	return notes
}
