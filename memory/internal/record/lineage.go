package record

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Never stands for a time that a line does not give. Others are in milliseconds since 1970.
const Never = math.MinInt64

// Milliseconds gives Never for the zero time.
func Milliseconds(t time.Time) int64 {
	if t.IsZero() {
		return Never
	}
	return t.UnixMilli()
}

func timeAt(milliseconds int64) time.Time {
	if milliseconds == Never {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}

// A lineage says which parts of a line are older than its revision. A line must be whole for other
// readers, so a confirmation repeats words that it did not choose, and new words repeat a confidence.
// Other writers keep the field as they find it, so it also has what tells whether it is still true.
type lineage struct {
	// words is the hash of the words that were chosen at worded, and first that of the words before any lineage.
	words, first uint32
	worded       int64
	// weighed is when the confidence was last set, if that was before the revision at revised.
	weighed, revised int64
}

const lineageKey = "lineage"

func hashOf(text string) uint32 { return uint32(xxhash.Sum64String(text)) | 1 } // 0 is for none

func wordsOf(l *Learning) uint32 {
	words := make([]byte, 0, 1<<10) // on the stack
	words = append(append(words, l.Type...), 0)
	words = append(append(words, l.Subject...), 0)
	return uint32(xxhash.Sum64(append(words, l.Insight...))) | 1
}

func readLineage(written value) lineage {
	found := lineage{worded: Never, weighed: Never, revised: Never}
	hash := func(v value) uint32 {
		number, _ := strconv.ParseUint(v.text(), 16, 32) // a bad one matches no words
		return uint32(number)
	}
	for key, field := range written.members() {
		switch key {
		case "words":
			found.words = hash(field)
		case "first":
			found.first = hash(field)
		case "worded_at":
			found.worded = Milliseconds(field.time())
		case "weighed_at":
			found.weighed = Milliseconds(field.time())
		case "as_of":
			found.revised = Milliseconds(field.time())
		}
	}
	return found
}

func (l lineage) encode() []byte {
	members := []string{fmt.Sprintf(`"words":"%08x","first":"%08x"`, l.words, l.first)}
	for i, at := range []int64{l.worded, l.weighed, l.revised} {
		if at != Never {
			members = append(members, fmt.Sprintf(`"%s":"%s"`, [...]string{"worded_at", "weighed_at", "as_of"}[i], store.FormatTime(timeAt(at))))
		}
	}
	return []byte("{" + strings.Join(members, ",") + "}")
}

// Step is what a new revision changes, besides the anchors.
type Step struct{ Words, Standing bool }

// Stamp makes the line the revision that follows a learning's known ones, and takes text for the words that
// it started from. It counts even where the last one was made by a clock that ran ahead.
func (a *Amended) Stamp(now time.Time, known *Folded, text Copy, step Step) {
	revised := max(now.UnixMilli(), known.Revised+1)
	a.SetTime("revised_at", timeAt(revised))
	if text.Version == nil {
		return
	}
	line, _ := a.Line() // the caller gets the error from its own call
	l, _ := ParseLearning(line)
	next := lineage{words: wordsOf(&l), first: text.first, worded: text.Worded, weighed: Never, revised: Never}
	if next.first == 0 {
		next.first = text.Words
	}
	if step.Words {
		next.worded = revised
	}
	if !step.Standing {
		next.weighed, next.revised = known.Standing.weighed, revised
	}
	a.put(lineageKey, next.encode())
}
