package anchor

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// reading returns s as it was read when the fingerprint was taken.
func (f fingerprint) reading(s *Source) *Source {
	if f.prose {
		return s.prose()
	}
	return s
}

func (f fingerprint) sameFile(s *Source) bool {
	return len(s.text) == f.fileSize && xxhash.Sum64String(s.text) == f.file
}

func (f fingerprint) sameTokens(s *Source) bool {
	if f.prose && len(s.tokens()) > 0 { // a file of comments has gained code
		return false
	}
	tokens := f.reading(s).tokens()
	return len(tokens) == f.tokens && hashOf(tokens, token.key) == f.hash
}

// sameLines finds the run's lines as they were written, without splitting s into tokens.
// It serves the usual case, an edit elsewhere in the file.
func (f fingerprint) sameLines(s *Source) (first, last int, ok bool) {
	start, found := f.writtenAt(s.text)
	if !found || f.copies != 1 {
		return 0, 0, false
	}
	lines, after := s.text[start:start+f.textSize], s.text[start+f.textSize:]
	first = s.lineAt(start)
	sure := f.prose || s.syntax.surelyCode(s.text[:start]) && (!f.endsByIndentation(s) || surelyEnds(lines, after))
	return first, first + strings.Count(lines, "\n"), sure
}

// writtenAt returns the offset of the first lines that have the run's very bytes.
func (f fingerprint) writtenAt(text string) (offset int, found bool) {
	const maxHashed = 64 << 20
	for start, hashed := 0, 0; start+f.textSize <= len(text) && hashed < maxHashed; start = lineEnd(text, start) + 1 {
		end := start + f.textSize
		if end < len(text) && text[end] != '\n' {
			continue
		}
		if hashed += f.textSize; xxhash.Sum64String(text[start:end]) == f.text {
			return start, true
		}
	}
	return 0, false
}

// endsByIndentation reports whether the run is a block with no closing mark, as a Python function
// is. A line added at its end is a change, though all its old tokens stand.
func (f fingerprint) endsByIndentation(s *Source) bool { return f.block && s.syntax.layout >= indented }

// surelyEnds reports whether the text after a block adds nothing to it, and says no when in doubt.
func surelyEnds(block, after string) bool {
	for line := range strings.Lines(after) {
		if next := strings.TrimSpace(line); next != "" {
			return indentOf(line) <= indentOf(block) && !strings.ContainsAny(next[:1], "#-/")
		}
	}
	return true
}

// continues reports whether the line after a run is indented under its first.
func (s *Source) continues(r run) bool {
	tokens := s.tokens()
	return r.to < len(tokens) && tokens[r.from].depth > 0 && tokens[r.to].depth > tokens[r.from].depth
}

// copiesIn returns the runs that equal the anchored one. Each fills its lines, unless it was
// only joined to its old neighbours: "limit = 12" is not found in "limit = 12 * 2".
func (f fingerprint) copiesIn(s *Source) []run {
	var copies []run
	for _, r := range s.matches(f.tokens, f.hash, token.key) {
		starts, ends := s.breaksAt(r.from) || s.hashBefore(r.from) == f.before, s.breaksAt(r.to) || s.hashAfter(r.to) == f.after
		if grown := f.endsByIndentation(s) && s.continues(r); starts && ends && !grown {
			copies = append(copies, r)
		}
	}
	return copies
}

// sides counts the sides on which r has the recorded neighbours.
func (f fingerprint) sides(s *Source, r run) int {
	return count(s.hashBefore(r.from) == f.before, s.hashAfter(r.to) == f.after)
}

// sameRun finds the anchored run. Where one of several copies is gone, the
// one that is left must prove by its place that it is ours.
func (f fingerprint) sameRun(s *Source) (run, bool) {
	copies, near := f.copiesIn(s), f.near(s)
	best, most := run{}, -1
	for _, r := range copies {
		if sides := f.sides(s, r); sides > most || sides == most && distance(r.from, near) < distance(best.from, near) {
			best, most = r, sides
		}
	}
	if len(copies) > 0 && len(copies) < f.copies {
		start, _ := s.offsets(best)
		between, bounded := f.betweenNeighbours(s)
		return best, most == 2 && (s.lineAt(start) == f.line || bounded && between == best)
	}
	return best, len(copies) > 0
}

// near is the index of the first token on the recorded line, or after it.
func (f fingerprint) near(s *Source) int {
	offset, _ := offsetOfLine(s.text, f.line)
	return s.within(offset, offset).from
}

// offsetOfLine returns where a line starts, or the end of a text that has no such line.
func offsetOfLine(text string, line int) (offset int, ok bool) {
	for ; line > 1 && offset < len(text); line-- {
		offset = min(len(text), lineEnd(text, offset)+1)
	}
	return offset, offset < len(text)
}
