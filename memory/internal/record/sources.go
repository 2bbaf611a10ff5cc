package record

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	hosts "github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Scope is whom a learning reaches.
type Scope string

// The scopes. Package memory describes them.
const (
	Project Scope = "project"
	Private Scope = "private"
	User    Scope = "user"
)

// Source is one of the files that a read is the union of.
type Source uint8

// The sources. Of two copies of one revision, that in the later source counts.
const (
	UserLedger Source = iota
	MainArchive
	OwnArchive
	// Unshared is the second name that earlier versions gave a private ledger, once a pull has taken the first.
	Unshared
	// Journal has every revision that the clone wrote, where git leaves it alone.
	Journal
	// Waiting are the saves that could not reach the journal.
	Waiting
	MainLedger
	OwnLedger
	SourceCount
)

// Ledger reports whether the source is in a working tree, where others read and edit it.
func (s Source) Ledger() bool { return s == MainLedger || s == OwnLedger }

// Archive reports whether a sweep writes to the source.
func (s Source) Archive() bool { return s == MainArchive || s == OwnArchive }

// Journal reports whether the source is the journal, or on its way there.
func (s Source) Journal() bool { return s >= Unshared && s <= Waiting }

const (
	// UnsharedFile is the file of Unshared.
	UnsharedFile = Folder + "/learnings-unshared.jsonl"
	journalName  = "journal.jsonl"
)

// Sources has the file of each source. One that the project lacks has no path, and nor has Waiting.
type Sources [SourceCount]File

// SourcesOf gives only the user's ledger outside a project.
func SourcesOf(env *project.Env) (all Sources) {
	if path := project.Under(env.Dirs.DataHome, self.Name, "learnings.jsonl"); path != "" {
		all[UserLedger] = File{Path: path, Name: path, access: store.Private}
	}
	p, ok := env.Project()
	if !ok {
		return all
	}
	all[UserLedger].Err = planted(env, p, all[UserLedger].Path)
	ledgers := Files(p, LearningsFile)
	own := ledgers[len(ledgers)-1]
	all[Journal], all[OwnLedger], all[OwnArchive] = journalOf(p), own, own.beside(p, ArchiveFile)
	if len(ledgers) > 1 {
		all[MainLedger], all[MainArchive] = ledgers[0], ledgers[0].beside(p, ArchiveFile)
	}
	for _, ledger := range ledgers {
		if link := ledger.beside(p, UnsharedFile); link.Path != "" && !SameFile(link.Path, ledger.Path) {
			all[Unshared] = link
		}
	}
	return all
}

// planted is an error if the user's ledger is a file of the project, which made itself the home folder.
func planted(env *project.Env, p project.Project, ledger string) error {
	if _, inside := p.Rel(p.Root, ledger); ledger == "" || !inside {
		return nil
	}
	moved := hosts.ReadSupplies(env).Of("HOME", "USERPROFILE", "LOCALAPPDATA")
	if len(moved) == 0 {
		return nil
	}
	return &store.FileError{Path: ledger, Err: fmt.Errorf("is not taken for your own, since the project sets %s in %s", moved[0].Name, moved[0].File)}
}

// beside is Sibling for a file that is seldom there, and has no path then.
func (f File) beside(p project.Project, rel string) File {
	if _, err := os.Lstat(filepath.Join(f.Root, filepath.FromSlash(rel))); err != nil {
		return File{}
	}
	return f.Sibling(p, rel)
}

// SameFile reports whether two names lead to one file.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return cmp.Or(err, otherErr) == nil && os.SameFile(first, second)
}

// journalOf puts the journal of a folder without git among the waiting saves, so that it is taken in after a "git init".
func journalOf(p project.Project) File {
	if p.CommonDir == "" {
		journal := fileIn(p, p.Root, path.Join(waitingAtRoot, journalName))
		journal.access = store.Private
		return journal
	}
	path := filepath.Join(p.CommonDir, self.Name, journalName)
	name, inside := p.Rel(p.Root, path)
	if !inside {
		name = path
	}
	return File{Path: path, Name: name, access: store.Private}
}

// LockLog excludes the other writers of the journal or of the user's ledger. It fails where the file cannot be written.
func (f File) LockLog(wait time.Duration) (unlock func(), err error) {
	if f.Err != nil {
		return nil, f.Err
	}
	if f.Root != "" {
		if err := hideFolder(filepath.Dir(f.Path)); err != nil {
			return nil, err
		}
	}
	if unlock, err = store.Lock(f.Path+".lock", f.access, wait); err != nil {
		return nil, f.named(err)
	}
	file, err := os.OpenFile(f.Path, os.O_RDWR|os.O_CREATE, 0o600) // a sandbox may well let us lock
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, file.Close()
}
