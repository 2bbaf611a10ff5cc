package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"os"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Limits. A file and a line can be of any length, and are read in bounded memory.
const (
	// MaxText is how much is read of one string in a line that is longer than this.
	MaxText = 256 << 10
	// MaxLine is what may be left of a line after that. A longer one is skipped.
	MaxLine = 16 << 20
)

// A Parser gives the entries of one line, which is a JSON object. None means that it does not know the line.
type Parser func(line store.Value) []Entry

// ReadLines is Reader.Read for a file of JSON lines. It stops before a last line that is still being written.
// For TalkOnly it passes over the lines that have one of noTalk near their start, without parsing them.
func ReadLines(source Source, from Cursor, visit func(Entry) bool, parse Parser, noTalk ...string) (Cursor, error) {
	file, info, err := store.Open(source.Path, math.MaxInt64)
	if err != nil {
		return from, err
	}
	defer file.Close()
	if from.Offset > info.Size() || from.Sum != 0 && from != cursorAt(file, from.Offset) {
		return Cursor{}, ErrRewritten
	}
	left := info.Size() - from.Offset
	lines := bufio.NewReaderSize(io.NewSectionReader(file, from.Offset, left), int(min(left+1, 64<<10)))
	offset, text := from.Offset, shortener{}
	if source.TalkOnly {
		text.unwanted = noTalk
	}
	for more := true; more; {
		length, err := text.read(lines, '\n')
		if more = err == nil; !more && !errors.Is(err, io.EOF) {
			return from, &store.FileError{Path: source.Path, Err: err}
		}
		line, valid := text.object()
		if !valid && !more {
			break
		}
		offset += length
		if valid || len(bytes.TrimSpace(text.kept)) > 0 {
			more = give(line, parse, visit) && more
		}
	}
	return cursorAt(file, offset), nil
}

// ReadWhole is Reader.Read for a file that is one JSON object, which its host writes anew each time.
func ReadWhole(source Source, from Cursor, visit func(Entry) bool, parse Parser) (Cursor, error) {
	if from.Offset > 0 {
		return Cursor{}, ErrRewritten
	}
	file, _, err := store.Open(source.Path, math.MaxInt64)
	if err != nil {
		return from, err
	}
	defer file.Close()
	var text shortener
	length, err := text.read(bufio.NewReaderSize(file, 64<<10), 0) // JSON has no NUL
	if err != nil && !errors.Is(err, io.EOF) {
		return from, &store.FileError{Path: source.Path, Err: err}
	}
	whole, _ := text.object()
	give(whole, parse, visit)
	return Cursor{Offset: length}, nil
}

func give(line store.Value, parse Parser, visit func(Entry) bool) (more bool) {
	var entries []Entry
	if line != "" {
		entries = parse(line)
	}
	if len(entries) == 0 {
		return visit(Entry{Kind: Unknown})
	}
	for _, entry := range entries {
		if !visit(entry) {
			return false
		}
	}
	return true
}

func cursorAt(file *os.File, offset int64) Cursor {
	before := make([]byte, min(offset, 512))
	n, _ := file.ReadAt(before, offset-int64(len(before))) // a short read gives another sum
	return Cursor{offset, xxhash.Sum64(before[:n]) | 1}
}
