package watch

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A sketch is a sample of a file's lines: their lowest hashes, so that an edit takes only its share of them.
type sketch []uint32

const sketchSize = 8

// lineHashes passes over the lines that many files have.
func lineHashes(text []byte) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for line := range bytes.Lines(text) {
			line = bytes.TrimSpace(line)
			keyword, _, _ := bytes.Cut(line, []byte(" "))
			switch string(keyword) {
			case "", "package", "import", "from", "use", "using", "#include":
			default:
				if len(line) > len("});") && !yield(uint32(xxhash.Sum64(line))) {
					return
				}
			}
		}
	}
}

// sketchOf leaves out the lines of a file's neighbours, or one of those could pass for it.
func sketchOf(text []byte, neighbours map[uint32]bool) sketch {
	own := slices.DeleteFunc(slices.Sorted(lineHashes(text)), func(hash uint32) bool { return neighbours[hash] })
	own = slices.Compact(own)
	return own[:min(len(own), sketchSize)]
}

func (s sketch) String() string {
	encoded, _ := binary.Append(nil, binary.BigEndian, []uint32(s)) // numbers have a fixed size
	return hex.EncodeToString(encoded)
}

// parseSketch gives no lines for what is no sketch.
func parseSketch(text string) (s sketch) {
	encoded, _ := hex.DecodeString(text)
	for ; len(encoded) >= 4 && len(s) < sketchSize; encoded = encoded[4:] {
		s = append(s, binary.BigEndian.Uint32(encoded))
	}
	return s
}

// fits reports whether a file with these sorted hashes is the sketched one, or a part of it. Half of
// the lines must stand, or any if the file's path shows that it is the heir.
func (s sketch) fits(hashes []uint32, heir bool) bool {
	standing := 0
	for _, hash := range s {
		if _, found := slices.BinarySearch(hashes, hash); found {
			standing++
		}
	}
	return standing > 0 && (2*standing >= len(s) || heir)
}
