package past

import (
	"encoding/binary"
	"errors"
)

// The index's files are rows of numbers and strings with nothing between. A search reads the whole
// catalog, and as JSON that would take most of its time.

var errDamaged = errors.New("the index of past sessions is damaged")

// A row ties the fields of one stored thing to its variables.
type row struct {
	numbers []*int64
	texts   []*string
}

func (r row) appendTo(stored []byte) []byte {
	for _, number := range r.numbers {
		stored = binary.AppendVarint(stored, *number)
	}
	for _, text := range r.texts {
		stored = append(binary.AppendVarint(stored, int64(len(*text))), *text...)
	}
	return stored
}

// cut sets the variables from the start of stored.
func (r row) cut(stored string) (rest string, err error) {
	ok := true
	next := func() int64 {
		number, size := binary.Varint([]byte(stored[:min(len(stored), binary.MaxVarintLen64)]))
		ok, stored = ok && size > 0, stored[max(0, size):]
		return number
	}
	for _, number := range r.numbers {
		*number = next()
	}
	for _, text := range r.texts {
		length := next()
		if length < 0 || length > int64(len(stored)) {
			return "", errDamaged
		}
		*text, stored = stored[:length], stored[length:]
	}
	if !ok {
		return "", errDamaged
	}
	return stored, nil
}
