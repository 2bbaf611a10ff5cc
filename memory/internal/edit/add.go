package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// Options are memory.SaveOptions.
type Options struct{ DryRun, OnlyNew, SkipBad bool }

// identity is what makes two learnings the same one.
type identity struct {
	scope         record.Scope
	kind, subject string
}

func identityOf(scope record.Scope, l record.Learning) identity {
	return identity{scope, strings.TrimSpace(l.Type), secret.Mask(strings.TrimSpace(l.Subject))}
}

func scopes() []record.Scope { return []record.Scope{record.Project, record.Private, record.User} }

// Add stores learnings in one write.
func (w Writer) Add(drafts []Draft, options Options) (outcomes []Outcome, err error) {
	// Whatever can be refused without the ledger is, so that a mistake leaves no folder behind.
	batch, r := make([]checked, len(drafts)), reach{dry: options.DryRun}
	for i, d := range drafts {
		if batch[i] = w.check(d); batch[i].err == nil {
			r.add(batch[i].Scope)
		} else if !options.SkipBad {
			return nil, batch[i].err
		}
		if batch[i].err == nil && d.Supersedes != "" {
			old, err := w.peek(d.Supersedes, false)
			if err != nil {
				return nil, err
			}
			r.add(old.Scope)
		}
	}
	if config := w.env.Config(); r.journal && !config.Persistence {
		return nil, &term.Problem{
			What: "this project keeps no memory: persistence is off in " + cmp.Or(config.File, "its instructions"),
			Next: "set persistence: true under ## Session Config",
		}
	}
	w.findNames(batch)
	notes, err := w.edit(r, func(e *edit) error {
		a := adder{e, options.OnlyNew, map[identity]*index.Known{}, map[string]bool{}}
		for _, d := range batch {
			outcome, err := a.add(d)
			if err != nil {
				return err
			}
			outcome.Notes = append(d.notes, outcome.Notes...)
			outcomes = append(outcomes, outcome)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(outcomes) > 0 {
		outcomes[0].Notes = append(notes, outcomes[0].Notes...)
	}
	return outcomes, nil
}

// An adder also knows what the batch has saved so far.
type adder struct {
	*edit
	onlyNew bool
	saved   map[identity]*index.Known
	ids     map[string]bool
}

func (a adder) add(d checked) (outcome Outcome, err error) {
	if d.err != nil {
		return Outcome{Action: "refused", Subject: d.Subject, Notes: []string{d.err.Error()}}, nil //nolint:nilerr // the caller asked for the others all the same
	}
	if id := a.everSaved(d); id != "" {
		return Outcome{ID: id, Action: "known", Subject: d.Subject}, nil
	}
	retired := &index.Known{}
	if d.Supersedes != "" {
		if retired, err = a.view.Resolve(d.Supersedes, false); err != nil {
			return Outcome{}, err
		}
	}
	same := identity{d.Scope, d.Type, d.Subject}
	k := a.inUse(same, retired.ID)
	var r *revision
	if k == nil {
		k = &index.Known{ID: a.newID(d), Scope: d.Scope}
		r = a.create(k, d)
	} else if r, err = a.again(k, d); err != nil {
		return Outcome{}, err
	}
	a.saved[same], a.ids[k.ID] = k, true
	if retired.ID != "" && !retired.Archived {
		old := a.revise(retired, "retired")
		old.setConfidence(0)
		// A shared line does not name a private one.
		if k.Scope == retired.Scope {
			old.Set(record.SupersededBy, k.ID)
			r.Set("supersedes", retired.ID)
		}
		if _, err := old.save(); err != nil {
			return Outcome{}, err
		}
	}
	return r.save()
}

// again says a known learning once more: in the same words that confirms it, and other words replace its own.
func (a adder) again(k *index.Known, d checked) (*revision, error) {
	r := a.revise(k, "confirmed")
	if d.Pinned {
		r.pin(true)
	}
	if r.reword("", d.Insight, d.Evidence) {
		// New words start where a new learning would, rather than stay hidden by doubts of the old ones.
		if r.outcome.Action = "replaced"; d.Confidence != 0 || r.Confidence <= record.Floor {
			r.setConfidence(cmp.Or(d.Confidence, DefaultConfidence))
		}
	} else if raised := r.Confidence + confirmStep; raised <= record.Floor {
		r.setConfidence(cmp.Or(d.Confidence, DefaultConfidence))
	} else {
		r.setConfidence(max(raised, d.Confidence))
	}
	return r, r.renew(d.places, dropGone)
}

// inUse returns the learning that a draft says again. One that was retired is not brought back.
func (a adder) inUse(same identity, except string) (best *index.Known) {
	if k := a.saved[same]; k != nil {
		return k
	}
	for _, k := range a.withIdentity(same) {
		if k.ID != except && !k.Archived && k.Standing.Confidence > 0 && (best == nil || k.Standing.Confidence > best.Standing.Confidence) {
			best = k
		}
	}
	return best
}

func (e *edit) withIdentity(same identity) []*index.Known {
	return slices.DeleteFunc(e.view.WithSubject(same.subject), func(k *index.Known) bool {
		l, _ := k.With(e.view.Here(k))
		return identityOf(k.Scope, l) != same
	})
}

// everSaved returns the id under which a draft that must be new was saved before, in whatever scope and state.
func (a adder) everSaved(d checked) string {
	for _, scope := range scopes() {
		if !a.onlyNew {
			break
		}
		if id := idFrom(scope, d.Origin); d.Origin != "" && (a.ids[id] || a.view.Has(id, scope)) {
			return id
		}
		same := identity{scope, d.Type, d.Subject}
		if k := a.saved[same]; k != nil {
			return k.ID
		}
		if known := a.withIdentity(same); len(known) > 0 {
			return known[0].ID
		}
	}
	return ""
}

// idFrom is the same in every clone, so that two imports merge, and a tombstone stands for its origin.
func idFrom(scope record.Scope, origin string) string {
	return uuid.NewSHA1(uuid.Nil, []byte(string(scope)+"\n"+origin)).String()
}

func (a adder) newID(d checked) string {
	if id := idFrom(d.Scope, d.Origin); d.Origin != "" && !a.ids[id] && !a.view.Has(id, d.Scope) {
		return id
	}
	return uuid.NewString()
}

func (a adder) create(k *index.Known, d checked) *revision {
	r := &revision{Amended: record.Amend(k.ID, nil), edit: a.edit, known: k, outcome: Outcome{Action: "added"}}
	r.Set("schema_version", 1)
	r.Set("type", d.Type)
	r.Set("subject", d.Subject)
	r.Set("insight", d.Insight)
	r.Set("evidence", d.Evidence)
	r.setConfidence(cmp.Or(d.Confidence, DefaultConfidence))
	r.Set("source_session", cmp.Or(d.Session, a.sessionID()))
	r.SetTime("created_at", cmp.Or(d.Created, a.env.Now))
	if d.Origin != "" {
		r.Set("origin", d.Origin)
	}
	if d.Pinned {
		r.pin(true)
	}
	r.setPlaces(d.places, a.env.Now.Add(days(lifetime(d.Type))))
	return r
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
