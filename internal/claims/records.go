// Package claims ties the sentences of documents to the code that backs them, and tells
// which of them can no longer be trusted. It keeps to Hibi's store, model v2.
//
// Verdicts are worked out from the working tree each time, and never stored there.
package claims

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/glob"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/selector"
)

// ModelVersion is the only version of the store that is read and written.
const ModelVersion = "v2"

// Config is config.json.
type Config struct {
	Version string `json:"version"`
	// Nonce tells this repository's banners from quoted ones.
	Nonce            string   `json:"nonce"`
	InstructionFiles []string `json:"instructionFiles,omitempty"`
	Pristine         []string `json:"pristine,omitempty"`
}

// Lifecycle is what its author has said of a whole document.
type Lifecycle string

// The lifecycles.
const (
	Active     Lifecycle = "active"
	Amended    Lifecycle = "amended"
	Superseded Lifecycle = "superseded"
	Archived   Lifecycle = "archived"
	Retracted  Lifecycle = "retracted"
)

// Document is a file that makes claims.
type Document struct {
	ID                string    `json:"id"`
	Path              string    `json:"path"`
	Lifecycle         Lifecycle `json:"lifecycle"`
	Edges             []Edge    `json:"edges"`
	FrontmatterStatus string    `json:"frontmatterStatus,omitempty"`
	// Pristine documents are checked, and never written.
	Pristine bool `json:"pristine"`
}

// Edge links a document to one that it replaces, or that replaces it.
type Edge struct {
	Type         string   `json:"type"`
	Target       string   `json:"target,omitempty"`
	Source       string   `json:"source,omitempty"`
	Propositions []string `json:"propositions,omitempty"`
	Derived      bool     `json:"derived"`
}

// Trust is how sure the author of a claim was.
type Trust string

// The degrees of trust.
const (
	Verified Trust = "verified"
	Inferred Trust = "inferred"
	Assumed  Trust = "assumed"
)

// Proposition is a sentence. Documents that say the same share one.
type Proposition struct {
	ID          string `json:"id"`
	Text        string `json:"textCache"`
	Trust       Trust  `json:"authoredTrust"`
	Fingerprint string `json:"fingerprint"`
}

// Enforcement says whether a claim counts. Only an enforced one gates or stamps.
type Enforcement string

// The enforcements.
const (
	Suggested Enforcement = "suggested"
	Enforced  Enforcement = "enforced"
	Retired   Enforcement = "retired"
)

// Claim ties a sentence in one document to code. Hibi calls it an assertion.
type Claim struct {
	ID            string      `json:"id"`
	PropositionID string      `json:"propositionId"`
	DocumentID    string      `json:"documentId"`
	Owner         string      `json:"owner"`
	Ref           string      `json:"ref"`
	Anchor        Anchor      `json:"anchor"`
	Enforcement   Enforcement `json:"enforcement"`
	Behavioral    *bool       `json:"behavioral,omitempty"`
	Verifiers     []Verifier  `json:"verifiers"`
	Scope         *Scope      `json:"behaviorScope,omitempty"`
	// Baseline has the hash of each file that the behaviour rests on.
	Baseline   map[string]string `json:"evidenceBaseline,omitempty"`
	Suppressed *Suppression      `json:"suppressed,omitempty"`
	TTL        string            `json:"ttl,omitempty"`
	// Attrs is for any tool's extras. A rewrite leaves those of others as they are.
	Attrs attrs `json:"attrs"`
}

// attrs may be written as null.
type attrs struct{ store.Object }

func (a *attrs) UnmarshalJSON(text []byte) error {
	if string(text) == "null" || string(text) == "{}" {
		return nil
	}
	return a.Object.UnmarshalJSON(text)
}

// Anchor is both sides of a claim.
type Anchor struct {
	Doc  selector.Bundle   `json:"doc"`
	Code []selector.Bundle `json:"code"`
}

// Verifier is a way to test a claim. Only the kind "command" is ever run.
type Verifier struct {
	Kind   string `json:"kind"`
	Ref    string `json:"ref"`
	Proves string `json:"proves,omitempty"`
}

// Scope adjusts which files a behaviour rests on.
type Scope struct {
	Include []string `json:"include"`
	Exclude []string `json:"exclude"`
	Depth   *int     `json:"depth,omitempty"`
}

// Suppression mutes an at-risk claim while these files keep these hashes.
type Suppression struct {
	Paths  map[string]string `json:"paths"`
	Reason string            `json:"reason"`
}

// record is one file of the store.
type record interface {
	key() string
	// settle fills in what may be left out, and refuses what cannot be right.
	settle() error
}

func (d *Document) key() string    { return d.ID }
func (p *Proposition) key() string { return p.ID }
func (c *Claim) key() string       { return c.ID }

func (d *Document) settle() error {
	if d.Edges == nil {
		d.Edges = []Edge{}
	}
	if d.Path == "" {
		return errors.New(`"path" is missing`)
	}
	return choose("lifecycle", &d.Lifecycle, Active, Amended, Superseded, Archived, Retracted)
}

func (p *Proposition) settle() error {
	return choose("authoredTrust", &p.Trust, Inferred, Verified, Assumed)
}

func (c *Claim) settle() error {
	if c.Verifiers == nil {
		c.Verifiers = []Verifier{}
	}
	if c.Anchor.Code == nil {
		c.Anchor.Code = []selector.Bundle{}
	}
	if _, ok := store.ParseTime(c.TTL); c.TTL != "" && !ok {
		return fmt.Errorf("ttl is %q, but must be a time such as 2027-01-31T00:00:00Z", c.TTL)
	}
	for _, b := range append([]selector.Bundle{c.Anchor.Doc}, c.Anchor.Code...) {
		if err := b.Settle(); err != nil {
			return err
		}
	}
	if c.Scope != nil {
		if err := cmp.Or(glob.Check(c.Scope.Include...), glob.Check(c.Scope.Exclude...)); err != nil {
			return err
		}
	}
	if c.Enforcement == "" { // a default here would silently switch a gate off
		return errors.New(`"enforcement" is missing`)
	}
	return choose("enforcement", &c.Enforcement, Suggested, Enforced, Retired)
}

// choose makes a value one of the choices, in any case. An empty one becomes the first.
func choose[Choice ~string](name string, value *Choice, choices ...Choice) error {
	given := Choice(strings.ToLower(strings.TrimSpace(string(*value))))
	switch {
	case given == "":
		*value = choices[0]
	case slices.Contains(choices, given):
		*value = given
	default:
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		return fmt.Errorf("%s is %q, but must be one of: %s", name, *value, strings.Join(names, ", "))
	}
	return nil
}

func hash(text string) string { return fmt.Sprintf("%016x", xxhash.Sum64String(text)) }

func documentID(path string) string { return "doc_" + hash(path) }

// oneLine collapses each run of white space.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
