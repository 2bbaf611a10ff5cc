package claims

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/glob"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/selector"
)

// Target is both sides of a claim, as a person names them. Its paths start at the tree's root.
type Target struct {
	Doc       string          `json:"doc"`
	DocQuote  string          `json:"docQuote"`
	DocRange  string          `json:"docRange"`
	DocLine   selector.Number `json:"docLine"`
	CodeFile  string          `json:"codeFile"`
	CodeQuote string          `json:"codeQuote"`
	CodeRange string          `json:"codeRange"`
	CodeLine  selector.Number `json:"codeLine"`
}

func (t Target) docSpan() Span  { return Span{t.DocQuote, t.DocRange, int(t.DocLine)} }
func (t Target) codeSpan() Span { return Span{t.CodeQuote, t.CodeRange, int(t.CodeLine)} }

// Request is a claim to record.
type Request struct {
	Target
	// Coarse anchors to CodeFile as a whole, and Glob to many files. Both are for navigation only.
	Coarse     bool       `json:"coarse"`
	Glob       string     `json:"glob"`
	Enforce    bool       `json:"enforce"`
	Trust      Trust      `json:"trust"`
	Owner      string     `json:"owner"`
	Ref        string     `json:"ref"`
	TTL        string     `json:"ttl"`
	Pristine   bool       `json:"pristine"`
	InlineID   string     `json:"inlineId"`
	Behavioral *bool      `json:"behavioral"`
	Verifiers  []Verifier `json:"-"`
}

// Recorded is a claim, with the records that it refers to.
type Recorded struct {
	Document    *Document    `json:"document"`
	Proposition *Proposition `json:"proposition"`
	Claim       *Claim       `json:"assertion"`
	ClaimID     string       `json:"claimId"`
	// Existing is set when the document already had a claim for the sentence, which is returned as it was.
	Existing bool     `json:"existing"`
	Warnings []string `json:"warnings"`
}

// Recorder adds claims to a store, each in a time that does not grow with their number.
type Recorder struct {
	store *Store
	// ref stands in for a request's own.
	ref           string
	byFingerprint map[string]*Proposition
	live          map[[2]string]*Claim // by document and fingerprint
}

// Recorder returns one that notes ref on each claim that has none.
func (s *Store) Recorder(ref string) *Recorder {
	r := &Recorder{store: s, ref: ref, byFingerprint: map[string]*Proposition{}, live: map[[2]string]*Claim{}}
	for _, p := range s.propositions.all {
		r.byFingerprint[p.Fingerprint] = p
	}
	for _, c := range s.claims.all {
		if p, ok := s.propositions.byID[c.PropositionID]; ok && c.Enforcement != Retired {
			r.live[[2]string{c.DocumentID, p.Fingerprint}] = c
		}
	}
	return r
}

// Record adds one claim.
func (r *Recorder) Record(request Request) (Recorded, error) {
	s, warnings := r.store, []string{}
	c, err := r.claimFor(&request)
	if err == nil {
		c.Anchor.Doc, err = s.anchorSentence(request.Doc, request.docSpan(), request.InlineID, &warnings)
	}
	if err == nil {
		c.Anchor.Code, err = s.anchorCode(request, &warnings)
	}
	if err != nil {
		return Recorded{}, err
	}
	d := s.documentAt(request.Doc)
	if request.Pristine && !d.Pristine {
		d.Pristine = true
		s.documents.put(d)
	}
	key := [2]string{d.ID, fingerprint(c.Anchor.Doc.Text())}
	if existing, ok := r.live[key]; ok {
		warnings = append(warnings, fmt.Sprintf("this sentence has a claim already, which stays as it is; change it with: %s reanchor %s", Command, existing.ID))
		return Recorded{d, s.propositions.byID[existing.PropositionID], existing, existing.ID, true, warnings}, nil
	}
	p := r.proposition(c.Anchor.Doc.Text(), request.Trust)
	c.DocumentID, c.PropositionID, r.live[key] = d.ID, p.ID, c
	s.takeBaseline(c)
	s.noteTwins(c)
	s.claims.put(c)
	return Recorded{d, p, c, c.ID, false, warnings}, nil
}

// claimFor checks what a request says besides its spans.
func (r *Recorder) claimFor(request *Request) (*Claim, error) {
	if request.Doc == "" || !request.docSpan().given() {
		return nil, &term.Problem{What: "a claim needs a sentence", Next: "give --doc, with --doc-quote, --doc-range or --doc-line"}
	}
	c := &Claim{
		ID: "asrt_" + randomHex(8), Owner: cmp.Or(request.Owner, "unknown"), Ref: cmp.Or(request.Ref, r.ref),
		Enforcement: Suggested, Behavioral: request.Behavioral, Verifiers: append([]Verifier{}, request.Verifiers...),
	}
	err := choose("trust", &request.Trust, Inferred, Verified, Assumed)
	if err == nil && request.TTL != "" {
		c.TTL, err = formatTTL(request.TTL)
	}
	if request.Enforce || request.Trust == Verified {
		c.Enforcement = Enforced
	}
	switch {
	case err != nil:
		return nil, err
	case c.Enforcement == Enforced && (request.Coarse || !request.codeSpan().given()):
		return nil, imprecise()
	case slices.ContainsFunc(c.Verifiers, func(v Verifier) bool { return secret.Contains(v.Ref) }):
		return nil, &term.Problem{What: "a verifier holds what looks like a secret, and the store would keep a copy of it", Next: "let the command take it from a variable"}
	case c.Behavioral != nil && !*c.Behavioral && len(c.Verifiers) > 0:
		return nil, errors.New("a verifier tests behaviour, so it cannot go with --no-behavioral")
	}
	return c, nil
}

func imprecise() error {
	return &term.Problem{
		What: "an enforced claim needs a precise span of code",
		Next: "give --code-file, with --code-quote, --code-range or --code-line",
	}
}

func formatTTL(text string) (string, error) {
	ttl, ok := store.ParseTime(text)
	if !ok {
		return "", fmt.Errorf("ttl is %q, but must be a time such as 2027-01-31 or 2027-01-31T09:00:00Z", text)
	}
	return ttl.UTC().Format(time.RFC3339Nano), nil
}

func fingerprint(sentence string) string { return hash(oneLine(sentence)) }

// proposition returns the one for a sentence, and makes it if need be.
func (r *Recorder) proposition(sentence string, trust Trust) *Proposition {
	p, known := r.byFingerprint[fingerprint(sentence)]
	if !known {
		p = &Proposition{ID: "prop_" + randomHex(8), Text: sentence, Fingerprint: fingerprint(sentence)}
		r.byFingerprint[p.Fingerprint] = p
	}
	if !known || trust == Verified && p.Trust != Verified {
		p.Trust = trust
		r.store.propositions.put(p)
	}
	return p
}

// documentAt returns the record of the document at a path, and makes it if need be.
func (s *Store) documentAt(path string) *Document {
	for _, id := range documentIDs(path) {
		if d, ok := s.documents.byID[id]; ok {
			return d
		}
	}
	d := &Document{ID: documentID(path), Path: path, Lifecycle: Active, Edges: []Edge{}}
	s.documents.put(d)
	return d
}

// documentIDs allows for a store that has a path as it was typed.
func documentIDs(path string) []string { return []string{documentID(path), documentID("./" + path)} }

func (s *Store) anchorSentence(path string, span Span, inlineID string, warnings *[]string) (selector.Bundle, error) {
	b, err := s.anchorSpan(path, span, docRole, inlineID, warnings)
	if err == nil && selector.Units(b.Text()) < anchor.MinQuote {
		err = &term.Problem{What: fmt.Sprintf("%q is too short to find again: the least is %d characters", b.Text(), anchor.MinQuote), Next: "quote the whole sentence"}
	}
	return b, err
}

func (s *Store) anchorCode(request Request, warnings *[]string) ([]selector.Bundle, error) {
	bundles, file, span := []selector.Bundle{}, request.CodeFile, request.codeSpan()
	switch {
	case file == "" && (span.given() || request.Coarse):
		return nil, errors.New("the code's file is missing: give --code-file")
	case file == "":
	case request.Coarse || !span.given():
		if _, err := s.stat(file); err != nil {
			return nil, err
		}
		bundles = append(bundles, selector.OfPath(file))
	default:
		b, err := s.anchorSpan(file, span, codeRole, "", warnings)
		if err != nil {
			return nil, err
		}
		bundles = append(bundles, b)
	}
	if request.Glob != "" {
		if err := glob.Check(request.Glob); err != nil {
			return nil, err
		}
		bundles = append(bundles, selector.OfGlob(request.Glob))
	}
	return bundles, nil
}
