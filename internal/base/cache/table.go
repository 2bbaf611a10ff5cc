package cache

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/cespare/xxhash/v2"
)

// A table is a hash table that is read in place, a few bytes at a time:
//
//	header  the number of slots
//	slots   key, offset, length, the value's checksum, the slot's checksum
//	values
//
// A slot's checksum covers the stamp, the number of slots and its own position. So whatever
// is read, even that a key is absent, has been checked, and nothing else need be.
const (
	headerSize = 4
	slotSize   = 24
)

var errUnusable = errors.New("the cache is out of date or damaged")

// Key names a value. Only a hash is stored, so a cache holds none of a project's text.
type Key uint64

// KeyOf returns the key for a name. It is never zero, which marks an empty slot.
func KeyOf(name string) Key { return Key(xxhash.Sum64String(name) | 1<<63) }

// Values are what a table is made from.
type Values map[Key][]byte

type slot struct {
	key                      Key
	offset, length, checksum uint32
}

type table struct {
	content io.ReaderAt
	size    int64
	stamp   uint64
	slots   uint32
}

func encodeTable(stamp uint64, values Values) []byte {
	t := table{stamp: stamp, slots: uint32(len(values)*3/2 + 1)}
	size := headerSize + slotSize*int(t.slots)
	total := size
	for _, value := range values {
		total += len(value)
	}
	content, slots := make([]byte, size, total), make([]slot, t.slots)
	for key, value := range values {
		i := t.home(key)
		for slots[i].key != 0 {
			i = (i + 1) % t.slots
		}
		slots[i] = slot{key, uint32(len(content)), uint32(len(value)), checksum(value)}
		content = append(content, value...)
	}
	binary.LittleEndian.PutUint32(content, t.slots)
	for i, s := range slots {
		encoded := t.encodeSlot(uint32(i), s)
		copy(content[headerSize+slotSize*i:], encoded[:])
	}
	return content
}

func openTable(content io.ReaderAt, size int64, stamp uint64) (table, error) {
	var header [headerSize]byte
	_, err := content.ReadAt(header[:], 0)
	t := table{content, size, stamp, binary.LittleEndian.Uint32(header[:])}
	if err != nil || t.slots == 0 {
		return table{}, errUnusable
	}
	return t, nil
}

func (t table) home(key Key) uint32 { return uint32(key) % t.slots }

func (t table) get(key Key) ([]byte, error) {
	for i := t.home(key); ; i = (i + 1) % t.slots {
		s, err := t.slot(i)
		if err != nil || s.key == 0 {
			return nil, err
		}
		if s.key == key {
			return t.value(s)
		}
	}
}

func (t table) slot(i uint32) (slot, error) {
	var read [slotSize]byte
	_, err := t.content.ReadAt(read[:], headerSize+slotSize*int64(i))
	order := binary.LittleEndian
	s := slot{Key(order.Uint64(read[:])), order.Uint32(read[8:]), order.Uint32(read[12:]), order.Uint32(read[16:])}
	if err != nil || t.encodeSlot(i, s) != read || int64(s.offset)+int64(s.length) > t.size {
		return slot{}, errUnusable
	}
	return s, nil
}

func (t table) encodeSlot(i uint32, s slot) (encoded [slotSize]byte) {
	order := binary.LittleEndian
	covered := order.AppendUint64(make([]byte, 0, 36), uint64(s.key))
	for _, field := range [...]uint32{s.offset, s.length, s.checksum, t.slots, i} {
		covered = order.AppendUint32(covered, field)
	}
	covered = order.AppendUint64(covered, t.stamp)
	copy(encoded[:20], covered)
	order.PutUint32(encoded[20:], checksum(covered))
	return encoded
}

func (t table) value(s slot) ([]byte, error) {
	value := make([]byte, s.length)
	if n, _ := t.content.ReadAt(value, int64(s.offset)); n != len(value) || checksum(value) != s.checksum {
		return nil, errUnusable
	}
	return value, nil
}

func checksum(content []byte) uint32 { return uint32(xxhash.Sum64(content)) }
