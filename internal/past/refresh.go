package past

import (
	"runtime"
	"slices"
	"sync"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/guard"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

// mostReaders bounds the memory of a first build.
const mostReaders = 4

// refresh reads what is new in the transcripts within a scope, and drops those that are gone.
func (x *index) refresh(p *Past, within *scope) error {
	known := make(map[origin]*entry, len(x.entries))
	for _, e := range x.entries {
		known[e.origin] = e
	}
	var due []*reading
	words := newRewrite(x)
	x.entries = x.entries[:0]
	for _, h := range all.Hosts {
		for _, source := range h.Sessions(p.env, false) {
			source.TalkOnly = true
			at := origin{h.Name, source.Path, source.Key}
			e := known[at]
			if delete(known, at); e == nil {
				e = &entry{origin: at}
			}
			x.entries = append(x.entries, e)
			changed := e.size != source.Size || e.modified != source.Modified.UnixNano()
			switch {
			case within.holds(e) && (changed || e.textSum == 0), changed && e.Dir == "", source.Dir != "" && source.Dir != e.Dir:
				if source.Size <= e.size {
					words.purge(e)
				}
				e.segment, due = "", append(due, &reading{entry: e, source: source})
			case e.textSum != 0 && (source.Size < e.size || within.all && !within.holds(e)):
				words.purge(e)
				e.forget()
			}
		}
	}
	for _, gone := range known {
		words.purge(gone)
	}
	if len(due) == 0 && len(known) == 0 && len(words.purged) == 0 {
		return nil
	}
	if err := words.begin(); err != nil {
		return err
	}
	x.readAll(p, due, within, words.add)
	words.flush()
	x.save()
	return nil
}

// readAll reads side by side, and hands the results to done, one at a time.
func (x *index) readAll(p *Past, due []*reading, within *scope, done func(*reading)) {
	var read, total int64
	waiting := make(chan *reading, len(due))
	left := make(map[*reading]int64, len(due))
	for _, r := range due {
		left[r] = max(0, r.source.Size-r.offset)
		total += left[r]
		waiting <- r
	}
	close(waiting)
	report := func() {
		if p.Progress != nil && total > 0 {
			p.Progress(read, total)
		}
	}
	report()
	var turn sync.Mutex
	finish := func(r *reading) {
		turn.Lock()
		defer turn.Unlock()
		if r.err != nil && !store.Missing(r.err) && p.Warn != nil {
			p.Warn(r.err)
		}
		done(r)
		r.turns, read = nil, read+left[r]
		report()
	}
	workers := min(runtime.GOMAXPROCS(0), mostReaders) + 1 // one is usually busy with done
	guard.Together(min(len(due), workers), func(int) {
		for r := range waiting {
			r.read(x, within)
			finish(r)
		}
	})
}

// dropGone is the part of refresh that needs no list of the transcripts.
func (x *index) dropGone(within *scope) {
	words, before := newRewrite(x), len(x.entries)
	allOff := within.env.Owner().PastOff
	x.entries = slices.DeleteFunc(x.entries, func(e *entry) bool {
		if e.textSum == 0 && !allOff {
			return false
		}
		if _, there := transcript.File(e.path); there && !allOff && within.holds(e) {
			return false
		}
		words.purge(e)
		return true
	})
	if len(x.entries) == before && before > 0 {
		return
	}
	if words.begin() != nil {
		x.catalog = catalog{}
	} else {
		words.flush()
	}
	x.save()
}
