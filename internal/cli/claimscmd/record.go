package claimscmd

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims"
)

func targetFlags(cmd *cobra.Command, t *claims.Target) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&t.Doc, "doc", "", "the document's `PATH`")
	flags.StringVar(&t.DocQuote, "doc-quote", "", "the sentence, as `TEXT` from the document")
	flags.StringVar(&t.DocRange, "doc-range", "", "the sentence, as a `RANGE` of lines (L3:L5) or offsets (10:42)")
	flags.IntVar((*int)(&t.DocLine), "doc-line", 0, "the sentence, as line `N`")
	flags.StringVar(&t.CodeFile, "code-file", "", "the source file's `PATH`")
	flags.StringVar(&t.CodeQuote, "code-quote", "", "the code, as `TEXT` from that file")
	flags.StringVar(&t.CodeRange, "code-range", "", "the code, as a `RANGE` of lines or offsets")
	flags.IntVar((*int)(&t.CodeLine), "code-line", 0, "the code, as line `N`")
}

// recordFlags are the flags of record.
type recordFlags struct {
	claims.Request
	behavioral, notBehavioral bool
	verifiers                 []string
	fromFile                  string
}

func (c *app) recordCommand() *cobra.Command {
	var f recordFlags
	cmd := c.verb(&cobra.Command{
		Use:   "record",
		Short: "Tie a sentence to the code that backs it",
		Long: `Tie a sentence to the code that backs it. Only an enforced claim gates or stamps.

With --from-file, the claims come as a JSON array whose keys are these flags in camelCase.
All of them are recorded, or none. Other flags then give the defaults.`,
		Example: `  session-orchestrator claims record --enforce \
    --doc README.md --doc-quote "A request is sent at most 5 times." \
    --code-file retry.go --code-quote "maxAttempts = 5"
  session-orchestrator claims record --from-file claims.json`,
	}, func(cmd *cobra.Command, _ []string) error {
		requests, err := c.requests(f)
		if err != nil {
			return err
		}
		results, err := c.record(cmd, requests, f.fromFile)
		if err != nil {
			return err
		}
		return c.answerRecorded(cmd, results, f.fromFile != "")
	})
	targetFlags(cmd, &f.Target)
	flags := cmd.Flags()
	flags.BoolVar(&f.Coarse, "coarse", false, "point at --code-file as a whole, for navigation only")
	flags.StringVar(&f.Glob, "glob", "", "point at the files that match `GLOB`, for navigation only")
	flags.BoolVar(&f.Enforce, "enforce", false, "make the claim gate and stamp")
	flags.StringVar((*string)(&f.Trust), "trust", string(claims.Inferred), "`HOW` sure you are: verified (which enforces), inferred or assumed")
	flags.StringVar(&f.Owner, "owner", "unknown", "`WHO` answers for the claim")
	flags.StringVar(&f.Ref, "ref", "", "the `REVISION` at which it holds (default HEAD)")
	flags.StringVar(&f.TTL, "ttl", "", "the `TIME` from which it must be verified again, as 2027-01-31")
	flags.BoolVar(&f.Pristine, "pristine", false, "never write a banner into this document")
	flags.StringVar(&f.InlineID, "inline-id", "", "the `ID` of a \"hibi:claim id=ID\" marker beside the sentence")
	flags.BoolVar(&f.behavioral, "behavioral", false, "warn when anything in the code's file changes")
	flags.BoolVar(&f.notBehavioral, "no-behavioral", false, "watch only the span, whatever words the sentence has")
	flags.StringArrayVar(&f.verifiers, "verifier", nil, "a test of the claim as `KIND:REF`, such as \"command:go test ./retry\"; may be repeated")
	flags.StringVar(&f.fromFile, "from-file", "", "read many claims from `FILE`, or with - from stdin")
	return cmd
}

func (c *app) requests(f recordFlags) ([]claims.Request, error) {
	if f.behavioral && f.notBehavioral {
		return nil, errors.New("give --behavioral or --no-behavioral, not both")
	}
	if f.behavioral || f.notBehavioral {
		f.Behavioral = &f.behavioral
	}
	for _, text := range f.verifiers {
		verifier, err := claims.ParseVerifier(text)
		if err != nil {
			return nil, err
		}
		f.Verifiers = append(f.Verifiers, verifier)
	}
	if f.fromFile == "" {
		return []claims.Request{f.Request}, nil
	}
	name, raw, err := c.readBatch(f.fromFile)
	if err != nil {
		return nil, err
	}
	return claims.ParseBatch(name, raw, f.Request)
}

func (c *app) readBatch(file string) (name string, raw []byte, err error) {
	if file != "-" && file != "/dev/stdin" {
		raw, err = store.ReadFile(c.absolute(c.Dir, file), claims.MaxBatch)
		return file, raw, err
	}
	raw, err = io.ReadAll(io.LimitReader(c.In, claims.MaxBatch+1))
	if len(raw) > claims.MaxBatch {
		err = fmt.Errorf("stdin is %w: the limit is %d MiB", store.ErrTooLarge, claims.MaxBatch>>20)
	}
	return "stdin", raw, err
}

func (c *app) record(cmd *cobra.Command, requests []claims.Request, batch string) ([]claims.Recorded, error) {
	results := make([]claims.Recorded, len(requests))
	return results, claims.Update(c.place, func(opened *claims.Store) error {
		recorder := opened.Recorder(c.place.Head(cmd.Context()))
		for i, request := range requests {
			err := c.inTree(&request.Doc, &request.CodeFile)
			if err == nil {
				results[i], err = recorder.Record(request)
			}
			if err != nil && batch != "" {
				return fmt.Errorf("nothing was recorded: item %d: %w", i+1, err)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

type batchRowJSON struct {
	ID          string             `json:"id"`
	ClaimID     string             `json:"claimId"`
	Doc         string             `json:"doc"`
	Enforcement claims.Enforcement `json:"enforcement"`
	Existing    bool               `json:"existing"`
	Warnings    []string           `json:"warnings"`
}

func (c *app) answerRecorded(cmd *cobra.Command, results []claims.Recorded, batch bool) error {
	view := func() string { return c.view(gateFlags{}).recorded(results) }
	if !batch {
		return c.answer(struct {
			envelope
			claims.Recorded
		}{envelopeOf(cmd), results[0]}, view)
	}
	rows := make([]batchRowJSON, len(results))
	for i, r := range results {
		rows[i] = batchRowJSON{r.ClaimID, r.ClaimID, r.Document.Path, r.Claim.Enforcement, r.Existing, r.Warnings}
	}
	return c.answer(struct {
		envelope
		Batch   bool           `json:"batch"`
		Count   int            `json:"count"`
		Results []batchRowJSON `json:"results"`
	}{envelopeOf(cmd), true, len(rows), rows}, view)
}

func (w view) recorded(results []claims.Recorded) string {
	var lines []string
	advisory := false
	for _, r := range results {
		done := "Recorded"
		if r.Existing {
			done = "Kept"
		}
		lines = append(lines, term.Scrub(fmt.Sprintf("%s %s in %s (%s)", done, r.ClaimID, r.Document.Path, r.Claim.Enforcement)),
			w.wrapped("", "", r.Claim.Anchor.Doc.Text()))
		for _, warning := range r.Warnings {
			lines = append(lines, w.wrapped(term.Warn, "", warning))
		}
		advisory = advisory || r.Claim.Enforcement == claims.Suggested
	}
	if advisory {
		lines = append(lines, w.Paint(term.Faint, "A suggested claim never gates or stamps. Enforce one with:\n  "+claims.Command+" reanchor ID --enforce"))
	}
	return strings.Join(lines, "\n")
}
