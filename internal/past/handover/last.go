package handover

import (
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Last returns the session to hand over to the one that is starting: the latest in this checkout that
// did work, or where none did, the latest that was asked anything. One that goes on has had those before it.
func Last(env *project.Env, sessionID string, goesOn bool) (last *Record, ok bool) {
	checkout, _ := env.Project()
	path := pathFor(env, checkout)
	if path == "" {
		return nil, false
	}
	f := load(path)
	due := func(r *Record) bool {
		gone, behind := r.look(env.Now)
		return r.SessionID != sessionID && (gone || behind)
	}
	catchUp := func(f *file) {
		f.drop(func(r *Record) bool {
			gone, _ := r.look(env.Now)
			return gone && r.SessionID != sessionID
		})
		for _, r := range f.records {
			if due(r) { // it was killed, or is still running
				f.fixes = append(f.fixes, r.catchUp(env.Now, checkout, mostAtStart)...)
			}
		}
	}
	if f.stored == "" || slices.ContainsFunc(f.records, due) {
		updated, _ := update(path, lockWait/10, func(f *file) {
			if catchUp(f); f.stored == "" {
				f.records = discover(env, checkout, sessionID)
			}
		})
		if updated != nil {
			f = updated
		} else { // a state folder that cannot be written
			catchUp(f)
			f.tidy()
		}
	}
	for _, r := range f.records {
		switch {
		case r.SessionID == sessionID && goesOn:
			return nil, false
		case r.SessionID == sessionID:
		case r.worked():
			return r, true
		case last == nil && !r.empty():
			last = r
		}
	}
	return last, last != nil
}

// discover looks once for the sessions from before we were installed.
func discover(env *project.Env, checkout project.Project, sessionID string) (found []*Record) {
	const mostOpened = 60
	type candidate struct {
		host *host.Host
		transcript.Source
	}
	var candidates []candidate
	for _, h := range all.Hosts {
		for _, source := range h.Sessions(env, true) {
			candidates = append(candidates, candidate{h, source})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return b.Modified.Compare(a.Modified) })
	for _, c := range candidates[:min(len(candidates), mostOpened)] {
		about, left := transcript.About{Dir: c.Dir}, firstEntries
		_, _ = c.host.Transcripts.Read(c.Source, transcript.Cursor{}, func(e transcript.Entry) bool { // one that cannot be read has no folder
			about.Take(e)
			left--
			return left > 0 && (about.Dir == "" || about.SessionID == "")
		})
		if about.Dir == "" || about.SessionID == "" || about.SessionID == sessionID || about.Subagent {
			continue
		}
		if theirs, _ := project.Find(about.Dir, env.Getenv); theirs.Root != checkout.Root {
			continue
		}
		r := &Record{Host: c.host.Name, SessionID: about.SessionID, Dir: about.Dir}
		if c.Key == "" { // its fixes may be long out of date, and are left
			r.transcript = c.Path
			r.catchUp(env.Now, checkout, mostAtStart)
		} else if !r.readRows(env.Now, checkout, c.Source) {
			continue
		}
		if r.At.IsZero() {
			r.At = c.Modified
		}
		if !r.empty() {
			found = append(found, r)
		}
		if r.worked() || len(found) == 2*maxRecords {
			break
		}
	}
	return found
}

// readRows reads a session that is in a database, where a record cannot follow it. It reports whether that was all of it.
func (r *Record) readRows(now time.Time, checkout project.Project, source transcript.Source) (whole bool) {
	left := mostRows
	r.take(checkout, now, func(visit func(transcript.Entry) bool) {
		_, err := all.Named(r.Host).Transcripts.Read(source, transcript.Cursor{}, func(e transcript.Entry) bool { left--; return visit(e) && left > 0 })
		whole = err == nil && left > 0 && now.Sub(source.Modified) < unbacked
	})
	return whole
}
