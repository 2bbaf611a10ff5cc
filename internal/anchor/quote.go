package anchor

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
)

// Quote is a span that was stored with its text, and a little of what stood around it.
type Quote struct {
	Prefix, Exact, Suffix string
	// Near is about where Exact stood, as a byte offset.
	Near int
	// Copies counts it in its file, or is zero if that is not known. Twinned says that a file beside that had one too.
	Copies  int
	Twinned bool
}

// Match is what became of a Quote. Start and End are byte offsets of the text
// as it now stands, and zero when it is Missing.
type Match struct {
	State      State
	Start, End int
	// Copies counts the places where a quote stands, if there are several.
	Copies int
	// Compared is the quote that this text stands for, which may be wider than the one asked for.
	Compared Quote
}

// MinQuote is the length from which a quote says enough to stand alone.
const MinQuote = 8

// Find says whether a quote is Unchanged, Ambiguous, Changed or Missing. Where it stands is no change.
func (s *Source) Find(q Quote) Match {
	if strings.TrimSpace(q.Exact) == "" {
		return Match{State: Missing, Compared: q}
	}
	sentence, wider := s == s.words, q
	if !sentence {
		wider = q.widened()
	}
	match := s.match(wider, sentence)
	if match.Compared = wider; match.State == Unchanged && strings.HasSuffix(s.text[match.Start:match.End], q.Exact) {
		match.Start, match.Compared = match.End-len(q.Exact), q
	}
	return match
}

func (s *Source) match(q Quote, sentence bool) Match {
	e := q.readAs(s.syntax)
	if e.quoted.len() == 0 && s != s.prose() { // it quotes a comment
		return s.prose().match(q, sentence)
	}
	if e.quoted.len() == 0 {
		return Match{State: Missing}
	}
	t := e.trace(s, sentence)
	if start, ok := e.untouchedIn(s, t); ok {
		return Match{State: Unchanged, Start: start, End: start + len(q.Exact)}
	}
	r, state := t.find(s)
	if state == Unchanged {
		start, end := e.placeOf(s, r)
		copies := t.copiesIn(s)
		if e.ambiguousAmong(s, copies) {
			state = Ambiguous
		}
		return Match{State: state, Start: start, End: end, Copies: len(copies)}
	}
	if start, ok := e.misreadIn(s, t); ok {
		return Match{State: Unchanged, Start: start, End: start + len(q.Exact)}
	}
	if state == Changed {
		start, end := e.widenedToContext(s, r)
		return Match{State: Changed, Start: start, End: end}
	}
	if s != s.prose() && q.Copies <= 1 { // it may have been commented out, or quote part of a long string
		if found := s.prose().match(q, true); found.State != Missing {
			found.State = Changed
			return found
		}
	}
	return Match{State: Missing}
}

// widened extends a bare value over the start of its line: any "5" in a file would pass for the 5 in "limit = 5".
func (q Quote) widened() Quote {
	lead := q.lead()
	if q.leadIsCut() && len(lead) >= 2*contextLength {
		_, lead, _ = strings.Cut(lead, " ") // its first word may be half of one
	}
	if lead = strings.TrimLeft(lead, " \t"); lead == "" || len(q.Exact) >= MinQuote && strings.ContainsAny(q.Exact, "=:( \n") {
		return q
	}
	q.Prefix, q.Exact, q.Near = strings.TrimSuffix(q.Prefix, lead), lead+q.Exact, max(0, q.Near-len(lead))
	return q
}

// lead and trail are the recorded text before and after a quote, on its own lines.
func (q Quote) lead() string  { return q.Prefix[lex.LineStart(q.Prefix, len(q.Prefix)):] }
func (q Quote) trail() string { return q.Suffix[:lex.LineEnd(q.Suffix, 0)] }

// leadIsCut and trailIsCut report whether a line may reach beyond what was recorded.
func (q Quote) leadIsCut() bool  { return q.Prefix != "" && q.lead() == q.Prefix }
func (q Quote) trailIsCut() bool { return q.Suffix != "" && q.trail() == q.Suffix }
