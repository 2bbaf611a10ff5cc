// Package edit changes a project's learnings: it adds, revises, forgets, archives and shares them.
// Each change is made under the locks of the files that it writes, and is on the disk when it returns.
package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

const (
	// lockWait is long, since each of many writers that came at once waits for the disk.
	lockWait = 30 * time.Second
	// otherLockWait is short, since the holder of a second lock may be waiting for our first.
	otherLockWait = 2 * time.Second
)

// ErrNoProject is memory.ErrNoProject.
var ErrNoProject = errors.New("not in a project")

// NoProject is ErrNoProject, worded for the user.
func NoProject() error {
	return &term.Problem{What: "this folder is not in a project, so it has no memory", Next: "go to a git repository, or make this one with: git init", Err: ErrNoProject}
}

// Writer changes the learnings of one project, and the user's.
type Writer struct {
	project project.Project
	env     *project.Env
}

// NewWriter finds the project, if there is one.
func NewWriter(env *project.Env) Writer {
	found, _ := env.Project()
	return Writer{found, env}
}

// Outcome is a learning as it stands after a change.
type Outcome struct {
	ID string `json:"id"`
	// Action is "added", "confirmed", "replaced", "known", "refused", or for a change such as "retire", "retired".
	Action     string          `json:"action"`
	Subject    string          `json:"subject,omitempty"`
	Confidence float64         `json:"confidence"`
	Scope      record.Scope    `json:"scope,omitempty"`
	Pinned     bool            `json:"pinned,omitempty"`
	Anchors    []anchor.Anchor `json:"anchors,omitempty"`
	// Watching are the paths and identifiers that it names, and that exist.
	Watching []string `json:"watching,omitempty"`
	// Replaced is the insight that it had before, if that was another.
	Replaced string `json:"replaced,omitempty"`
	// Notes tell the writer what they may not expect.
	Notes []string `json:"notes,omitempty"`
}

// reach is what an edit may write. Its locks are taken in this order.
type reach struct {
	user, journal, ledger bool
	// own takes this checkout's ledger, wherever it would otherwise write.
	own bool
	// dry writes nothing, and so locks nothing.
	dry bool
	// hook only takes in, and does not wait for another writer, who does that too.
	hook bool
}

func (r *reach) add(scope record.Scope) {
	r.user, r.journal, r.ledger = r.user || scope == record.User, r.journal || scope != record.User, r.ledger || scope == record.Project
}

// An edit is one locked look at the learnings, and the lines that follow from it.
type edit struct {
	Writer
	reach
	view    index.Editor
	sources record.Sources
	target  record.Source
	// sandboxed says that the journal is out of reach.
	sandboxed bool
	checker   *anchor.Checker
	notes     []string

	toJournal, toUser [][]byte
	listings          map[record.Source]*listing
	purge             purge
	// unlocks are called in reverse.
	unlocks []func()
}

// edit writes what change has staged. Then it calls after, if there is one, with the locks still held.
func (w Writer) edit(r reach, change func(*edit) error, after ...func(*edit) error) (notes []string, err error) {
	if r.journal && w.project.Root == "" {
		return nil, NoProject()
	}
	e := &edit{Writer: w, reach: r, sources: record.SourcesOf(w.env), checker: anchor.NewChecker(w.project), listings: map[record.Source]*listing{}}
	defer func() {
		for _, unlock := range slices.Backward(e.unlocks) {
			unlock()
		}
		// A hook has no time for it, a sandbox nowhere to keep it, and what was purged leaves no cache.
		if err == nil && !r.dry && !r.hook && !e.sandboxed && e.purge.tombstones == nil && !e.purge.everything && w.env.Dirs.Cache != "" {
			index.Refresh(w.env)
		}
	}()
	for _, step := range slices.Concat([]func(*edit) error{(*edit).lock, (*edit).read, (*edit).catchUp, change, (*edit).commit}, after) {
		if err := step(e); err != nil {
			return nil, unwritable(err)
		}
	}
	return e.notes, nil
}

func (e *edit) lock() error {
	e.target = record.OwnLedger
	if e.ledger && !e.own && record.Target(e.project, record.LearningsFile).Path != e.sources[e.target].Path {
		e.target = record.MainLedger
	}
	if e.dry {
		return nil
	}
	wait := lockWait
	if e.hook {
		wait = hookWait
	}
	if e.user {
		if err := e.lockUser(wait); err != nil {
			return err
		}
	}
	if e.journal {
		err := e.hold(e.sources[record.Journal].LockLog(wait))
		if e.sandboxed = denied(err); err != nil && !e.sandboxed {
			return err
		}
	}
	if !e.ledger {
		return nil
	}
	target := e.sources[e.target]
	err := e.hold(target.Lock(e.project, record.LearningsFile, wait))
	if err == nil {
		err = target.Writable()
	}
	if e.sandboxed && denied(err) {
		return nil // the save waits for a hook, which writes the ledger too
	}
	return err
}

func (e *edit) lockUser(wait time.Duration) error {
	file := e.sources[record.UserLedger]
	if file.Path == "" {
		return &term.Problem{What: "there is no folder for your own learnings, since HOME is not set", Next: "set HOME or XDG_DATA_HOME"}
	}
	err := e.hold(file.LockLog(wait))
	if err != nil && !errors.Is(err, store.ErrBusy) {
		return &term.Problem{What: "cannot write your own learnings: " + err.Error(), Next: "run this outside a sandbox, or see that the folder can be written", Err: err}
	}
	return err
}

func (e *edit) hold(unlock func(), err error) error {
	if err == nil {
		e.unlocks = append(e.unlocks, unlock)
	}
	return err
}

// denied is how a sandbox refuses.
func denied(err error) bool { return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) }

// read refuses to go on without a file that the change may write.
func (e *edit) read() error {
	e.view = index.Editor{Memory: index.Open(e.env)}
	e.unlocks = append(e.unlocks, e.view.Close)
	damage := e.view.Damage()
	for _, err := range damage.Files {
		for source, needed := range map[record.Source]bool{
			record.UserLedger: e.user, record.Journal: e.journal && !e.sandboxed, record.MainLedger: e.ledger, record.OwnLedger: e.ledger,
		} {
			if failed, ok := errors.AsType[*store.FileError](err); ok && needed && failed.Path == e.sources[source].Name {
				return &term.Problem{What: err.Error(), Next: "nothing was changed; repair the file, or move it away", Err: err}
			}
		}
	}
	if damage.Lines.Count > 0 {
		e.note("%s could not be read, the first at %v", term.Count(damage.Lines.Count, "line"), damage.Lines.First[0])
	}
	return nil
}

func (e *edit) note(format string, args ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, args...))
}

// removeTorn deletes what a killed writer left beside a file. It is hidden from git, and the next writer tries again.
func removeTorn(file record.File, prefix string) {
	for _, torn := range file.Beside(prefix) {
		if strings.HasSuffix(torn.Path, ".tmp") {
			_ = os.Remove(torn.Path)
		}
	}
}

// unwritable gives an error from the disk its next step.
func unwritable(err error) error {
	_, explained := errors.AsType[*term.Problem](err)
	switch {
	case explained:
		return err
	case errors.Is(err, store.ErrBusy):
		return &term.Problem{What: err.Error(), Next: "try again once that process is done", Err: err}
	case errors.Is(err, store.ErrTooLarge):
		return &term.Problem{What: err.Error(), Next: "archive what has expired with: " + self.Name + " memory sweep", Err: err}
	}
	return &term.Problem{What: "cannot write " + err.Error(), Next: "see that the disk has room, and that " + record.Folder + " is a folder that you can write to", Err: err}
}

func tooLong(what string, size, limit int) error {
	return &term.Problem{
		What: fmt.Sprintf("%s is too long: %d bytes, and the limit is %d", what, size, limit),
		Next: "say it in a few sentences, and point to the rest with --anchor",
	}
}

func days(n int) time.Duration { return time.Duration(n) * 24 * time.Hour }
