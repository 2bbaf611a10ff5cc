package claims

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/selector"
)

// Span is how a person points at text. With lines and a quote, the quote is looked for in those lines.
type Span struct {
	Quote string
	// Range is lines, as L3:L5, or UTF-16 offsets, as 10:42. Both count in the file as it is, banner and all.
	Range string
	Line  int
}

func (s Span) given() bool { return s != Span{} }

// locate returns the bytes of the file's own text that a span names, and whether a quote is there more than once.
func (f *file) locate(span Span, as role) (start, end int, repeated bool, err error) {
	if start, end, err = f.area(span, as); err != nil {
		return 0, 0, false, err
	}
	if span.Quote == "" {
		if start, end = anchor.Trim(f.Text, start, end); start == end {
			return 0, 0, false, fmt.Errorf("that part of %s is blank, or only its banner", f.path)
		}
		return start, end, false, nil
	}
	quote := strings.TrimSpace(span.Quote)
	var whole, partial []int
	for at := range occurrences(f.Text[start:end], quote) {
		if at += start; standsAlone(f.Text, at, at+len(quote)) {
			whole = append(whole, at)
		} else {
			partial = append(partial, at)
		}
	}
	if found := slices.Concat(whole, partial); len(found) > 0 {
		return found[0], found[0] + len(quote), len(whole) > 1, nil
	}
	// It may be wrapped or indented in another way.
	if match := anchor.Prose(f.path, f.Text[start:end]).Find(anchor.Quote{Exact: quote}); match.State == anchor.Unchanged {
		return start + match.Start, start + match.End, false, nil
	}
	return 0, 0, false, &term.Problem{
		What: fmt.Sprintf("%q was not found in %s", term.Cut(oneLine(quote), 60), f.path),
		Next: fmt.Sprintf("copy it from the file, or name its lines with --%s-range L1:L2", as),
	}
}

// area returns the part of the text that a span's lines or offsets name, or all of it.
func (f *file) area(span Span, as role) (start, end int, err error) {
	raw, named := f.Raw(), span.Range
	switch {
	case span.Line != 0 && named != "":
		return 0, 0, fmt.Errorf("give --%[1]s-line or --%[1]s-range, not both", as)
	case span.Line != 0:
		named = fmt.Sprintf("L%d", span.Line)
	case named == "":
		return 0, len(f.Text), nil
	}
	first, last, inLines, ok := parseRange(named)
	if !ok {
		return 0, 0, fmt.Errorf("%q is not a range: give lines from 1, as L3:L5, or offsets, as 10:42", named)
	}
	if inLines {
		if lines := len(f.lineStarts()) - 1; last > lines {
			return 0, 0, fmt.Errorf("%s ends at line %d, before line %d", f.path, lines, last)
		}
		return f.TextOffset(f.lineStarts()[first-1]), f.TextOffset(f.lineStarts()[last]), nil
	}
	ruler := selector.Ruler{Text: raw}
	if length := selector.Units(raw); last > length {
		return 0, 0, fmt.Errorf("%s ends at offset %d, before %d", f.path, length, last)
	}
	return f.TextOffset(ruler.Offset(first)), f.TextOffset(ruler.Offset(last)), nil
}

func parseRange(text string) (first, last int, inLines, ok bool) {
	text = strings.ToUpper(strings.ReplaceAll(text, " ", ""))
	inLines = strings.HasPrefix(text, "L")
	from, to, paired := strings.Cut(text, ":")
	if inLines && !paired {
		if from, to, paired = strings.Cut(text, "-"); !paired {
			to = from
		}
	}
	if inLines {
		to = strings.TrimPrefix(to, "L")
	}
	first, err1 := strconv.Atoi(strings.TrimPrefix(from, "L"))
	last, err2 := strconv.Atoi(to)
	return first, last, inLines, err1 == nil && err2 == nil && first <= last && (first > 0 || first == 0 && !inLines)
}

// lineStarts returns where each line of the file as it is starts, and last where the file ends.
func (f *file) lineStarts() []int {
	if f.starts == nil {
		f.starts = []int{0}
		for line := range strings.Lines(f.Raw()) {
			f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
		}
	}
	return f.starts
}

func occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; part != ""; from += len(part) {
			i := strings.Index(text[from:], part)
			if from += i; i < 0 || !yield(from) {
				return
			}
		}
	}
}

// standsAlone reports whether a span cuts no word in two.
func standsAlone(text string, start, end int) bool {
	splits := func(at int) bool {
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at:])
		return isWordRune(before) && isWordRune(after)
	}
	return !splits(start) && !splits(end)
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// anchorSpan makes the bundle for a span, with the id of its marker if it has one.
func (s *Store) anchorSpan(path string, span Span, as role, marker string, warnings *[]string) (selector.Bundle, error) {
	f, err := s.held(path)
	if err != nil {
		return selector.Bundle{}, err
	}
	start, end, repeated, err := f.locate(span, as)
	if err != nil {
		return selector.Bundle{}, err
	}
	if at, marked := f.marker(marker); marked && repeated {
		nearest := f.nearest(start, end, at)
		start, end, repeated = nearest, nearest+end-start, false
	}
	if repeated {
		*warnings = append(*warnings, fmt.Sprintf("the quote is in %s more than once: line %d was taken, and --%s-line picks another", path, f.Line(start), as))
	}
	return f.anchor(start, end, as, marker)
}

// nearest returns where the copy of a span that is nearest to an offset starts.
func (f *file) nearest(start, end, offset int) int {
	distance := func(at int) int { return max(at-offset, offset-(at+end-start)) }
	return slices.MinFunc(slices.Collect(occurrences(f.Text, f.Text[start:end])), func(a, b int) int { return distance(a) - distance(b) })
}

// anchor records some bytes of the text, unless a check would not find them again.
func (f *file) anchor(start, end int, as role, marker string) (selector.Bundle, error) {
	b, err := selector.OfSpan(f.path, &f.ruler, start, end, as == codeRole, marker)
	if err != nil {
		return b, &term.Problem{What: fmt.Sprintf("%s:%d: %v", f.path, f.Line(start), err), Next: "take a span without it, such as only its name", Err: err}
	}
	f.quoted = true
	if !f.find(b, twins{}, as).State.Fresh() {
		return selector.Bundle{}, &term.Problem{
			What: fmt.Sprintf("%s:%d: this span is ambiguous: the text around it does not single it out", f.path, f.Line(start)),
			Next: "take a longer span",
		}
	}
	return b, nil
}
