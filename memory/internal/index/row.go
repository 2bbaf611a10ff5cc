package index

import (
	"encoding/binary"
	"iter"
	"math"
	"time"
)

// A row is all that choosing needs to know of a learning, and where its line is. It has no text.
type row struct {
	key        Key
	confidence float64
	// The times are in milliseconds since 1970, or never.
	created, reinforced, expires int64
	offset, length               uint32
	source                       uint8
	anchored                     bool
}

const (
	rowSize = 50
	never   = math.MinInt64
)

func milliseconds(t time.Time) int64 {
	if t.IsZero() {
		return never
	}
	return t.UnixMilli()
}

// position orders rows as their lines are in the ledgers.
func (r row) position() uint64 { return uint64(r.source)<<32 | uint64(r.offset) }

// rows are encoded rows, end to end.
type rows []byte

func (all rows) add(r row) rows {
	order := binary.LittleEndian
	for _, field := range [...]uint64{uint64(r.key), math.Float64bits(r.confidence), uint64(r.created), uint64(r.reinforced), uint64(r.expires)} {
		all = order.AppendUint64(all, field)
	}
	all = order.AppendUint32(order.AppendUint32(all, r.offset), r.length)
	if r.anchored {
		return append(all, r.source, 1)
	}
	return append(all, r.source, 0)
}

func (all rows) count() int { return len(all) / rowSize }

func (all rows) at(i int) row {
	b, order := (*[rowSize]byte)(all[i*rowSize:]), binary.LittleEndian
	return row{
		key: Key(order.Uint64(b[0:])), confidence: math.Float64frombits(order.Uint64(b[8:])),
		created: int64(order.Uint64(b[16:])), reinforced: int64(order.Uint64(b[24:])), expires: int64(order.Uint64(b[32:])),
		offset: order.Uint32(b[40:]), length: order.Uint32(b[44:]), source: b[48], anchored: b[49] == 1,
	}
}

// newestFirst suits a shortlist, which is quickest when it meets the best early.
func (all rows) newestFirst() iter.Seq[row] {
	return func(yield func(row) bool) {
		for i := all.count() - 1; i >= 0; i-- {
			if !yield(all.at(i)) {
				return
			}
		}
	}
}
