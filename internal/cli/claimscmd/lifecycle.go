package claimscmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
)

func (c *app) supersedeCommand() *cobra.Command {
	var succession claims.Succession
	cmd := c.verb(&cobra.Command{
		Use:   "supersede --new PATH --old PATH",
		Short: "Mark a document as replaced, or amended, by another",
		Example: `  session-orchestrator claims supersede --new design-2.md --old design.md
  session-orchestrator claims supersede --new errata.md --old design.md --type amends --propositions prop_290a0248f6e04db7`,
	}, func(cmd *cobra.Command, _ []string) error { return c.supersede(cmd, succession) })
	flags := cmd.Flags()
	flags.StringVar(&succession.New, "new", "", "the `PATH` of the document that now holds")
	flags.StringVar(&succession.Old, "old", "", "the `PATH` of the one that it replaces")
	flags.StringVar(&succession.Type, "type", "supersedes", "`HOW`: supersedes (all of it) or amends (some propositions)")
	flags.StringSliceVar(&succession.Propositions, "propositions", nil, "the `IDS` that are amended, with commas between")
	dryRunFlag(cmd)
	return cmd
}

func (c *app) supersede(cmd *cobra.Command, succession claims.Succession) error {
	if succession.New == "" || succession.Old == "" {
		return ui.UsageProblem(cmd, errors.New("both --new and --old are needed"))
	}
	if err := c.inTree(&succession.New, &succession.Old); err != nil {
		return err
	}
	value := struct {
		envelope
		New      *claims.Document `json:"newDoc"`
		Old      *claims.Document `json:"oldDoc"`
		Stranded []string         `json:"strandedClaims"`
	}{envelope: envelopeOf(cmd)}
	err := c.update(cmd, func(opened *claims.Store) (err error) {
		if value.New, value.Old, err = opened.Supersede(&succession); err == nil {
			value.Stranded = opened.LiveClaims(value.Old)
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.answerChange(cmd, value, term.Scrub(fmt.Sprintf("%s %s %s.", succession.New, succession.Type, succession.Old)))
}

func (c *app) retractCommand() *cobra.Command {
	var doc string
	cmd := c.verb(&cobra.Command{
		Use:     "retract --doc PATH",
		Short:   "Mark a document as withdrawn",
		Example: "  session-orchestrator claims retract --doc old-notes.md",
	}, func(cmd *cobra.Command, _ []string) error {
		if doc == "" {
			return ui.UsageProblem(cmd, errors.New("--doc is missing"))
		}
		if err := c.inTree(&doc); err != nil {
			return err
		}
		value := struct {
			envelope
			Document *claims.Document `json:"document"`
			Stranded []string         `json:"strandedClaims"`
		}{envelope: envelopeOf(cmd)}
		err := c.update(cmd, func(opened *claims.Store) (err error) {
			if value.Document, err = opened.Retract(doc); err == nil {
				value.Stranded = opened.LiveClaims(value.Document)
			}
			return err
		})
		if err != nil {
			return err
		}
		return c.answerChange(cmd, value, term.Scrub(doc)+" is retracted.")
	})
	cmd.Flags().StringVar(&doc, "doc", "", "the document's `PATH`")
	dryRunFlag(cmd)
	return cmd
}
