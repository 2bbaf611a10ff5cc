package claimscmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims"
)

func dryRunFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("dry-run", false, "say what would be done, and write nothing")
}

// update changes the store, or under --dry-run only a copy in memory.
func (c *app) update(cmd *cobra.Command, change func(*claims.Store) error) error {
	if !envelopeOf(cmd).DryRun {
		return claims.Update(c.place, change)
	}
	opened, err := claims.Open(c.place)
	if err != nil {
		return err
	}
	return change(opened)
}

// answerChange is answer for a command that changes the store, after which banners may be out of date.
func (c *app) answerChange(cmd *cobra.Command, value any, lines ...string) error {
	next := "Bring the banners up to date with: " + claims.Command + " check --write"
	if envelopeOf(cmd).DryRun {
		next = "This was a dry run: nothing was written."
	}
	return c.answer(value, func() string { return strings.Join(append(lines, c.Screen.Paint(term.Faint, next)), "\n") })
}

func (c *app) reanchorCommand() *cobra.Command {
	var (
		repair  claims.Repair
		suggest bool
	)
	cmd := c.verb(&cobra.Command{
		Use:   "reanchor ID",
		Short: "Accept a claim's sentence and code as they now stand",
		Long: `Accept a claim's sentence and code as they now stand. Do this after you have made the sentence true.

A side that you do not name is found again by its text. Without --ref, verified trust drops
to inferred, unless only the sentence moved. The start of an id is enough.`,
		Example: `  session-orchestrator claims reanchor asrt_3ab6 --ref HEAD
  session-orchestrator claims reanchor asrt_3ab6 --code-file limits.go --code-line 9
  session-orchestrator claims reanchor asrt_3ab6 --suggest`,
	}, func(cmd *cobra.Command, args []string) error {
		if suggest {
			return c.suggest(cmd, args[0])
		}
		return c.reanchor(cmd, args[0], repair)
	}, "ID")
	targetFlags(cmd, &repair.Target)
	flags := cmd.Flags()
	flags.StringVar(&repair.Ref, "ref", "", "attest that you verified it at `REVISION`")
	flags.StringVar(&repair.TTL, "ttl", "", "a new `TIME` of expiry")
	flags.BoolVar(&repair.Enforce, "enforce", false, "make the claim gate and stamp from now on")
	flags.BoolVar(&suggest, "suggest", false, "only list where a lost span may now be")
	dryRunFlag(cmd)
	return cmd
}

func (c *app) reanchor(cmd *cobra.Command, id string, repair claims.Repair) error {
	if err := c.inTree(&repair.Doc, &repair.CodeFile); err != nil {
		return err
	}
	repair.Head = c.place.Head(cmd.Context())
	var repaired claims.Repaired
	err := c.update(cmd, func(opened *claims.Store) error {
		claim, err := opened.Claim(id)
		if err == nil {
			repaired, err = opened.Reanchor(claim, repair, c.Env.Now)
		}
		return err
	})
	if err != nil {
		return err
	}
	v, view := repaired.After, c.view(gateFlags{})
	view.explain = true
	lines := append([]string{"Re-anchored in " + term.Scrub(v.Doc.File)}, view.verdict(v)...)
	for _, warning := range repaired.Warnings {
		lines = append(lines, view.wrapped(term.Warn, "", warning))
	}
	return c.answerChange(cmd, struct {
		envelope
		ClaimID     string              `json:"claimId"`
		Doc         claims.State        `json:"doc"`
		Code        claims.State        `json:"code"`
		Downgraded  bool                `json:"trustDowngraded"`
		Claim       *claims.Claim       `json:"assertion"`
		Proposition *claims.Proposition `json:"proposition"`
		Warnings    []string            `json:"warnings"`
	}{envelopeOf(cmd), v.ID, v.Doc.State, v.CodeState(), repaired.Downgraded, v.Claim, v.Proposition, repaired.Warnings}, lines...)
}

func (c *app) suggest(cmd *cobra.Command, id string) error {
	opened, err := claims.Open(c.place)
	if err != nil {
		return err
	}
	claim, err := opened.Claim(id)
	if err != nil {
		return err
	}
	candidates := opened.Suggest(claim, c.Env.Now)
	return c.answer(struct {
		envelope
		ClaimID    string             `json:"claimId"`
		Candidates []claims.Candidate `json:"candidates"`
	}{envelopeOf(cmd), claim.ID, candidates}, func() string { return c.view(gateFlags{}).candidates(candidates) })
}

func (w view) candidates(candidates []claims.Candidate) string {
	if len(candidates) == 0 {
		return "No other place was found. Name the span yourself, or retire the claim."
	}
	var lines []string
	for _, found := range candidates {
		likeness := "similar"
		if found.Same {
			likeness = "the same"
		}
		lines = append(lines, fmt.Sprintf("%s %s  %s", w.Paint(term.Accent, term.Scrub(found.File)), found.Range, likeness),
			w.wrapped("", "", found.Text), "    "+w.Paint(term.Faint, term.Scrub(found.Command)))
	}
	return strings.Join(lines, "\n")
}

func (c *app) retireCommand() *cobra.Command {
	cmd := c.verb(&cobra.Command{
		Use:     "retire ID",
		Short:   "Take a claim out of force, and keep its record",
		Example: "  session-orchestrator claims retire asrt_3ab6",
	}, func(cmd *cobra.Command, args []string) error {
		var (
			claim   *claims.Claim
			already bool
		)
		err := c.update(cmd, func(opened *claims.Store) (err error) {
			if claim, err = opened.Claim(args[0]); err == nil {
				already = opened.Retire(claim)
			}
			return err
		})
		if err != nil {
			return err
		}
		return c.answerChange(cmd, struct {
			envelope
			ClaimID string        `json:"claimId"`
			Already bool          `json:"alreadyRetired"`
			Claim   *claims.Claim `json:"assertion"`
		}{envelopeOf(cmd), claim.ID, already, claim}, term.Scrub(claim.ID)+" is retired.")
	}, "ID")
	dryRunFlag(cmd)
	return cmd
}
