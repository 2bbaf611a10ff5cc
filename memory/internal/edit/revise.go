package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// The Node plugin's arithmetic.
const (
	confirmStep    = 0.15
	contradictStep = 0.2
)

// Action is memory.Action, which describes them.
type Action string

// The actions.
const (
	Confirm    Action = "confirm"
	Contradict Action = "contradict"
	Edit       Action = "edit"
	Retire     Action = "retire"
	Restore    Action = "restore"
	Forget     Action = "forget"
)

// Change is memory.Change, which describes the fields.
type Change struct {
	Action                     Action
	Subject, Insight, Evidence string
	Anchors                    []string
	DropGone                   bool
	Pin, Unpin                 bool
}

// peek finds a learning without a lock, so that a mistyped ref creates nothing, and the right locks can be taken.
func (w Writer) peek(ref string, idle bool) (*index.Known, error) {
	view := index.Editor{Memory: index.Open(w.env)}
	defer view.Close()
	k, err := view.Resolve(ref, idle)
	if unread := view.Damage().Files; err != nil && len(unread) > 0 {
		return nil, &term.Problem{What: unread[0].Error(), Next: "nothing was changed; repair the file, or move it away", Err: unread[0]}
	}
	if err != nil && w.project.Root == "" {
		return nil, NoProject()
	}
	return k, err
}

// Revise changes the learning that ref names.
func (w Writer) Revise(ref string, c Change) (outcome Outcome, err error) {
	if c.Action == Forget {
		return w.forget(ref)
	}
	masked, err := clean(field{"subject", &c.Subject, maxName}, field{"insight", &c.Insight, maxText}, field{"evidence", &c.Evidence, maxText})
	if err != nil {
		return Outcome{}, err
	}
	found, err := w.peek(ref, c.Action == Restore)
	if err != nil {
		return Outcome{}, err
	}
	given, err := w.places(found.Scope, c.Anchors, nil, false)
	if err != nil {
		return Outcome{}, err
	}
	given.names = w.namesAfter(found, c, given)
	var r reach
	r.add(found.Scope)
	notes, err := w.edit(r, func(e *edit) error {
		k, err := e.view.Resolve(found.ID, false)
		if err != nil {
			return err
		}
		outcome, err = e.apply(k, c, given)
		return err
	})
	outcome.Notes = slices.Concat(notes, masked, outcome.Notes)
	return outcome, err
}

func (e *edit) apply(k *index.Known, c Change, given places) (_ Outcome, err error) {
	if c.Action == Restore {
		return e.restore(k)
	}
	if k.Archived {
		return Outcome{}, index.InArchive(k.ID)
	}
	r, gone := e.revise(k, ""), refuseGone
	if c.DropGone {
		gone = dropGone
	}
	if c.Pin || c.Unpin {
		r.pin(c.Pin)
	}
	switch c.Action {
	case Confirm:
		if r.outcome.Action = "confirmed"; !r.reword(c.Subject, c.Insight, c.Evidence) || r.Confidence == 0 {
			r.setConfidence(r.Confidence + confirmStep)
		}
		err = r.renew(given, gone)
	case Edit:
		r.outcome.Action, err = "edited", r.change(c, given)
	case Contradict:
		r.outcome.Action = "contradicted"
		r.setConfidence(r.Confidence - contradictStep)
	case Retire:
		r.outcome.Action = "retired"
		r.setConfidence(0)
	default:
		err = &term.Problem{What: fmt.Sprintf("%q is no action on a learning", c.Action)}
	}
	if err != nil {
		return Outcome{}, err
	}
	return r.save()
}

// change takes a new insight to be about the code as it now stands. A new subject alone says nothing of that.
func (r *revision) change(c Change, given places) error {
	if same := (identity{r.known.Scope, identityOf("", r.Learning).kind, c.Subject}); c.Subject != "" {
		for _, other := range r.withIdentity(same) {
			if other.ID != r.known.ID && !other.Archived && other.Standing.Confidence > 0 {
				return &term.Problem{What: "the learning " + secret.Mask(other.ID) + " has that type and subject", Next: "choose another subject, or retire one of the two"}
			}
		}
	}
	r.reword(c.Subject, c.Insight, c.Evidence)
	switch {
	case c.DropGone:
		return r.renew(given, dropGone)
	case c.Insight != "" || given.anchors != nil:
		return r.renew(given, keepGone)
	}
	return nil
}

// restore gives a learning the confidence that it last had while it was shown.
func (e *edit) restore(k *index.Known) (Outcome, error) {
	if l, _ := k.With(k.Texts[0]); !k.Archived && l.Confidence > record.Floor && !expired(l, e.env.Now) {
		return Outcome{ID: k.ID, Action: "unchanged", Subject: secret.Mask(l.Subject), Confidence: l.Confidence, Scope: k.Scope, Notes: []string{"it is in use already"}}, nil
	}
	k.Copies = record.Unarchived(k.Copies)
	k.Fold(k.Copies)
	r, confidence := e.revise(k, "restored"), DefaultConfidence
	if i := slices.IndexFunc(k.Copies, func(c record.Copy) bool { return c.Confidence > record.Floor }); i >= 0 {
		confidence = k.Copies[i].Confidence
	}
	r.setConfidence(confidence)
	r.Drop(record.SupersededBy)
	r.extend()
	return r.save()
}

// A revision is the next line of a learning, as it is being made.
type revision struct {
	*record.Amended
	*edit
	// Learning is as it was before.
	record.Learning
	known   *index.Known
	text    record.Copy
	step    record.Step
	outcome Outcome
}

func (e *edit) revise(k *index.Known, action string) *revision {
	text := e.view.Here(k)
	l, line := k.With(text)
	r := &revision{Amended: record.Amend(k.ID, line), edit: e, Learning: l, known: k, text: text, outcome: Outcome{Action: action}}
	r.Drop(record.ArchivedAt, record.ArchiveReason, record.MergedInto)
	return r
}

func (r *revision) setConfidence(confidence float64) {
	r.SetConfidence(confidence)
	r.step.Standing = true
}

func (r *revision) pin(on bool) {
	switch {
	case on:
		r.Set("pinned", true)
		r.Drop("expires_at")
	case r.Pinned:
		if r.Drop("pinned"); !r.HeldByCode() {
			r.SetTime("expires_at", r.env.Now.Add(days(lifetime(r.Type))))
		}
	}
	r.Pinned, r.step.Standing = on, true
}

// reword reports whether the learning now says something else. More evidence for the same is no such thing.
func (r *revision) reword(subject, insight, evidence string) bool {
	if evidence != "" {
		r.Set("evidence", evidence)
	}
	if subject != "" && subject != r.Subject {
		r.Set("subject", subject)
		r.step.Words = true
	}
	if insight != "" && insight != strings.TrimSpace(r.Insight) {
		r.Set("insight", insight)
		r.step.Words, r.outcome.Replaced = true, secret.Mask(r.Insight)
	}
	return r.step.Words
}

func (r *revision) save() (Outcome, error) {
	if err := r.edit.save(r.known, r.text, r.Amended, r.step); err != nil {
		return Outcome{}, err
	}
	line, _ := r.Line() // it was saved
	l, _ := record.ParseLearning(line)
	o := r.outcome
	o.ID, o.Subject, o.Confidence, o.Scope, o.Pinned = l.ID, l.Subject, l.Confidence, r.known.Scope, l.Pinned
	if old := cmp.Or(o.Replaced, secret.Mask(r.Subject)); r.step.Words {
		o.Notes = append(o.Notes, fmt.Sprintf("replaced the earlier words, %q; they are kept in: %s memory history %s", term.Cut(old, 80), self.Name, self.ShellWord(o.ID)))
	}
	if o.Confidence <= record.Floor && o.Action != "retired" {
		o.Notes = append(o.Notes, fmt.Sprintf("at confidence %v it is not shown; that takes more than %v", o.Confidence, record.Floor))
	}
	return o, nil
}
