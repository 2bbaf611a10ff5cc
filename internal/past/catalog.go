package past

import (
	"encoding/binary"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

// An origin is where a transcript is.
type origin struct{ host, path, key string }

// textFile names the file that holds what was said in it. A name that began with the hash would pass for a checkout's cache, and be tidied away.
func (o origin) textFile() string {
	return "text-" + strconv.FormatUint(xxhash.Sum64String(o.host+"\x00"+o.path+"\x00"+o.key), 16)
}

// An entry is what is known of one transcript. Of one that no query has reached, that is only where it worked.
type entry struct {
	origin
	// Subagent is not stored: such a transcript has no opening.
	transcript.About
	// clone is the project that Dir was in when we first looked. It outlasts a removed worktree.
	clone string
	// size and modified are the transcript's when we last looked.
	size, modified int64
	indexed
}

// indexed is what reading a transcript gave.
type indexed struct {
	// offset and sum are the cursor.
	offset, sum    int64
	started, ended int64
	// opening is the first request. A session without one is not shown.
	opening string
	// textSum is the checksum of the text file, and zero until the transcript was read.
	textSum int64
	// segment holds its words, as that segment's document number doc.
	segment string
	doc     int64
}

func (e *entry) row() row {
	return row{
		[]*int64{&e.size, &e.modified, &e.offset, &e.sum, &e.started, &e.ended, &e.textSum, &e.doc},
		[]*string{&e.host, &e.path, &e.key, &e.SessionID, &e.Dir, &e.Branch, &e.Title, &e.ForkOf, &e.clone, &e.opening, &e.segment},
	}
}

// A catalog has an entry for each transcript.
type catalog struct{ entries []*entry }

// sealOf covers the program's version, since a newer reader may find more in the same transcripts.
func sealOf(rows []byte) uint64 {
	return xxhash.Sum64(rows) ^ xxhash.Sum64String("past 2 "+self.Version())
}

func (c catalog) encode() []byte {
	var rows []byte
	for _, e := range c.entries {
		rows = e.row().appendTo(rows)
	}
	return binary.LittleEndian.AppendUint64(rows, sealOf(rows))
}

// decodeCatalog takes a damaged one for empty.
func decodeCatalog(stored []byte) (c catalog) {
	end := len(stored) - 8
	if end < 0 || binary.LittleEndian.Uint64(stored[end:]) != sealOf(stored[:end]) {
		return catalog{}
	}
	var next entry
	fields := next.row()
	for rest := string(stored[:end]); rest != ""; {
		var err error
		if rest, err = fields.cut(rest); err != nil {
			return catalog{}
		}
		c.entries = append(c.entries, new(next))
	}
	return c
}
