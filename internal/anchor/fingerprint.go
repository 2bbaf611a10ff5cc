package anchor

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
)

const (
	neighbours = 6 // tokens on each side that tell one copy from another
	headLength = 28
	tailLength = 12
)

// The second byte of a fingerprint has these flags, and in the five bits between them the length of the opening.
const (
	proseFlag    = 1 << 0
	blockFlag    = 1 << 1
	openingShift = 2
	twinnedFlag  = 1 << 7
)

// fingerprint describes content without holding any of it. It is stored, and its first
// byte names the lexer that made it: a change to its layout, or to the tokens, needs a new version.
type fingerprint struct {
	// Of a whole file, the trace has no line, and nothing that finds a run.
	trace
	// file and fileSize are of the whole text, for the quickest answer.
	file     uint64
	fileSize int
	// text and textSize are of the run's lines as written, for the next quickest.
	text     uint64
	textSize int
}

// hashedNeighbours are the surroundings that a fingerprint keeps.
type hashedNeighbours struct{ before, after uint32 }

func (n hashedNeighbours) precede(s *Source, i int) bool { return s.hashBefore(i) == n.before }
func (n hashedNeighbours) follow(s *Source, i int) bool  { return s.hashAfter(i) == n.after }

func fingerprintOf(s *Source, r run, whole bool) fingerprint {
	tokens := s.tokens()[r.from:r.to]
	f := fingerprint{
		file: xxhash.Sum64String(s.text), fileSize: len(s.text),
		trace: trace{lexer: s.syntax.Version, hash: hashOf(tokens, lex.Token.Key), tokens: len(tokens), prose: s == s.words},
	}
	if whole {
		return f
	}
	start, end := s.offsets(r)
	lines := s.text[lex.LineStart(s.text, start):lex.LineEnd(s.text, end)]
	f.line, f.text, f.textSize = s.lineAt(start), xxhash.Sum64String(lines), len(lines)
	f.around = hashedNeighbours{s.hashBefore(r.from), s.hashAfter(r.to)}
	f.block, f.opening = s.blockEnd(r.from) == r.to, s.openingOf(r)
	if f.lexer > lex.Plain {
		f.end, f.decorators, f.goesOn = separatorEdge, s.decoratorsAbove(start), s.goesOn(r)
	}
	f.copies = len(f.copiesIn(s))
	for i, t := range tokens {
		if i < headLength || i >= len(tokens)-tailLength {
			f.sketch = append(f.sketch, sketchOf(t))
		}
	}
	return f
}

func sketchOf(t lex.Token) byte { return byte(t.Hash >> 56) }

func (s *Source) hashBefore(i int) uint32 { return shortHash(s.tokens()[max(0, i-neighbours):i]) }

func (s *Source) hashAfter(i int) uint32 {
	return shortHash(s.tokens()[i:min(len(s.tokens()), i+neighbours)])
}

func shortHash(tokens []lex.Token) uint32 { return uint32(hashOf(tokens, spelling) >> 32) }

func (f fingerprint) String() string {
	flags := byte(f.opening.length) << openingShift
	if f.prose {
		flags |= proseFlag
	}
	if f.block {
		flags |= blockFlag
	}
	if f.twinned {
		flags |= twinnedFlag
	}
	packed := []byte{byte(f.lexer), flags}
	for _, hash := range []uint64{f.file, f.hash} {
		packed = binary.BigEndian.AppendUint64(packed, hash)
	}
	for _, n := range []int{f.fileSize, f.tokens, f.line, f.textSize, f.copies} {
		packed = binary.AppendUvarint(packed, uint64(n))
	}
	if f.lexer > lex.Plain {
		outside := uint64(f.decorators) << 1
		if f.goesOn {
			outside |= 1
		}
		packed = binary.AppendUvarint(packed, outside)
	}
	if around, ok := f.around.(hashedNeighbours); ok {
		packed = binary.BigEndian.AppendUint64(packed, f.text)
		packed = binary.BigEndian.AppendUint32(packed, around.before)
		packed = binary.BigEndian.AppendUint32(packed, around.after)
		packed = append(packed, f.sketch...)
	}
	if f.opening.length > 0 {
		packed = binary.BigEndian.AppendUint32(packed, f.opening.hash)
	}
	return base64.RawStdEncoding.EncodeToString(packed)
}

func parseFingerprint(text string) (f fingerprint, ok bool) {
	packed, err := base64.RawStdEncoding.DecodeString(text)
	if err != nil || len(packed) < 18 || packed[0] < byte(lex.Plain) || packed[0] > byte(lex.Canonical) {
		return f, false
	}
	f.lexer = lex.Version(packed[0])
	flags := packed[1]
	f.prose, f.block, f.twinned = flags&proseFlag != 0, flags&blockFlag != 0, flags&twinnedFlag != 0
	f.opening.length = int(flags &^ twinnedFlag >> openingShift)
	f.file, f.hash = binary.BigEndian.Uint64(packed[2:]), binary.BigEndian.Uint64(packed[10:])
	rest := bytes.NewBuffer(packed[18:])
	fields, outside := []*int{&f.fileSize, &f.tokens, &f.line, &f.textSize, &f.copies}, 0
	if f.lexer > lex.Plain {
		fields, f.end = append(fields, &outside), separatorEdge
	}
	for _, field := range fields {
		n, err := binary.ReadUvarint(rest)
		if err != nil || n > 1<<28 {
			return f, false
		}
		*field = int(n)
	}
	f.decorators, f.goesOn = outside>>1, outside&1 != 0
	if packed = rest.Bytes(); f.opening.length > 0 {
		if len(packed) < 4 {
			return f, false
		}
		f.opening.hash, packed = binary.BigEndian.Uint32(packed[len(packed)-4:]), packed[:len(packed)-4]
	}
	if f.line == 0 {
		return f, len(packed) == 0
	}
	if f.tokens == 0 || len(packed) != 16+min(f.tokens, headLength+tailLength) {
		return f, false
	}
	f.text, f.around = binary.BigEndian.Uint64(packed), hashedNeighbours{binary.BigEndian.Uint32(packed[8:]), binary.BigEndian.Uint32(packed[12:])}
	f.sketch = packed[16:]
	return f, true
}
