package anchor

import (
	"iter"
	"sort"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/symbol"
)

// Source is the text of a file, split into tokens when they are first needed.
// It is not safe for concurrent use.
type Source struct {
	text    string
	name    string
	syntax  lex.Syntax
	defined *symbol.File
	split   []lex.Token
	// words and plain are the same text, read as prose and by version 1.
	words, plain *Source
}

// Code reads text in the language that the file's name suggests: comments do not count.
func Code(name, text string) *Source {
	return &Source{text: text, name: name, syntax: lex.SyntaxOf(name, text, lex.Canonical)}
}

// Prose reads text as words and marks, in comments and strings too: only wrapping does not count.
func Prose(name, text string) *Source { return Code(name, text).prose() }

func (s *Source) prose() *Source {
	if s.words == nil {
		s.words = &Source{text: s.text, syntax: s.syntax.AsProse()}
		s.words.words = s.words
	}
	return s.words
}

// lexedBy returns s as a version of the lexer reads it.
func (s *Source) lexedBy(version lex.Version) *Source {
	if s.syntax.Version == version {
		return s
	}
	if s.plain == nil {
		s.plain = &Source{text: s.text, syntax: lex.SyntaxOf(s.name, s.text, version)}
	}
	return s.plain
}

func (s *Source) binary() bool { return strings.Contains(s.text[:min(len(s.text), 8<<10)], "\x00") }

func (s *Source) tokens() []lex.Token {
	switch {
	case s.split != nil:
	case s.binary():
		s.split = []lex.Token{{Hash: xxhash.Sum64String(s.text), End: int32(len(s.text)), StartsLine: true}}
	default:
		s.split = s.syntax.Tokens(s.text)
	}
	return s.split
}

// run is the tokens from one index up to, and without, another.
type run struct{ from, to int }

func (r run) len() int { return r.to - r.from }

// within returns the tokens that the bytes from start to end touch.
func (s *Source) within(start, end int) run {
	tokens := s.tokens()
	from := sort.Search(len(tokens), func(i int) bool { return int(tokens[i].End) > start || int(tokens[i].Start) >= start })
	to := sort.Search(len(tokens), func(i int) bool { return int(tokens[i].Start) >= end })
	return run{from, max(from, to)}
}

// trimmed leaves out a last comma that only parts the run from a list's next item, since that comes and goes.
func (s *Source) trimmed(r run) run {
	tokens := s.tokens()
	if s.syntax.Version > lex.Plain && !s.syntax.Prose && r.len() > 1 && tokens[r.to-1].Mark == ',' && s.listGoesOn(r.to) {
		r.to--
	}
	return r
}

// listGoesOn reports whether a comma before the token at index i is mere punctuation. At the end of a Python statement it makes a tuple.
func (s *Source) listGoesOn(i int) bool {
	return s.syntax.Layout == lex.FreeForm || i < len(s.tokens()) && s.tokens()[i].Depth == 0
}

// offsets returns where a run, which is not empty, starts and ends.
func (s *Source) offsets(r run) (start, end int) {
	return int(s.tokens()[r.from].Start), int(s.tokens()[r.to-1].End)
}

func (s *Source) lineAt(offset int) int { return 1 + strings.Count(s.text[:offset], "\n") }

// breaksAt reports whether a line ends before the token at index i.
func (s *Source) breaksAt(i int) bool { return i == len(s.tokens()) || s.tokens()[i].StartsLine }

const rollingBase = 0x100000001b3

// hashOf is a polynomial in the tokens, so that every run of a file can be tried in one pass.
func hashOf(tokens []lex.Token, key func(lex.Token) uint64) uint64 {
	var hash uint64
	for _, t := range tokens {
		hash = hash*rollingBase + key(t)
	}
	return hash
}

// runsOf yields each run of n tokens with its hash.
func runsOf(tokens []lex.Token, n int, key func(lex.Token) uint64) iter.Seq2[run, uint64] {
	return func(yield func(run, uint64) bool) {
		if n <= 0 || n > len(tokens) {
			return
		}
		leaving := uint64(1)
		for range n {
			leaving *= rollingBase
		}
		hash := hashOf(tokens[:n], key)
		for from := 0; yield(run{from, from + n}, hash) && from+n < len(tokens); from++ {
			hash = hash*rollingBase + key(tokens[from+n]) - leaving*key(tokens[from])
		}
	}
}

// spelling is a token's key without its indentation.
func spelling(t lex.Token) uint64 { return t.Hash }

func distance(a, b int) int { return max(a-b, b-a) }

// offsetOfLine returns where a line starts, or the end of a text that has no such line.
func offsetOfLine(text string, line int) (offset int, ok bool) {
	for ; line > 1 && offset < len(text); line-- {
		offset = min(len(text), lex.LineEnd(text, offset)+1)
	}
	return offset, offset < len(text)
}
