package index

import (
	"encoding/binary"
	"math"

	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// A row is all that choosing needs to know of a learning, and where its latest words are. It has no text.
type row struct {
	key        Key
	confidence float64
	// The times are in milliseconds since 1970, or record.Never.
	created, reinforced, expires int64
	record.Place
	flags Flags
}

// Flags are the facts of a row that are true or false. The index counts the rows with each.
type Flags uint32

// The flags. Those that a writer acts on are exported.
const (
	anchored Flags = 1 << iota
	watched
	pinned
	private
	user
	setupFix
	// composite is for a learning that no one line has all of.
	composite
	forgotten
	archived
	// orphan is for a line without an id that only the journal still has.
	orphan

	// UnjournaledMain and UnjournaledOwn say that a ledger has a revision which the journal lacks.
	UnjournaledMain
	UnjournaledOwn
	// UnjournaledEnd says that the journal does not know that the learning was forgotten or archived.
	UnjournaledEnd
	// LackingMain and LackingOwn say that a ledger lacks the latest of a project's learning.
	LackingMain
	LackingOwn
	// Waited says that a revision is among the saves that wait for the journal.
	Waited
	// TextInCheckout and TextInJournal say where the text of a forgotten learning still is.
	TextInCheckout
	TextInJournal

	flagCount = iota
	gone      = forgotten | archived
)

func (r row) is(flags Flags) bool { return r.flags&flags != 0 }

func (r row) scope() record.Scope {
	switch {
	case r.is(user):
		return record.User
	case r.is(private):
		return record.Private
	}
	return record.Project
}

const rowSize = 44 + record.PlaceSize

func (r row) appendTo(page []byte) []byte {
	for _, field := range [...]uint64{uint64(r.key), math.Float64bits(r.confidence), uint64(r.created), uint64(r.reinforced), uint64(r.expires)} {
		page = binary.LittleEndian.AppendUint64(page, field)
	}
	return r.AppendTo(binary.LittleEndian.AppendUint32(page, uint32(r.flags)))
}

func (r *row) decode(encoded []byte) {
	b, order := (*[rowSize]byte)(encoded), binary.LittleEndian
	r.key, r.confidence = Key(order.Uint64(b[0:])), math.Float64frombits(order.Uint64(b[8:]))
	r.created, r.reinforced, r.expires = int64(order.Uint64(b[16:])), int64(order.Uint64(b[24:])), int64(order.Uint64(b[32:]))
	r.flags, r.Place = Flags(order.Uint32(b[40:])), record.PlaceAt(b[44:])
}
