package claims

import (
	"cmp"
	"slices"
)

// Verdict is what became of one claim.
type Verdict struct {
	*Claim
	Document *Document
	Doc      Side
	Code     []Side
	// Behavior is empty for a claim that is not about behaviour.
	Behavior Behavior
	Expired  bool
	// Muted is set for an at-risk claim whose changes were acknowledged.
	Muted bool
	// ChangedEvidence names the files under a behaviour that are not as they were.
	ChangedEvidence []string
	// Proposition is nil where the store lacks it.
	Proposition *Proposition
	remarks     []string
}

// Severity is what a verdict means for the exit status.
type Severity string

// The severities.
const (
	Gating  Severity = "gating"
	Warning Severity = "warning"
	Clean   Severity = "clean"
)

// statuses lists all that a banner's entry can say, the worst first.
func statuses() []string {
	return []string{
		"code:orphaned", "doc:orphaned", "code:ambiguous", "doc:ambiguous", "code:changed", "doc:changed",
		"behavior:refuted", "expired", "behavior:at-risk", string(Retracted), string(Superseded), string(Amended),
	}
}

func worstFirst(a, b string) int {
	return cmp.Compare(slices.Index(statuses(), a), slices.Index(statuses(), b))
}

// CodeState is the worst state on the code side.
func (v *Verdict) CodeState() State {
	state := Unchanged
	for _, side := range v.Code {
		state = worse(state, side.State)
	}
	return state
}

// Fault names the worst thing that is wrong with the claim, enforced or not. A move is no fault.
func (v *Verdict) Fault() string {
	code := v.CodeState()
	switch state := worse(code, v.Doc.State); {
	case !state.Fresh() && state == code:
		return "code:" + string(state)
	case !state.Fresh():
		return "doc:" + string(state)
	case v.Behavior == Refuted:
		return "behavior:refuted"
	case v.Expired:
		return "expired"
	case v.Behavior == AtRisk && !v.Muted:
		return "behavior:at-risk"
	}
	return ""
}

// Moved names the side that only moved, if one did.
func (v *Verdict) Moved() string {
	switch {
	case v.CodeState() == Moved:
		return "code:moved"
	case v.Doc.State == Moved:
		return "doc:moved"
	}
	return ""
}

// Status is one word for the claim, for a list.
func (v *Verdict) Status() string {
	if v.Enforcement == Retired {
		return string(Retired)
	}
	return cmp.Or(v.Fault(), v.Moved(), v.Document.mark(), string(Unchanged))
}

// Severity is Clean for all but an enforced claim.
func (v *Verdict) Severity() Severity {
	switch fault := v.Fault(); {
	case v.Enforcement != Enforced, fault == "":
		return Clean
	case fault == "behavior:at-risk":
		return Warning
	}
	return Gating
}

// Suspicion is the status with which the claim stands in its document's banner, or "".
func (v *Verdict) Suspicion() string {
	if v.Enforcement != Enforced {
		return ""
	}
	return cmp.Or(v.Fault(), v.Document.mark())
}

// Sentence returns the sentence as it now reads in its document, and otherwise as it was recorded.
func (v *Verdict) Sentence() string {
	text := v.Doc.Text()
	if clean(v.Doc.File) == clean(v.Document.Path) { // or a store could have a line of .env written into a README
		text = cmp.Or(v.Doc.Now, text)
	}
	if text == "" && v.Proposition != nil {
		text = v.Proposition.Text
	}
	return oneLine(text)
}

// Remarks says what showing the spans would not: an expiry, an unreadable file, a verifier's result.
func (v *Verdict) Remarks() []string {
	return v.notes(func(s Side) bool { return s.State != Changed && s.State != Moved })
}

// Notes says all that is known of the claim, each thing in a line.
func (v *Verdict) Notes() []string { return v.notes(func(Side) bool { return true }) }

func (v *Verdict) notes(wanted func(Side) bool) []string {
	notes := []string{}
	for _, side := range append([]Side{v.Doc}, v.Code...) {
		if note := side.note(); note != "" && wanted(side) {
			notes = append(notes, note)
		}
	}
	return append(notes, v.remarks...)
}

// mark returns the lifecycle where it is one that a reader must be told of.
func (d *Document) mark() string {
	if d.Lifecycle == Active || d.Lifecycle == Archived {
		return ""
	}
	return string(d.Lifecycle)
}
