package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/banner"
)

type claimsReportJSON struct {
	claimsEnvelope
	Ref          string               `json:"ref"`
	Since        string               `json:"since,omitempty"`
	ChangedFiles []string             `json:"changedFiles,omitzero"`
	ExitCode     int                  `json:"exitCode"`
	Summary      claimsSummaryJSON    `json:"summary"`
	Verdicts     []claimsVerdictJSON  `json:"verdicts"`
	Documents    []claimsDocumentJSON `json:"documents"`
}

type claimsStatusJSON struct {
	claimsEnvelope
	Doc       string              `json:"doc"`
	Found     bool                `json:"found"`
	Lifecycle claims.Lifecycle    `json:"lifecycle,omitempty"`
	Current   bool                `json:"current"`
	ExitCode  int                 `json:"exitCode"`
	Suspect   []claimsSuspectJSON `json:"suspect"`
	Verdicts  []claimsVerdictJSON `json:"verdicts"`
}

type claimsSummaryJSON struct {
	Total    int                     `json:"total"`
	Gating   int                     `json:"gating"`
	Warning  int                     `json:"warning"`
	Clean    int                     `json:"clean"`
	Doc      map[claims.State]int    `json:"doc"`
	Code     map[claims.State]int    `json:"code"`
	Behavior map[claims.Behavior]int `json:"behavior"`
	Expired  int                     `json:"expired"`
}

type claimsVerdictJSON struct {
	AssertionID   string                 `json:"assertionId"`
	PropositionID string                 `json:"propositionId"`
	DocumentID    string                 `json:"documentId"`
	Doc           claims.State           `json:"doc"`
	Code          claims.State           `json:"code"`
	Behavior      claims.Behavior        `json:"behavior,omitempty"`
	Expired       bool                   `json:"expired"`
	Gates         bool                   `json:"gates"`
	Suppressed    bool                   `json:"suppressed,omitempty"`
	Remediation   *claimsRemediationJSON `json:"remediation"`
	Notes         []string               `json:"notes"`
	Evidence      *claimsEvidenceJSON    `json:"evidence,omitempty"`
	Fingerprint   string                 `json:"fingerprint,omitempty"`
}

type claimsRemediationJSON struct {
	// Recommended is null where only the author can know whether the code or the sentence is right.
	Recommended *string            `json:"recommended"`
	Actions     []claimsActionJSON `json:"actions"`
}

type claimsActionJSON struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Command string `json:"command,omitempty"`
}

type claimsEvidenceJSON struct {
	Doc             claimsSpanJSON     `json:"doc"`
	Code            []claimsSpanJSON   `json:"code"`
	ChangedEvidence []claimsChangeJSON `json:"changedEvidence"`
}

type claimsSpanJSON struct {
	File     string       `json:"file"`
	Line     int          `json:"line,omitempty"`
	State    claims.State `json:"state"`
	Recorded string       `json:"recorded"`
	Now      string       `json:"now"`
}

type claimsChangeJSON struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
}

type claimsDocumentJSON struct {
	ID                string              `json:"id"`
	Path              string              `json:"path"`
	Lifecycle         claims.Lifecycle    `json:"lifecycle"`
	Suspect           []claimsSuspectJSON `json:"suspect"`
	BannerAction      banner.Action       `json:"bannerAction,omitempty"`
	BannerSkipped     string              `json:"bannerSkipped,omitempty"`
	Tampered          bool                `json:"tampered,omitempty"`
	FrontmatterStatus string              `json:"frontmatterStatus,omitempty"`
}

type claimsSuspectJSON struct {
	PropositionID string `json:"propositionId"`
	Status        string `json:"status"`
}

// reportJSON fills value in from a report.
func (c *claimsApp) reportJSON(cmd *cobra.Command, gate claimsGate, report *claims.Report, value claimsReportJSON) claimsReportJSON {
	value.claimsEnvelope, value.ExitCode = claimsAnswer(cmd), gate.failOn.ExitStatus(report)
	if !c.wantsJSON() {
		return value
	}
	value.Ref, value.Summary, value.Verdicts = c.place.Head(cmd.Context()), summarizeClaims(report, gate.failOn), c.verdictsJSON(report)
	value.Documents = make([]claimsDocumentJSON, len(report.Documents))
	for i, d := range report.Documents {
		value.Documents[i] = claimsDocumentJSON{
			ID: d.ID, Path: d.Path, Lifecycle: d.Lifecycle, Suspect: suspectsJSON(d),
			BannerAction: d.Action, Tampered: d.Tampered, FrontmatterStatus: d.Status,
		}
		if d.Skipped != nil {
			value.Documents[i].BannerSkipped = d.Skipped.Error()
		}
	}
	return value
}

func (c *claimsApp) statusJSON(cmd *cobra.Command, gate claimsGate, doc string, report *claims.Report) claimsStatusJSON {
	value := claimsStatusJSON{
		claimsEnvelope: claimsAnswer(cmd), Doc: doc, Current: true, ExitCode: gate.failOn.ExitStatus(report),
		Suspect: []claimsSuspectJSON{}, Verdicts: c.verdictsJSON(report),
	}
	for _, d := range report.Documents {
		value.Found, value.Lifecycle, value.Current = true, cmp.Or(value.Lifecycle, d.Lifecycle), value.Current && d.Current()
		value.Suspect = append(value.Suspect, suspectsJSON(d)...)
	}
	return value
}

func suspectsJSON(d *claims.DocumentReport) []claimsSuspectJSON {
	suspects := []claimsSuspectJSON{}
	for _, v := range d.Suspects() {
		suspects = append(suspects, claimsSuspectJSON{v.PropositionID, v.Suspicion()})
	}
	return suspects
}

func summarizeClaims(report *claims.Report, failOn claims.FailOn) claimsSummaryJSON {
	summary := claimsSummaryJSON{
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

func (c *claimsApp) verdictsJSON(report *claims.Report) []claimsVerdictJSON {
	verdicts := make([]claimsVerdictJSON, len(report.Verdicts))
	for i, v := range report.Verdicts {
		verdicts[i] = claimsVerdictJSON{
			AssertionID: v.ID, PropositionID: v.PropositionID, DocumentID: v.DocumentID,
			Doc: v.Doc.State, Code: v.CodeState(), Behavior: v.Behavior, Expired: v.Expired, Suppressed: v.Muted,
			Gates: v.Severity() == claims.Gating, Remediation: remediationOf(v), Notes: v.Notes(),
		}
		if c.explain {
			verdicts[i].Evidence = evidenceJSON(v)
		}
		if c.explain && v.Proposition != nil {
			verdicts[i].Fingerprint = v.Proposition.Fingerprint
		}
	}
	return verdicts
}

func evidenceJSON(v *claims.Verdict) *claimsEvidenceJSON {
	span := func(side claims.Side) claimsSpanJSON {
		return claimsSpanJSON{side.File, side.Line, side.State, side.Text(), side.Now}
	}
	evidence := &claimsEvidenceJSON{Doc: span(v.Doc), Code: []claimsSpanJSON{}, ChangedEvidence: []claimsChangeJSON{}}
	for _, side := range v.Code {
		evidence.Code = append(evidence.Code, span(side))
		if !side.State.Fresh() {
			evidence.ChangedEvidence = append(evidence.ChangedEvidence, claimsChangeJSON{side.File, "span"})
		}
	}
	for _, path := range v.ChangedEvidence {
		evidence.ChangedEvidence = append(evidence.ChangedEvidence, claimsChangeJSON{path, "file"})
	}
	return evidence
}

// remediationOf lists the ways to repair a claim, or is nil for one that needs none.
func remediationOf(v *claims.Verdict) *claimsRemediationJSON {
	if v.Enforcement == claims.Retired || v.Fault() == "" && v.Moved() == "" {
		return nil
	}
	id := self.ShellWord(v.ID)
	reanchor := claimsActionJSON{"reanchor", "once the sentence is true, take both sides as they stand", claims.Command + " reanchor " + id}
	retire := claimsActionJSON{"retire", "the claim no longer applies", claims.Command + " retire " + id}
	fixCode := claimsActionJSON{ID: "fix-code", Title: "the sentence is right, so restore the code"}
	switch v.Fault() {
	case "":
		return &claimsRemediationJSON{&reanchor.ID, []claimsActionJSON{reanchor}}
	case "code:orphaned", "doc:orphaned":
		reanchor.Title, reanchor.Command = "look for the span in other files", reanchor.Command+" --suggest"
	case "code:ambiguous", "doc:ambiguous":
		reanchor.Title = "add a longer span, which is there only once"
	case "expired":
		reanchor.Title, reanchor.Command = "re-verify it, and set a new expiry", reanchor.Command+" --ttl DATE"
	case "code:changed", "behavior:refuted":
		return &claimsRemediationJSON{nil, []claimsActionJSON{reanchor, fixCode, retire}}
	}
	return &claimsRemediationJSON{nil, []claimsActionJSON{reanchor, retire}}
}
