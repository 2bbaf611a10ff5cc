package sqlite

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"maps"
	"math"
	"os"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

const (
	logMagic        = 0x377f0682
	logHeaderSize   = 32
	frameHeaderSize = 24
)

// log is a write-ahead log: the newest pages of a database that is in use.
type log struct {
	file *os.File
	// salt marks the frames of this use of the file, which is begun again after a checkpoint.
	salt []byte
	// frames has the offset of each page's last committed frame.
	frames map[uint32]int64
}

// openLog takes the frames up to the first that is torn or left over from an earlier use.
func openLog(path string, pageSize int) (log, error) {
	file, _, err := store.Open(path, math.MaxInt64)
	if store.Missing(err) {
		return log{}, nil
	} else if err != nil {
		return log{}, err
	}
	header, frame := make([]byte, logHeaderSize), make([]byte, frameHeaderSize+pageSize)
	l := log{file: file, salt: header[16:24], frames: map[uint32]int64{}}
	frames := bufio.NewReaderSize(file, 256<<10)
	read := func(into []byte) bool { _, err := io.ReadFull(frames, into); return err == nil }
	if !read(header) || binary.BigEndian.Uint32(header)&^1 != logMagic {
		return l, nil
	}
	sum := checksum{order: binary.LittleEndian}
	if header[3]&1 == 1 {
		sum.order = binary.BigEndian
	}
	sum.add(header[:24])
	uncommitted := map[uint32]int64{}
	for offset := int64(logHeaderSize); read(frame) && bytes.Equal(frame[8:16], l.salt); offset += int64(len(frame)) {
		sum.add(frame[:8])
		sum.add(frame[frameHeaderSize:])
		if uint64(sum.a)<<32|uint64(sum.b) != binary.BigEndian.Uint64(frame[16:]) {
			break
		}
		uncommitted[binary.BigEndian.Uint32(frame)] = offset
		if commits := binary.BigEndian.Uint32(frame[4:]) != 0; commits {
			maps.Copy(l.frames, uncommitted)
			clear(uncommitted)
		}
	}
	return l, nil
}

func (l log) page(number uint32, pageSize int) ([]byte, error) {
	frame := make([]byte, frameHeaderSize+pageSize)
	if _, err := l.file.ReadAt(frame, l.frames[number]); err != nil || !bytes.Equal(frame[8:16], l.salt) {
		return nil, ErrDamaged
	}
	return frame[frameHeaderSize:], nil
}

type checksum struct {
	order binary.ByteOrder
	a, b  uint32
}

func (c *checksum) add(data []byte) {
	for ; len(data) >= 8; data = data[8:] {
		c.a += c.order.Uint32(data) + c.b
		c.b += c.order.Uint32(data[4:]) + c.a
	}
}
