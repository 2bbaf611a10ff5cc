package claims

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/selector"
)

// Repair says how a claim is re-anchored. A side that it does not name is taken as it now stands.
type Repair struct {
	Target
	// Ref attests that the claim was verified at that revision. Head is noted without it.
	Ref, Head string
	TTL       string
	Enforce   bool
}

// Repaired is a claim before and after.
type Repaired struct {
	Before, After *Verdict
	// Downgraded is set when verified trust became inferred.
	Downgraded bool
	Warnings   []string
}

// Claim returns the claim whose id is, or alone starts with, a prefix.
func (s *Store) Claim(prefix string) (*Claim, error) {
	if c, ok := s.claims.byID[prefix]; ok {
		return c, nil
	}
	found := slices.DeleteFunc(slices.Clone(s.claims.all), func(c *Claim) bool {
		return prefix == "" || !strings.HasPrefix(c.ID, prefix) && !strings.HasPrefix(c.ID, "asrt_"+prefix) && c.PropositionID != prefix
	})
	switch len(found) {
	case 0:
		return nil, &term.Problem{What: fmt.Sprintf("no claim has an id starting with %q", prefix), Next: "list them with: " + Command + " list"}
	case 1:
		return found[0], nil
	}
	return nil, &term.Problem{What: fmt.Sprintf("%q could be any of %d claims", prefix, len(found)), Next: "take its whole id from: " + Command + " list"}
}

// Reanchor makes what now stands on both sides of a claim its new baseline.
func (s *Store) Reanchor(c *Claim, repair Repair, now time.Time) (result Repaired, err error) {
	result = Repaired{Before: s.judge(c, now), Warnings: []string{}}
	var anchored Anchor
	if anchored.Doc, err = s.renew(c, result.Before.Doc.Bundle, repair.Doc, repair.docSpan(), docRole, &result.Warnings); err != nil {
		return result, err
	}
	if anchored.Code, err = s.renewCode(result.Before, repair.Target, &result.Warnings); err != nil {
		return result, err
	}
	if repair.TTL != "" {
		if c.TTL, err = formatTTL(repair.TTL); err != nil {
			return result, err
		}
	}
	if repair.Enforce {
		if !slices.ContainsFunc(anchored.Code, func(b selector.Bundle) bool { return b.Text() != "" }) {
			return result, imprecise()
		}
		c.Enforcement = Enforced
	}
	sameClaim := fingerprint(anchored.Doc.Text()) == fingerprint(c.Anchor.Doc.Text()) && result.Before.CodeState() == Unchanged &&
		len(result.Before.ChangedEvidence) == 0 && repair.CodeFile == "" && !repair.codeSpan().given()
	d := s.documentAt(anchored.Doc.File)
	if repair.Doc == "" && result.Before.Document.Pristine && !d.Pristine { // it was renamed
		d.Pristine = true
		s.documents.put(d)
	}
	c.Anchor, c.Ref, c.DocumentID = anchored, cmp.Or(repair.Ref, repair.Head), d.ID
	p := s.restate(c)
	if p.Trust == Verified && repair.Ref == "" && !sameClaim {
		p.Trust, result.Downgraded = Inferred, true
		result.Warnings = append(result.Warnings, "its trust is now inferred; --ref attests that you verified it")
	}
	s.takeBaseline(c)
	s.noteTwins(c)
	s.propositions.put(p)
	s.claims.put(c)
	result.After = s.judge(c, now)
	return result, nil
}

// restate returns the proposition for a claim's present sentence. One that other claims share stays as it is.
func (s *Store) restate(c *Claim) *Proposition {
	sentence := c.Anchor.Doc.Text()
	p := s.propositions.byID[c.PropositionID]
	shared := slices.ContainsFunc(s.claims.all, func(other *Claim) bool { return other != c && other.PropositionID == c.PropositionID })
	switch {
	case p == nil:
		p = s.Recorder("").proposition(sentence, Inferred)
	case sentence == "" || p.Fingerprint == fingerprint(sentence):
	case shared:
		p = s.Recorder("").proposition(sentence, p.Trust)
	default:
		p.Text, p.Fingerprint = sentence, fingerprint(sentence)
	}
	c.PropositionID = p.ID
	return p
}

// renewCode renews each bundle on the code side. A new file or span is for the bundle
// in that file, or else for the worst one.
func (s *Store) renewCode(v *Verdict, target Target, warnings *[]string) ([]selector.Bundle, error) {
	if len(v.Code) == 0 {
		return s.anchorCode(Request{Target: target}, warnings)
	}
	chosen := slices.IndexFunc(v.Code, func(side Side) bool { return clean(side.File) == target.CodeFile })
	if chosen < 0 {
		chosen = slices.IndexFunc(v.Code, func(side Side) bool { return side.State == v.CodeState() })
	}
	bundles := make([]selector.Bundle, len(v.Code))
	for i, side := range v.Code {
		var (
			named Target
			err   error
		)
		if i == chosen {
			named = target
		}
		if bundles[i], err = s.renew(v.Claim, side.Bundle, named.CodeFile, named.codeSpan(), codeRole, warnings); err != nil {
			return nil, err
		}
	}
	return bundles, nil
}

// renew anchors one side afresh: at a span if one is given, and else wherever its text now is.
func (s *Store) renew(c *Claim, old selector.Bundle, file string, span Span, as role, warnings *[]string) (selector.Bundle, error) {
	to := cmp.Or(file, clean(old.File))
	switch _, precise := old.Quote(); {
	case span.given() && as == docRole:
		return s.anchorSentence(to, span, old.Marker(), warnings)
	case span.given():
		return s.anchorSpan(to, span, as, "", warnings)
	case !precise && file == "":
		return old, nil
	case !precise:
		_, err := s.stat(file)
		return selector.OfPath(file), err
	}
	side := Side{Bundle: old, State: Orphaned}
	f, err := s.held(to)
	if err == nil {
		side = f.find(old, twins{}, as)
	}
	side.File, side.Err = to, err
	if side.State == Orphaned {
		return selector.Bundle{}, &term.Problem{
			What: fmt.Sprintf("the %s side is orphaned: %s", as, side.note()),
			Next: fmt.Sprintf("name its new place with --%s-quote, or look for it with: %s reanchor %s --suggest", as, Command, self.ShellWord(c.ID)),
		}
	}
	return f.anchor(side.start, side.end, as, old.Marker())
}
