package claimscmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims"
)

type rowJSON struct {
	ClaimID       string             `json:"claimId"`
	PropositionID string             `json:"propositionId"`
	DocumentPath  string             `json:"documentPath"`
	CodePath      *string            `json:"codePath"`
	Status        string             `json:"status"`
	Severity      claims.Severity    `json:"severity"`
	Gates         bool               `json:"gates"`
	Recommended   *string            `json:"recommended"`
	Enforcement   claims.Enforcement `json:"enforcement"`
	Text          string             `json:"text"`
}

func (c *app) listCommand() *cobra.Command {
	var (
		state   string
		idsOnly bool
	)
	cmd := c.verb(&cobra.Command{
		Use:   "list",
		Short: "List claims, one to a row",
		Example: `  session-orchestrator claims list
  session-orchestrator claims list --state orphaned --ids-only`,
	}, func(cmd *cobra.Command, _ []string) error {
		wanted, err := filterFor(state)
		if err != nil {
			return err
		}
		opened, err := claims.Open(c.place)
		if err != nil {
			return err
		}
		verdicts := slices.DeleteFunc(opened.Check(c.Env.Now).Verdicts, func(v *claims.Verdict) bool { return !wanted(v) })
		if idsOnly {
			return c.printIDs(verdicts)
		}
		return c.answer(struct {
			envelope
			State  string    `json:"state"`
			Count  int       `json:"count"`
			Claims []rowJSON `json:"claims"`
		}{envelopeOf(cmd), state, len(verdicts), rowsOf(verdicts)}, func() string { return c.view(gateFlags{}).list(verdicts) })
	})
	cmd.Flags().StringVar(&state, "state", "all", "`WHICH` claims: all, gating, warning, clean, orphaned or suggested")
	cmd.Flags().BoolVar(&idsOnly, "ids-only", false, "print only their ids, one to a line")
	return cmd
}

func filterFor(state string) (func(*claims.Verdict) bool, error) {
	switch severity := claims.Severity(state); state {
	case "all":
		return func(*claims.Verdict) bool { return true }, nil
	case "gating", "warning", "clean":
		return func(v *claims.Verdict) bool { return v.Severity() == severity }, nil
	case "orphaned":
		return func(v *claims.Verdict) bool { return strings.HasSuffix(v.Status(), ":orphaned") }, nil
	case "suggested":
		return func(v *claims.Verdict) bool { return v.Enforcement == claims.Suggested }, nil
	}
	return nil, fmt.Errorf("--state is %q, but must be one of: all, gating, warning, clean, orphaned, suggested", state)
}

func (c *app) printIDs(verdicts []*claims.Verdict) error {
	ids := make([]string, len(verdicts))
	for i, v := range verdicts {
		ids[i] = term.Scrub(v.ID)
	}
	return c.Print(strings.Join(ids, "\n"))
}

func rowsOf(verdicts []*claims.Verdict) []rowJSON {
	rows := make([]rowJSON, len(verdicts))
	for i, v := range verdicts {
		rows[i] = rowJSON{
			ClaimID: v.ID, PropositionID: v.PropositionID, DocumentPath: v.Document.Path, Status: v.Status(),
			Severity: v.Severity(), Gates: v.Severity() == claims.Gating, Enforcement: v.Enforcement, Text: v.Sentence(),
		}
		if len(v.Code) > 0 {
			rows[i].CodePath = &v.Code[0].File
		}
		if remediation := remediationOf(v); remediation != nil {
			rows[i].Recommended = remediation.Recommended
		}
	}
	return rows
}

func (w view) list(verdicts []*claims.Verdict) string {
	if len(verdicts) == 0 {
		return "No claims."
	}
	const shortID = len("asrt_") + 6 // any command takes the start of an id
	rows := make([][]string, len(verdicts))
	for i, v := range slices.SortedStableFunc(slices.Values(verdicts), func(a, b *claims.Verdict) int {
		return cmp.Or(strings.Compare(a.Doc.File, b.Doc.File), a.Doc.Line-b.Doc.Line)
	}) {
		rows[i] = []string{term.Scrub(v.ID[:min(len(v.ID), shortID)]), w.status(v), term.Scrub(v.Doc.Where()), term.Scrub(v.Sentence())}
	}
	return w.Table([]string{"id", "status", "where", "sentence"}, rows)
}
