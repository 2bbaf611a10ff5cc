package anchor

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

const (
	fingerprintVersion = 1
	neighbours         = 6 // tokens on each side that tell one copy from another
	headLength         = 28
	tailLength         = 12
)

// The second byte of a fingerprint has these flags, and in the five bits between them the length of the opening.
const (
	proseFlag    = 1 << 0
	blockFlag    = 1 << 1
	openingShift = 2
	twinnedFlag  = 1 << 7
)

// fingerprint describes content without holding any of it. It is stored, so a change to
// its layout, or to the way a language is split into tokens, needs a new version.
type fingerprint struct {
	// file and fileSize are of the whole text, for the quickest answer.
	file     uint64
	fileSize int
	// hash and tokens are of the anchored run. They alone decide that it stands.
	hash   uint64
	tokens int
	// prose says that the place held only comments, which are then what counts.
	prose bool

	// The rest is for an anchor to some lines.
	line          int    // of the first token
	text          uint64 // of the run's lines as written
	textSize      int
	copies        int  // of the run in its file
	twinned       bool // another file of its folder had a copy too, which must not be taken for a move
	before, after uint32

	// These find the run once it has changed.
	block   bool // it is one whole statement or declaration
	opening opening
	sketch  []byte // one byte for each of the first and the last tokens
}

func fingerprintOf(s *Source, r run, whole bool) fingerprint {
	tokens := s.tokens()[r.from:r.to]
	f := fingerprint{
		file: xxhash.Sum64String(s.text), fileSize: len(s.text),
		hash: hashOf(tokens, token.key), tokens: len(tokens), prose: s == s.words,
	}
	if whole {
		return f
	}
	start, end := s.offsets(r)
	lines := s.text[lineStart(s.text, start):lineEnd(s.text, end)]
	f.line, f.text, f.textSize = s.lineAt(start), xxhash.Sum64String(lines), len(lines)
	f.before, f.after = s.hashBefore(r.from), s.hashAfter(r.to)
	f.block, f.opening = s.blockEnd(r.from) == r.to, s.openingOf(r)
	f.copies = len(f.copiesIn(s))
	for i, t := range tokens {
		if i < headLength || i >= len(tokens)-tailLength {
			f.sketch = append(f.sketch, sketchOf(t))
		}
	}
	return f
}

func sketchOf(t token) byte { return byte(t.hash >> 56) }

func (s *Source) hashBefore(i int) uint32 { return shortHash(s.tokens()[max(0, i-neighbours):i]) }

func (s *Source) hashAfter(i int) uint32 {
	return shortHash(s.tokens()[i:min(len(s.tokens()), i+neighbours)])
}

func shortHash(tokens []token) uint32 { return uint32(hashOf(tokens, spelling) >> 32) }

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
	packed := []byte{fingerprintVersion, flags}
	for _, hash := range []uint64{f.file, f.hash} {
		packed = binary.BigEndian.AppendUint64(packed, hash)
	}
	for _, n := range []int{f.fileSize, f.tokens, f.line, f.textSize, f.copies} {
		packed = binary.AppendUvarint(packed, uint64(n))
	}
	if f.line > 0 {
		packed = binary.BigEndian.AppendUint64(packed, f.text)
		packed = binary.BigEndian.AppendUint32(packed, f.before)
		packed = binary.BigEndian.AppendUint32(packed, f.after)
		packed = append(packed, f.sketch...)
	}
	if f.opening.length > 0 {
		packed = binary.BigEndian.AppendUint32(packed, f.opening.hash)
	}
	return base64.RawStdEncoding.EncodeToString(packed)
}

func parseFingerprint(text string) (f fingerprint, ok bool) {
	packed, err := base64.RawStdEncoding.DecodeString(text)
	if err != nil || len(packed) < 18 || packed[0] != fingerprintVersion {
		return f, false
	}
	flags := packed[1]
	f.prose, f.block, f.twinned = flags&proseFlag != 0, flags&blockFlag != 0, flags&twinnedFlag != 0
	f.opening.length = int(flags &^ twinnedFlag >> openingShift)
	f.file, f.hash = binary.BigEndian.Uint64(packed[2:]), binary.BigEndian.Uint64(packed[10:])
	rest := bytes.NewBuffer(packed[18:])
	for _, field := range []*int{&f.fileSize, &f.tokens, &f.line, &f.textSize, &f.copies} {
		n, err := binary.ReadUvarint(rest)
		if err != nil || n > 1<<28 {
			return f, false
		}
		*field = int(n)
	}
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
	f.text, f.before, f.after = binary.BigEndian.Uint64(packed), binary.BigEndian.Uint32(packed[8:]), binary.BigEndian.Uint32(packed[12:])
	f.sketch = packed[16:]
	return f, true
}
