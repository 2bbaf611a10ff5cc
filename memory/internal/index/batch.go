package index

import (
	"runtime"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/guard"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

const (
	batchBytes = 512 << 10
	// leastPerWorker is how many lines are worth waking a thread for.
	leastPerWorker = 200
	mostWorkers    = 4
)

// A batch is the lines that a pass has taken and not yet parsed, so that several cores can.
type batch struct {
	content []byte
	lines   []batchLine
	// unread has the content of the last of the pass's texts.
	unread [][]byte
	labels [mostWorkers][]cache.Key
}

type batchLine struct {
	at      record.Place
	number  int
	text    uint32
	content []byte
}

// full counts lines too, since a file may have nothing but short ones.
func (b *batch) full() bool { return len(b.content) >= batchBytes || len(b.lines) >= batchBytes/100 }

func (p *pass) take(at record.Place, number int, line []byte) {
	b, sum := &p.batch, xxhash.Sum64(line)
	b.content = append(b.content, line...)
	line = b.content[len(b.content)-len(line):]
	text, known := p.bySum[sum]
	if !known {
		text = uint32(len(p.texts))
		p.bySum[sum], p.texts, b.unread = text, append(p.texts, parsedLine{}), append(b.unread, line)
	}
	b.lines = append(b.lines, batchLine{at, number, text, line})
}

// settle parses the batch, and then gives each line to note, in order.
func (p *pass) settle(note func(batchLine, *parsedLine)) {
	b := &p.batch
	texts, workers := p.texts[len(p.texts)-len(b.unread):], min(runtime.GOMAXPROCS(0), mostWorkers, len(b.unread)/leastPerWorker+1)
	share := func(worker int) (from, to int) {
		return len(texts) * worker / workers, len(texts) * (worker + 1) / workers
	}
	guard.Together(workers, func(worker int) {
		labels := b.labels[worker][:0]
		for i, to := share(worker); i < to; i++ {
			texts[i], labels = p.parse(b.unread[i], labels)
		}
		b.labels[worker] = labels
	})
	for worker := range workers {
		for i, to := share(worker); i < to; i++ {
			texts[i].fromLabel += uint32(len(p.labels))
			texts[i].toLabel += uint32(len(p.labels))
		}
		p.labels = append(p.labels, b.labels[worker]...)
	}
	for _, line := range b.lines {
		text := &p.texts[line.text]
		if note(line, text); !text.refused {
			p.lines = append(p.lines, seenLine{text.key.of(line.at.Source == record.UserLedger), line.at, line.text})
		}
	}
	b.content, b.lines, b.unread = b.content[:0], b.lines[:0], b.unread[:0]
}

// parse keeps nothing of the line but numbers.
func (m *Memory) parse(line []byte, labels []cache.Key) (parsedLine, []cache.Key) {
	kept, holdsSecret := record.Kept(line)
	l, err := record.Glance(line)
	if err != nil {
		return parsedLine{refused: true, holdsSecret: holdsSecret}, labels
	}
	text := parsedLine{
		Version: l.Version(), key: keyOf(l.ID, false), sum: xxhash.Sum64(kept),
		fromLabel: uint32(len(labels)), flawed: l.Flaw != nil, holdsSecret: holdsSecret,
	}
	labels = m.appendLabels(labels, l)
	text.toLabel = uint32(len(labels))
	return text, labels
}
