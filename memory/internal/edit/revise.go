package edit

import (
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// The Node plugin's arithmetic.
const (
	confirmStep    = 0.15
	contradictStep = 0.2
)

const supersededBy = "_superseded_by"

// Revision is what a confirmation changes besides the confidence. The zero value
// keeps the words, and takes the anchored code as it now stands.
type Revision struct {
	Insight, Evidence string
	// Anchors replace the learning's own, and are given as a Draft's are.
	Anchors []string
	// DropGone lets go of an anchor whose code is gone, which is otherwise an error.
	DropGone bool

	anchors []anchor.Anchor
	files   []string
	atLeast float64
}

// Confirm raises a learning's confidence, renews it, and anchors it to its code as that now stands.
func (w Writer) Confirm(id string, revision Revision) (_ Outcome, err error) {
	revision.Insight, revision.Evidence = strings.TrimSpace(revision.Insight), strings.TrimSpace(revision.Evidence)
	if revision.anchors, err = w.anchor(revision.Anchors); err != nil {
		return Outcome{}, err
	}
	return w.revise(id, func(e *edit, l record.Learning) (*amended, Outcome, error) { return e.confirm(l, revision) })
}

// Contradict lowers a learning's confidence.
func (w Writer) Contradict(id string) (Outcome, error) {
	return w.lower(id, "contradicted", contradictStep)
}

// Retire takes a learning out of use. Its text stays, until a sweep archives it.
func (w Writer) Retire(id string) (Outcome, error) { return w.lower(id, "retired", 1) }

func (w Writer) lower(id, action string, step float64) (Outcome, error) {
	return w.revise(id, func(e *edit, l record.Learning) (*amended, Outcome, error) {
		r, err := e.recordOf(l)
		if err != nil {
			return nil, Outcome{}, err
		}
		return r, outcomeOf(l, action, r.setConfidence(l.Confidence-step)), nil
	})
}

func (w Writer) revise(id string, apply func(*edit, record.Learning) (*amended, Outcome, error)) (Outcome, error) {
	if !w.hasAny(record.LearningsFile) {
		return Outcome{}, record.UnknownID(id)
	}
	return w.change(func(e *edit) (Outcome, error) {
		l, err := e.find(id)
		if err != nil {
			return Outcome{}, err
		}
		r, outcome, err := apply(e, l)
		if err != nil {
			return Outcome{}, err
		}
		e.noteHidden(outcome)
		return outcome, e.save(r)
	})
}

func (e *edit) confirm(l record.Learning, revision Revision) (*amended, Outcome, error) {
	r, err := e.recordOf(l)
	if err != nil {
		return nil, Outcome{}, err
	}
	anchors, files, err := e.placesAfter(l, revision)
	if err != nil {
		return nil, Outcome{}, err
	}
	if revision.Insight != "" {
		r.set("insight", revision.Insight)
	}
	if revision.Evidence != "" {
		r.set("evidence", revision.Evidence)
	}
	outcome := outcomeOf(l, "confirmed", r.setConfidence(max(l.Confidence+confirmStep, revision.atLeast)))
	outcome.Anchors = anchors
	r.drop(supersededBy)
	r.setPlaces(anchors, files, e.env.Now.Add(days(e.env.Config().ExpiryDays)))
	r.setTime("last_reinforced", e.env.Now)
	return r, outcome, nil
}

func outcomeOf(l record.Learning, action string, confidence float64) Outcome {
	return Outcome{ID: l.ID, Action: action, Subject: secret.Mask(l.Subject), Confidence: confidence}
}

func (e *edit) noteHidden(outcome Outcome) {
	if outcome.Confidence <= record.Floor && outcome.Action != "retired" {
		e.note("at confidence %v it is not shown; that takes more than %v", outcome.Confidence, record.Floor)
	}
}

func days(n int) time.Duration { return time.Duration(n) * 24 * time.Hour }
