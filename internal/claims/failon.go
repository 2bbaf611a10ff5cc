package claims

import "slices"

// FailOn chooses what makes a check fail.
type FailOn string

// The choices.
const (
	FailOnGating FailOn = "gating"
	FailOnWarn   FailOn = "warn"
	FailOnTamper FailOn = "tamper"
	FailNever    FailOn = "never"
)

// Settle makes f one of the choices, or says that it is none.
func (f *FailOn) Settle() error {
	return choose("--fail-on", f, FailOnGating, FailOnWarn, FailOnTamper, FailNever)
}

// Severity is a verdict's own, except that under FailOnWarn a move is a warning.
func (f FailOn) Severity(v *Verdict) Severity {
	severity := v.Severity()
	if severity == Clean && f == FailOnWarn && v.Enforcement == Enforced && v.Moved() != "" {
		return Warning
	}
	return severity
}

// ExitStatus is 2 for a report that fails, 3 for one that only warns, and otherwise 0.
func (f FailOn) ExitStatus(r *Report) int {
	has := func(severity Severity) bool {
		return slices.ContainsFunc(r.Verdicts, func(v *Verdict) bool { return f.Severity(v) == severity })
	}
	tampered := slices.ContainsFunc(r.Documents, func(d *DocumentReport) bool { return d.Tampered })
	switch {
	case f == FailNever:
		return 0
	case has(Gating), f == FailOnWarn && has(Warning), f == FailOnTamper && tampered:
		return 2
	case has(Warning):
		return 3
	}
	return 0
}
