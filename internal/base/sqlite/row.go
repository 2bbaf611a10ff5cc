package sqlite

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

// Row is one row of a table. Columns are named in lower case. One that the table
// lacks, or that was added after the row was written, reads as NULL.
type Row struct {
	layout
	id     int64
	fields []field
}

// field is a value as it is stored. Its serial type says how to read it.
type field struct {
	serial uint64
	data   []byte
}

// Serial types. Those from 1 to 6 are integers, and those from firstSized on are blobs and text.
const (
	null       = 0
	float      = 7
	zero       = 8
	one        = 9
	firstSized = 12
)

func splitRecord(record []byte, columns int) ([]field, error) {
	end, rest := varint(record)
	start := len(record) - len(rest)
	if end < uint64(start) || end > uint64(len(record)) {
		return nil, ErrDamaged
	}
	fields := make([]field, 0, columns)
	for header, body := record[start:end], record[end:]; len(header) > 0 && len(fields) < columns; {
		var serial, size uint64
		if serial, header = varint(header); serial >= firstSized {
			size = (serial - firstSized) / 2
		} else {
			size = [firstSized]uint64{0, 1, 2, 3, 4, 6, 8, 8}[serial]
		}
		if size > uint64(len(body)) {
			return nil, ErrDamaged
		}
		fields, body = append(fields, field{serial, body[:size]}), body[size:]
	}
	return fields, nil
}

// Text returns a column as text: empty for NULL, and a number in decimal.
func (r Row) Text(column string) string {
	if column != "" && column == r.alias {
		return strconv.FormatInt(r.id, 10)
	}
	i := slices.Index(r.names, column)
	if i < 0 || i >= len(r.fields) {
		return ""
	}
	switch f := r.fields[i]; {
	case f.serial == zero || f.serial == one:
		return strconv.FormatUint(f.serial-zero, 10)
	case f.serial == null || f.serial > one:
		return string(f.data)
	case f.serial == float:
		return strconv.FormatFloat(math.Float64frombits(binary.BigEndian.Uint64(f.data)), 'f', -1, 64)
	default:
		n := int64(int8(f.data[0]))
		for _, b := range f.data[1:] {
			n = n<<8 | int64(b)
		}
		return strconv.FormatInt(n, 10)
	}
}

// Int returns a column that holds a whole number, and otherwise 0.
func (r Row) Int(column string) int64 {
	n, _ := strconv.ParseInt(r.Text(column), 10, 64)
	return n
}
