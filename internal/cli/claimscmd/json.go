package claimscmd

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/banner"
)

type reportJSON struct {
	envelope
	Ref          string         `json:"ref"`
	Since        string         `json:"since,omitempty"`
	ChangedFiles []string       `json:"changedFiles,omitzero"`
	ExitCode     int            `json:"exitCode"`
	Summary      summaryJSON    `json:"summary"`
	Verdicts     []verdictJSON  `json:"verdicts"`
	Documents    []documentJSON `json:"documents"`
}

type statusJSON struct {
	envelope
	Doc       string           `json:"doc"`
	Found     bool             `json:"found"`
	Lifecycle claims.Lifecycle `json:"lifecycle,omitempty"`
	Current   bool             `json:"current"`
	ExitCode  int              `json:"exitCode"`
	Suspect   []suspectJSON    `json:"suspect"`
	Verdicts  []verdictJSON    `json:"verdicts"`
}

type summaryJSON struct {
	Total    int                     `json:"total"`
	Gating   int                     `json:"gating"`
	Warning  int                     `json:"warning"`
	Clean    int                     `json:"clean"`
	Doc      map[claims.State]int    `json:"doc"`
	Code     map[claims.State]int    `json:"code"`
	Behavior map[claims.Behavior]int `json:"behavior"`
	Expired  int                     `json:"expired"`
}

type verdictJSON struct {
	AssertionID   string           `json:"assertionId"`
	PropositionID string           `json:"propositionId"`
	DocumentID    string           `json:"documentId"`
	Doc           claims.State     `json:"doc"`
	Code          claims.State     `json:"code"`
	Behavior      claims.Behavior  `json:"behavior,omitempty"`
	Expired       bool             `json:"expired"`
	Gates         bool             `json:"gates"`
	Suppressed    bool             `json:"suppressed,omitempty"`
	Remediation   *remediationJSON `json:"remediation"`
	Notes         []string         `json:"notes"`
	Evidence      *evidenceJSON    `json:"evidence,omitempty"`
	Fingerprint   string           `json:"fingerprint,omitempty"`
}

type remediationJSON struct {
	// Recommended is null where only the author can know whether the code or the sentence is right.
	Recommended *string      `json:"recommended"`
	Actions     []actionJSON `json:"actions"`
}

type actionJSON struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Command string `json:"command,omitempty"`
}

type evidenceJSON struct {
	Doc             spanJSON     `json:"doc"`
	Code            []spanJSON   `json:"code"`
	ChangedEvidence []changeJSON `json:"changedEvidence"`
}

type spanJSON struct {
	File     string       `json:"file"`
	Line     int          `json:"line,omitempty"`
	State    claims.State `json:"state"`
	Recorded string       `json:"recorded"`
	Now      string       `json:"now"`
}

type changeJSON struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
}

type documentJSON struct {
	ID                string           `json:"id"`
	Path              string           `json:"path"`
	Lifecycle         claims.Lifecycle `json:"lifecycle"`
	Suspect           []suspectJSON    `json:"suspect"`
	BannerAction      banner.Action    `json:"bannerAction,omitempty"`
	BannerSkipped     string           `json:"bannerSkipped,omitempty"`
	Tampered          bool             `json:"tampered,omitempty"`
	FrontmatterStatus string           `json:"frontmatterStatus,omitempty"`
}

type suspectJSON struct {
	PropositionID string `json:"propositionId"`
	Status        string `json:"status"`
}

// reportJSON fills value in from a report.
func (c *app) reportJSON(cmd *cobra.Command, gate gateFlags, report *claims.Report, value reportJSON) reportJSON {
	value.envelope, value.ExitCode = envelopeOf(cmd), gate.failOn.ExitStatus(report)
	if !c.wantsJSON() {
		return value
	}
	value.Ref, value.Summary, value.Verdicts = c.place.Head(cmd.Context()), summarize(report, gate.failOn), c.verdictsJSON(report)
	value.Documents = make([]documentJSON, len(report.Documents))
	for i, d := range report.Documents {
		value.Documents[i] = documentJSON{
			ID: d.ID, Path: d.Path, Lifecycle: d.Lifecycle, Suspect: suspectsJSON(d),
			BannerAction: d.Action, Tampered: d.Tampered, FrontmatterStatus: d.Status,
		}
		if d.Skipped != nil {
			value.Documents[i].BannerSkipped = d.Skipped.Error()
		}
	}
	return value
}

func (c *app) statusJSON(cmd *cobra.Command, gate gateFlags, doc string, report *claims.Report) statusJSON {
	value := statusJSON{
		envelope: envelopeOf(cmd), Doc: doc, Current: true, ExitCode: gate.failOn.ExitStatus(report),
		Suspect: []suspectJSON{}, Verdicts: c.verdictsJSON(report),
	}
	for _, d := range report.Documents {
		value.Found, value.Lifecycle, value.Current = true, cmp.Or(value.Lifecycle, d.Lifecycle), value.Current && d.Current()
		value.Suspect = append(value.Suspect, suspectsJSON(d)...)
	}
	return value
}

func suspectsJSON(d *claims.DocumentReport) []suspectJSON {
	suspects := []suspectJSON{}
	for _, v := range d.Suspects() {
		suspects = append(suspects, suspectJSON{v.PropositionID, v.Suspicion()})
	}
	return suspects
}

func summarize(report *claims.Report, failOn claims.FailOn) summaryJSON {
	summary := summaryJSON{
		Total: len(report.Verdicts), Doc: map[claims.State]int{}, Code: map[claims.State]int{},
		Behavior: map[claims.Behavior]int{claims.Unverified: 0, claims.AtRisk: 0, claims.Supported: 0, claims.Refuted: 0},
	}
	for _, state := range claims.States() {
		summary.Doc[state], summary.Code[state] = 0, 0
	}
	severities := map[claims.Severity]int{}
	for _, v := range report.Verdicts {
		severities[failOn.Severity(v)]++
		summary.Doc[v.Doc.State]++
		summary.Code[v.CodeState()]++
		if v.Behavior != "" {
			summary.Behavior[v.Behavior]++
		}
		if v.Expired {
			summary.Expired++
		}
	}
	summary.Gating, summary.Warning, summary.Clean = severities[claims.Gating], severities[claims.Warning], severities[claims.Clean]
	return summary
}

func (c *app) verdictsJSON(report *claims.Report) []verdictJSON {
	verdicts := make([]verdictJSON, len(report.Verdicts))
	for i, v := range report.Verdicts {
		verdicts[i] = verdictJSON{
			AssertionID: v.ID, PropositionID: v.PropositionID, DocumentID: v.DocumentID,
			Doc: v.Doc.State, Code: v.CodeState(), Behavior: v.Behavior, Expired: v.Expired, Suppressed: v.Muted,
			Gates: v.Severity() == claims.Gating, Remediation: remediationOf(v), Notes: v.Notes(),
		}
		if c.explain {
			verdicts[i].Evidence = evidenceOf(v)
		}
		if c.explain && v.Proposition != nil {
			verdicts[i].Fingerprint = v.Proposition.Fingerprint
		}
	}
	return verdicts
}

func evidenceOf(v *claims.Verdict) *evidenceJSON {
	span := func(side claims.Side) spanJSON {
		return spanJSON{side.File, side.Line, side.State, side.Text(), side.Now}
	}
	evidence := &evidenceJSON{Doc: span(v.Doc), Code: []spanJSON{}, ChangedEvidence: []changeJSON{}}
	for _, side := range v.Code {
		evidence.Code = append(evidence.Code, span(side))
		if !side.State.Fresh() {
			evidence.ChangedEvidence = append(evidence.ChangedEvidence, changeJSON{side.File, "span"})
		}
	}
	for _, path := range v.ChangedEvidence {
		evidence.ChangedEvidence = append(evidence.ChangedEvidence, changeJSON{path, "file"})
	}
	return evidence
}

// remediationOf lists the ways to repair a claim, or is nil for one that needs none.
func remediationOf(v *claims.Verdict) *remediationJSON {
	if v.Enforcement == claims.Retired || v.Fault() == "" && v.Moved() == "" {
		return nil
	}
	id := self.ShellWord(v.ID)
	reanchor := actionJSON{"reanchor", "once the sentence is true, take both sides as they stand", claims.Command + " reanchor " + id}
	retire := actionJSON{"retire", "the claim no longer applies", claims.Command + " retire " + id}
	fixCode := actionJSON{ID: "fix-code", Title: "the sentence is right, so restore the code"}
	switch v.Fault() {
	case "":
		return &remediationJSON{&reanchor.ID, []actionJSON{reanchor}}
	case "code:orphaned", "doc:orphaned":
		reanchor.Title, reanchor.Command = "look for the span in other files", reanchor.Command+" --suggest"
	case "code:ambiguous", "doc:ambiguous":
		reanchor.Title = "add a longer span, which is there only once"
	case "expired":
		reanchor.Title, reanchor.Command = "re-verify it, and set a new expiry", reanchor.Command+" --ttl DATE"
	case "code:changed", "behavior:refuted":
		return &remediationJSON{nil, []actionJSON{reanchor, fixCode, retire}}
	}
	return &remediationJSON{nil, []actionJSON{reanchor, retire}}
}
