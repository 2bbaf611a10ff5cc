package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// What a Draft has when it does not say.
const (
	DefaultType       = "note"
	DefaultConfidence = 0.5
)

// Limits of a Draft.
const (
	maxName = 4 << 10 // a type or a subject
	maxText = 256 << 10
)

// Draft is memory.Draft, which describes the fields.
type Draft struct {
	Type, Subject     string
	Insight, Evidence string
	Confidence        float64
	Anchors           []string
	Supersedes        string
	Files             []string
}

// Add stores learnings under one lock. A draft with the type and subject of a known one confirms that, in the new words.
func (w Writer) Add(drafts ...Draft) (outcomes []Outcome, err error) {
	if config := w.env.Config(); !config.Persistence {
		return nil, &term.Problem{
			What: "this project keeps no memory: persistence is off in " + cmp.Or(config.File, "its instructions"),
			Next: "set persistence: true under ## Session Config",
		}
	}
	// Whatever can be refused without the ledger is, so that a mistake leaves no folder behind.
	drafts, revisions, secrets := slices.Clone(drafts), make([]Revision, len(drafts)), false
	for i := range drafts {
		d := &drafts[i]
		hadSecret, err := d.clean()
		if err != nil {
			return nil, err
		}
		secrets, revisions[i] = secrets || hadSecret, Revision{Insight: d.Insight, Evidence: d.Evidence, DropGone: true}
		if revisions[i].anchors, err = w.anchor(d.Anchors); err != nil {
			return nil, err
		}
		if revisions[i].files, err = w.paths(d.Files); err != nil {
			return nil, err
		}
	}
	notes, err := w.edit(record.Target(w.project, record.LearningsFile), func(e *edit) error {
		if secrets {
			e.note("a secret in the text was stored as %s", secret.Placeholder)
		}
		for i, d := range drafts {
			if i > 0 {
				e.learnings, _ = record.ReadLearnings(w.project) // what cannot be read was noted
			}
			outcome, err := e.add(d, revisions[i])
			if err != nil {
				return err
			}
			outcomes = append(outcomes, outcome)
		}
		return nil
	})
	if len(outcomes) > 0 {
		outcomes[0].Notes = notes
	}
	return outcomes, err
}

func (d *Draft) clean() (hadSecret bool, err error) {
	d.Type = cmp.Or(strings.TrimSpace(d.Type), DefaultType)
	for _, field := range []struct {
		name  string
		text  *string
		limit int
	}{{"type", &d.Type, maxName}, {"subject", &d.Subject, maxName}, {"insight", &d.Insight, maxText}, {"evidence", &d.Evidence, maxText}} {
		text := strings.ToValidUTF8(strings.TrimSpace(*field.text), "\uFFFD")
		if len(text) > field.limit {
			return false, tooLong("the "+field.name, len(text), field.limit)
		}
		if text == "" && field.text != &d.Evidence {
			return false, &term.Problem{What: "the " + field.name + " is missing", Next: `give both: --subject "a few words" --insight "what to know, and why"`}
		}
		*field.text = secret.Mask(text)
		hadSecret = hadSecret || *field.text != text
	}
	if c := d.Confidence; !(c >= 0 && c <= 1) {
		return false, &term.Problem{What: fmt.Sprintf("the confidence is %v, but must be from 0 to 1", c), Next: "give one such as: --confidence 0.8"}
	}
	return hadSecret, nil
}

func (e *edit) add(d Draft, revision Revision) (outcome Outcome, err error) {
	var retired record.Learning
	if d.Supersedes != "" {
		if retired, err = e.find(d.Supersedes); err != nil {
			return Outcome{}, err
		}
	}
	confidence := cmp.Or(d.Confidence, DefaultConfidence)
	var added *amended
	if known, ok := e.known(d, retired.ID); !ok {
		added, outcome = e.create(d, revision, confidence)
	} else {
		// New words start at least where a new learning would, or old doubts would keep them hidden.
		if d.Confidence != 0 || known.Confidence+confirmStep <= record.Floor {
			revision.atLeast = confidence
		}
		if added, outcome, err = e.confirm(known, revision); err != nil {
			return Outcome{}, err
		}
	}
	e.noteHidden(outcome)
	if retired.ID == "" {
		return outcome, e.save(added)
	}
	old, err := e.recordOf(retired)
	if err != nil {
		return Outcome{}, err
	}
	added.set("supersedes", retired.ID)
	old.setConfidence(0)
	old.set(supersededBy, added.id)
	return outcome, e.save(old, added)
}

// known returns the learning that a draft says again. One that was retired is not brought back.
func (e *edit) known(d Draft, except string) (best record.Learning, ok bool) {
	for _, l := range e.learnings {
		if l.Confidence > best.Confidence && l.ID != except && d.repeats(l) {
			best, ok = l, true
		}
	}
	return best, ok
}

func (d *Draft) repeats(l record.Learning) bool {
	known := identityOf(l)
	return known.kind == d.Type && secret.Mask(known.subject) == d.Subject
}

func (e *edit) create(d Draft, revision Revision, confidence float64) (*amended, Outcome) {
	r := newRecord(uuid.NewString())
	r.set("schema_version", 1)
	r.set("type", d.Type)
	r.set("subject", d.Subject)
	r.set("insight", d.Insight)
	r.set("evidence", d.Evidence)
	confidence = r.setConfidence(confidence)
	r.set("source_session", e.sessionID())
	r.setTime("created_at", e.env.Now)
	r.setPlaces(revision.anchors, revision.files, e.env.Now.Add(days(lifetime(d.Type))))
	return r, Outcome{ID: r.id, Action: "added", Subject: d.Subject, Confidence: confidence, Anchors: revision.anchors}
}

// sessionID is what a host tells its model's shell.
func (w Writer) sessionID() string {
	get := w.env.Getenv
	for _, live := range all.Surrounding(get) {
		if live.SessionID != "" {
			return live.SessionID
		}
	}
	return "manual"
}

// lifetime is how many days the Node plugin gives a new learning of a type.
func lifetime(kind string) int {
	switch {
	case kind == "mode-selector-accuracy":
		return 30
	case slices.Contains([]string{"fragile-file", "effective-sizing", "recurring-issue", "fragile-pattern"}, kind):
		return 45
	case slices.Contains([]string{
		"workflow-pattern", "proven-pattern", "pattern", "anti-pattern", "gotcha", "autopilot-effectiveness",
		"autonomy-verdict", "convention", "architecture-pattern", "design-pattern",
	}, kind):
		return 90
	}
	return 60
}
