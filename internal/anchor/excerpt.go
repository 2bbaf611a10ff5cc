package anchor

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
)

// contextLength is how much of the text beside a quote singles it out.
const contextLength = 16

// An excerpt is a quote, read from the start of its line. That widens one which starts or ends mid-token.
type excerpt struct {
	Quote
	*Source
	quoted run
}

func (q Quote) readAs(as lex.Syntax) excerpt {
	lead := q.lead()
	recorded := &Source{text: lead + q.Exact + as.Whole(q.Suffix), syntax: as}
	return excerpt{q, recorded, recorded.trimmed(recorded.within(len(lead), len(lead)+len(q.Exact)))}
}

// trace is for a search in s. The ends of a sentence may stand anywhere in a line.
func (e excerpt) trace(s *Source, sentence bool) trace {
	tokens := e.tokens()[e.quoted.from:e.quoted.to]
	start, end := e.offsets(e.quoted)
	t := trace{
		lexer: lex.Canonical, hash: hashOf(tokens, spelling), tokens: len(tokens), prose: s == s.words,
		columns: &columns{tokens: tokens, cut: e.leadIsCut()},
		line:    s.lineAt(max(0, min(e.Near, len(s.text)))), start: openEdge, end: openEdge, copies: e.Copies, twinned: e.Twinned,
		around: quotedNeighbours{strings.TrimSuffix(e.Prefix, e.lead()) + e.text[:start], (e.lead() + e.Exact + e.Suffix)[end:]},
	}
	t.columns.above, t.columns.below = marginsAround(e.Prefix, e.Suffix)
	for _, each := range tokens {
		t.sketch = append(t.sketch, sketchOf(each))
	}
	if sentence {
		return t
	}
	// A suffix that shows no more code leaves open how the quote ended.
	t.goesOn = e.goesOn(e.quoted) || e.quoted.to == len(e.tokens()) && e.Suffix != "" && strings.Contains(s.text, e.Exact+e.Suffix) && len(e.Suffix) > 2*contextLength
	if t.end = e.endEdge(); e.quoted.from == 0 && !e.leadIsCut() {
		t.start, t.block, t.decorators = lineEdge, e.isBlock(s), e.decorators()
		firstLine := slices.IndexFunc(tokens[1:], func(t lex.Token) bool { return t.StartsLine }) + 1
		if firstLine > 1 && e.Copies <= 1 {
			t.opening = opening{firstLine, shortHash(tokens[:firstLine])}
		}
	}
	return t
}

func (e excerpt) endEdge() edge {
	switch lineGoesOn := !e.breaksAt(e.quoted.to); {
	case lineGoesOn && e.tokens()[e.quoted.to].Mark == ',' && e.breaksAt(e.quoted.to+1):
		return separatorEdge
	case lineGoesOn && e.tokens()[e.quoted.to].Is(closers):
		return closerEdge
	case lineGoesOn, e.trailIsCut():
		return openEdge
	}
	return separatorEdge
}

func (e excerpt) decorators() int {
	count, sure := e.syntax.Decorators(e.Prefix + e.Exact[:lex.IndentOf(e.Exact)])
	if !sure && len(e.Prefix) > 2*contextLength {
		return unknownCount
	}
	return count
}

// isBlock reports whether the quote was one whole statement. Where its suffix shows no more
// code, it was unless it ends in a colon, a comment is indented under it, or s still has it so.
func (e excerpt) isBlock(s *Source) bool {
	if e.blockEnd(e.quoted.from) != e.quoted.to {
		return false
	}
	if e.quoted.to < len(e.tokens()) || len(strings.TrimSpace(e.Suffix)) == 0 && len(e.Suffix) < contextLength {
		return true
	}
	_, below := marginsAround("", e.Suffix)
	return e.tokens()[e.quoted.to-1].Mark != ':' && below <= widthOf(e.text) && !strings.Contains(s.text, e.Exact+e.Suffix)
}

// untouchedIn finds a quote that is there once, between all that was around it.
func (e excerpt) untouchedIn(s *Source, t trace) (start int, ok bool) {
	if start = strings.Index(s.text, e.Exact); start < 0 {
		return 0, false
	}
	end := start + len(e.Exact)
	beyond, sameSuffix := strings.CutPrefix(s.text[end:], e.Suffix)
	sameLines := sameSuffix && (beyond == "" || e.Suffix != e.trail() || len(e.Suffix) > 2*contextLength) &&
		strings.HasSuffix(s.text[:start], e.Prefix) && (e.Prefix != "" || start == 0)
	return start, e.Copies <= 1 && sameLines && !strings.Contains(s.text[end:], e.Exact) && t.surelyStands(s, lex.LineStart(s.text, start), lex.LineEnd(s.text, end))
}

// placeOf gives the quote's own bounds where its text is intact, and else those of its tokens.
func (e excerpt) placeOf(s *Source, r run) (start, end int) {
	start, end = s.offsets(r)
	own := start - int(e.tokens()[e.quoted.from].Start) + len(e.lead())
	if own >= 0 && strings.HasPrefix(s.text[min(own, len(s.text)):], e.Exact) {
		return own, own + len(e.Exact)
	}
	return start, end
}

// ambiguousAmong reports whether two copies have the quote's context. A short quote is expected to repeat.
func (e excerpt) ambiguousAmong(s *Source, copies []run) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	prefix, suffix := squeeze(e.Prefix[max(0, len(e.Prefix)-contextLength):]), squeeze(e.Suffix[:min(len(e.Suffix), contextLength)])
	alike := slices.DeleteFunc(copies, func(r run) bool {
		const reach = 16 * contextLength
		start, end := e.placeOf(s, r)
		return !strings.HasSuffix(squeeze(s.text[max(0, start-reach):start]), prefix) ||
			!strings.HasPrefix(squeeze(s.text[end:min(len(s.text), end+reach)]), suffix)
	})
	return len(alike) > 1 && len([]rune(e.Exact)) >= MinQuote
}

// misreadIn finds the lines of a quote that was misread, since a string, a comment or a bracket opened before its
// prefix: the file has other tokens there. Code that has since been commented out has new text on both sides.
func (e excerpt) misreadIn(s *Source, t trace) (start int, ok bool) {
	lead := e.lead()
	lines := lead + e.Exact + e.trail()
	for from := 0; ; from = start + len(e.Exact) {
		i := strings.Index(s.text[from:], lines)
		if i < 0 {
			return 0, false
		}
		first, last := from+i, from+i+len(lines)
		start = first + len(lead)
		end := start + len(e.Exact)
		fillsLines := (e.leadIsCut() || first == lex.LineStart(s.text, first)) && (e.trailIsCut() || last == lex.LineEnd(s.text, last))
		before, after := strings.HasSuffix(s.text[:start], e.Prefix), strings.HasPrefix(s.text[end:], e.Suffix)
		here := s.trimmed(s.within(start, end))
		misread := hashOf(s.tokens()[here.from:here.to], spelling) != hashOf(e.tokens()[e.quoted.from:e.quoted.to], spelling)
		// Where even the next token is as it was, only a misreading could say that the quote has grown.
		settled := after && e.quoted.to < len(e.tokens()) && here.len() > 0 && t.startsAt(s, here)
		if fillsLines && (misread && (before && after && e.Prefix != "" || here.len() > 0 && (before || after)) || before && settled) {
			return start, true
		}
	}
}

// widenedToContext extends a changed run, within its lines, to the text that was on either side of it.
// A search by similarity leaves out what was added at an end.
func (e excerpt) widenedToContext(s *Source, r run) (start, end int) {
	start, end = s.offsets(r)
	first, last := lex.LineStart(s.text, start), lex.LineEnd(s.text, end)
	lead, trail := e.lead(), e.trail()
	before, after := lead[max(0, len(lead)-contextLength):], trail[:min(len(trail), contextLength)]
	if strings.TrimSpace(before) == "" {
		start = first
	} else if i := strings.LastIndex(s.text[first:start], before); i >= 0 {
		start = first + i + len(before)
	}
	if strings.TrimSpace(after) == "" {
		end = last
	} else if i := strings.Index(s.text[end:last], after); i >= 0 {
		end += i
	}
	return Trim(s.text, start, end)
}

// Trim returns a span of text without the white space at its ends.
func Trim(text string, start, end int) (from, to int) {
	span := strings.TrimSpace(text[start:end])
	from = start + strings.Index(text[start:end], span)
	return from, from + len(span)
}

// quotedNeighbours are the text that stood before and after a quote's tokens. Where there is none, the file ended.
type quotedNeighbours struct{ before, after string }

// unsaid is what a formatter may add to a context, or take from it.
const unsaid = " \t\r\n\"',;()"

// isNewMark reports whether a token on the quote's own line is unsaid, yet counts and was not there: f is not f().
func isNewMark(t lex.Token, was string, has func(text, part string) bool) bool {
	return t.Is(unsaid) && !has(was, string(t.Mark))
}

func (c quotedNeighbours) precede(s *Source, i int) bool {
	text, want := s.text, c.before
	if i < len(s.tokens()) {
		text = text[:s.tokens()[i].Start]
	}
	if i > 0 && !s.breaksAt(i) && isNewMark(s.tokens()[i-1], strings.TrimRight(want, " \t\r\n"), strings.HasSuffix) {
		return false
	}
	for n := range contextLength {
		if text, want = strings.TrimRight(text, unsaid), strings.TrimRight(want, unsaid); want == "" {
			return n > 0 || i == 0
		}
		if !strings.HasSuffix(text, want[len(want)-1:]) {
			return false
		}
		text, want = text[:len(text)-1], want[:len(want)-1]
	}
	return true
}

func (c quotedNeighbours) follow(s *Source, i int) bool {
	text, want := s.text, c.after
	if i > 0 {
		text = text[s.tokens()[i-1].End:]
	}
	if !s.breaksAt(i) && isNewMark(s.tokens()[i], strings.TrimLeft(want, " \t\r\n"), strings.HasPrefix) {
		return false
	}
	for n := range contextLength {
		if text, want = strings.TrimLeft(text, unsaid), strings.TrimLeft(want, unsaid); want == "" {
			return n > 0 || i == len(s.tokens())
		}
		if !strings.HasPrefix(text, want[:1]) {
			return false
		}
		text, want = text[1:], want[1:]
	}
	return true
}
