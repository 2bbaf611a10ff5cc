package handover

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/setup"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	// maxRecords is enough for the sessions that run side by side in one checkout.
	maxRecords = 5
	// unbacked is how long a record is kept that has no transcript to go with: as long as most hosts keep theirs.
	unbacked = 30 * 24 * time.Hour
)

// A file holds one checkout's records, the latest first.
type file struct {
	path    string
	records []*Record
	// fixes were found by a start, and wait for an event at which they can be saved and told of.
	fixes  []setup.Fix
	stored store.Value
}

func folder(env *project.Env) string { return project.Under(env.Dirs.State, "hand-over") }

func pathFor(env *project.Env, checkout project.Project) string {
	return project.Under(folder(env), checkout.Key()+".json")
}

// load takes a damaged file for none, since the transcripts have it all.
func load(path string) *file {
	f := &file{path: path}
	f.stored, _ = store.ReadValue(path, store.MaxConfig)
	var records, fixes store.Value
	_ = store.Fields{"sessions": &records, "fixes": &fixes}.Decode(f.stored)
	for item := range records.Items() {
		if r := new(Record); item.IsObject() && r.fields().Decode(item) == nil && r.SessionID != "" && r.offset >= 0 {
			f.records = append(f.records, r)
		}
	}
	for item := range fixes.Items() {
		if fix := new(setup.Fix); item.IsObject() && fix.Fields().Decode(item) == nil {
			f.fixes = append(f.fixes, *fix)
		}
	}
	return f
}

// update changes a file under the lock, and returns it as it then is.
func update(path string, wait time.Duration, change func(*file)) (*file, error) {
	unlock, err := store.Lock(filepath.Join(filepath.Dir(path), filepath.Base(path)[:1]+".lock"), store.Private, wait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	f := load(path)
	change(f)
	f.tidy()
	records := store.Array(f.records, func(r *Record) store.Value { return r.fields().Encode() })
	all := store.Fields{"sessions": &records}
	if len(f.fixes) > 0 {
		all["fixes"] = new(store.Array(f.fixes, func(fix setup.Fix) store.Value { return fix.Fields().Encode() }))
	}
	if content := all.Encode(); content != f.stored {
		err = store.WriteVolatile(path, store.Private, []byte(content))
	}
	return f, err
}

// tidy orders the records, and keeps few. Of sessions that have ended it keeps the two latest that did work, in case one's transcript goes.
func (f *file) tidy() {
	slices.SortStableFunc(f.records, func(a, b *Record) int { return b.At.Compare(a.At) })
	worked := 0
	f.drop(func(r *Record) bool {
		needless := r.ended && (worked >= 2 || worked == 1 && !r.worked())
		if r.ended && r.worked() {
			worked++
		}
		return needless
	})
	if latest := slices.IndexFunc(f.records, (*Record).worked); latest >= maxRecords {
		f.records[maxRecords-1] = f.records[latest]
	}
	f.records = f.records[:min(len(f.records), maxRecords)]
}

// following reports whether a session's is the latest record in a file, and is fed by its transcript. It decodes nothing.
func following(path, sessionID string) bool {
	stored, _ := store.ReadValue(path, store.MaxConfig)
	for r := range stored.Get("sessions").Items() {
		return r.Get("id").Text() == sessionID && r.Get("offset") != "" && r.Get("first") != "" && r.Get("ended") == "" && stored.Get("fixes") == ""
	}
	return false
}

func (f *file) find(sessionID string) *Record {
	if i := slices.IndexFunc(f.records, func(r *Record) bool { return r.SessionID == sessionID }); i >= 0 {
		return f.records[i]
	}
	return nil
}

func (f *file) drop(unwanted func(*Record) bool) { f.records = slices.DeleteFunc(f.records, unwanted) }

// look reports whether a record must go, or else whether its transcript has more to tell.
func (r *Record) look(now time.Time) (gone, behind bool) {
	if r.transcript == "" {
		return now.Sub(r.At) > unbacked, r.typed != ""
	}
	source, there := transcript.File(r.transcript)
	return !there, int(source.Size) != r.size || r.typed != ""
}

// Sweep drops the records whose transcripts are gone, and all of them where past sessions are turned off.
func Sweep(env *project.Env) {
	if env.Owner().PastOff && folder(env) != "" {
		_ = os.RemoveAll(folder(env)) // a later sweep tries again
	}
	Forget(env)
	gone := func(r *Record) bool {
		gone, _ := r.look(env.Now)
		return gone
	}
	names, _ := os.ReadDir(folder(env)) // no folder, no records
	for _, name := range names {
		if path := filepath.Join(folder(env), name.Name()); strings.HasSuffix(path, ".json") && slices.ContainsFunc(load(path).records, gone) {
			_, _ = update(path, 0, func(f *file) { f.drop(gone) })
		}
	}
}

// SweepDaily is Sweep, unless one was made today.
func SweepDaily(env *project.Env) {
	marker, today := project.Under(folder(env), "swept"), env.Now.UTC().Format(time.DateOnly)
	if last, _ := store.ReadText(marker, store.MaxConfig); last == today {
		return
	}
	Sweep(env)
	if _, err := os.Stat(folder(env)); err == nil {
		_ = store.WriteVolatile(marker, store.Private, []byte(today)) // or the next end sweeps again
	}
}

// Forget removes this checkout's records, if past sessions are turned off in it.
func Forget(env *project.Env) {
	if checkout, ok := env.Project(); ok && folder(env) != "" && env.PastOff() != "" {
		_ = store.Remove(pathFor(env, checkout)) // the next start tries again
	}
}
