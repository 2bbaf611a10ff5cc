package store

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
)

// Line is one line of a file, as UTF-8 and without its line end.
type Line struct {
	Number  int
	Offset  int64  // of Text in the file, unless the file's encoding is wide
	Text    []byte // valid until the next line is read; empty when TooLong
	TooLong bool   // over MaxLine
}

// ScanLines calls visit for each line of r, in bounded memory, until it returns false.
func ScanLines(r io.Reader, visit func(Line) bool) error {
	lines := bufio.NewReaderSize(r, 32<<10)
	head, _ := lines.Peek(4) // a read error comes back below
	found := DetectEncoding(head)
	skipped, _ := lines.Discard(len(found.mark))
	if found.Wide() {
		lines = bufio.NewReader(found.utf16.NewDecoder().Reader(lines))
	}
	var long []byte
	for number, offset := 1, int64(skipped); ; number++ {
		text, err := lines.ReadSlice('\n')
		length := len(text)
		if errors.Is(err, bufio.ErrBufferFull) {
			long = append(long[:0], text...)
			for errors.Is(err, bufio.ErrBufferFull) {
				text, err = lines.ReadSlice('\n')
				if length += len(text); length <= MaxLine {
					long = append(long, text...)
				}
			}
			text = long
		}
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return err
		}
		line := Line{Number: number, Offset: offset, TooLong: length > MaxLine}
		if !line.TooLong {
			line.Text = bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r"))
		}
		if length == 0 || !visit(line) || last {
			return nil
		}
		offset += int64(length)
	}
}

// ReadTail returns the whole lines within the last n bytes of a UTF-8 file of any size.
func ReadTail(path string, n int64) ([][]byte, error) {
	file, info, err := Open(path, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	from := max(0, info.Size()-n)
	tail := make([]byte, info.Size()-from)
	read, err := file.ReadAt(tail, from)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fileError(path, err)
	}
	lines := bytes.Split(bytes.TrimRight(tail[:read], "\r\n"), []byte("\n"))
	if from > 0 {
		lines = lines[1:]
	}
	return lines, nil
}

// AppendLines adds lines to a file in its own encoding and line ends, after
// closing a torn last line. A failed write is taken back. The caller holds the lock.
func AppendLines(path string, access Access, lines ...[]byte) error {
	if err := os.MkdirAll(filepath.Dir(path), access.folder()); err != nil {
		return fileError(path, err)
	}
	var file *os.File
	err := whileHeld(func() (err error) {
		file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND|nonBlocking, access.file())
		return err
	})
	if err != nil {
		return fileError(path, err)
	}
	return fileError(path, errors.Join(appendLines(file, lines), file.Close()))
}

func appendLines(file *os.File, lines [][]byte) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return ErrNotRegular
	}
	head := make([]byte, min(info.Size(), 8<<10))
	last := make([]byte, min(info.Size(), 2))
	if _, err := file.ReadAt(head, 0); err != nil {
		return err
	}
	if _, err := file.ReadAt(last, info.Size()-int64(len(last))); err != nil {
		return err
	}
	start, found := Decode(head)
	end := LineEnd(start)

	var added, padding []byte
	if found.Wide() && info.Size()%2 == 1 { // it was torn within a character, and all that follows would be out of step
		padding = []byte{' '}
	}
	if len(start) > 0 && (padding != nil || !bytes.HasSuffix(last, found.encodeUnmarked([]byte("\n")))) {
		added = append(added, end...)
	}
	for _, line := range lines {
		added = append(append(added, line...), end...)
	}
	if _, err := file.Write(append(padding, found.encodeUnmarked(added)...)); err != nil {
		_ = file.Truncate(info.Size()) // failing that, the next append closes the torn line
		return err
	}
	return nil
}
