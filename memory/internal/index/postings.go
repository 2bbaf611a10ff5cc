package index

import (
	"iter"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

const (
	// subjectWeight is how many times a word of the subject counts.
	subjectWeight = 2
	// maxTerms bounds the memory that a ledger of nothing but new words can take.
	maxTerms = 1_000_000
	// totalsKey holds the number of learnings and of their words. No word has a space.
	totalsKey = "all words"
)

// part is the most prominent place that a term has in a learning.
type part int

const (
	inEvidence part = iota
	inInsight       // or in a file's name
	inSubject
	parts
)

// A posting says how often a term is in one learning.
type posting struct {
	row, count int
	length     int // of the learning, in words
	part       part
}

// postings decodes three numbers for each: the step from the row before,
// the count and the part as count*parts+part, and the length.
func postings(encoded []byte) iter.Seq[posting] {
	return func(yield func(posting) bool) {
		for rest, row := encoded, 0; len(rest) > 0; {
			step, count, length := takeNumber(&rest), takeNumber(&rest), takeNumber(&rest)
			row += step
			if !yield(posting{row, count / int(parts), length, part(count) % parts}) {
				return
			}
		}
	}
}

// termList is one term's postings, as they are gathered.
type termList struct {
	encoded []byte
	lastRow int
	// count and part are for the learning that is being read.
	count int
	part  part
}

type wordIndex struct {
	lists map[cache.Key]*termList
	// spelled saves stemming a word twice. It has nil for a word that says nothing.
	spelled map[string]*termList
	touched []*termList
	length  int
}

func (m *Memory) buildWords() (cache.Values, bool) {
	index := wordIndex{lists: map[cache.Key]*termList{}, spelled: map[string]*termList{}}
	read, words := 0, 0
	for row, l := range m.learnings() {
		read++
		words += index.add(row, l)
	}
	values := make(cache.Values, len(index.lists)+1)
	values[cache.KeyOf(totalsKey)] = addNumbers(nil, m.rows().count(), words)
	for key, list := range index.lists {
		values[key] = list.encoded
	}
	return values, read == m.rows().count()
}

// add returns the learning's length.
func (x *wordIndex) add(row int, l record.Learning) int {
	x.touched, x.length = x.touched[:0], 0
	x.count(l.Subject, inSubject, subjectWeight)
	for _, text := range append(filesOf(l), l.Insight) {
		x.count(text, inInsight, 1)
	}
	x.count(l.Evidence, inEvidence, 1)
	for _, list := range x.touched {
		list.encoded = addNumbers(list.encoded, row-list.lastRow, list.count*int(parts)+int(list.part), x.length)
		list.lastRow, list.count, list.part = row, 0, 0
	}
	return x.length
}

func (x *wordIndex) count(text string, in part, weight int) {
	eachWord(text, func(word string, _ form) {
		list := x.listFor(word)
		if list == nil {
			return
		}
		if list.count == 0 {
			x.touched = append(x.touched, list)
		}
		list.count, list.part = list.count+weight, max(list.part, in)
		x.length += weight
	})
}

func (x *wordIndex) listFor(word string) *termList {
	list, known := x.spelled[word]
	if known {
		return list
	}
	if term := stem(word); term != "" {
		key := cache.KeyOf(term)
		if list = x.lists[key]; list == nil && len(x.lists) < maxTerms {
			x.lists[key] = &termList{}
			return x.lists[key] // a word that was met only once may never come again
		}
	}
	if len(x.spelled) >= 1<<15 {
		clear(x.spelled) // the words that matter are soon back
	}
	x.spelled[strings.Clone(word)] = list // or the key would keep its whole line in memory
	return list
}
