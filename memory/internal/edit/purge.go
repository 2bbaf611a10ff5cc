package edit

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// A purge takes the text of forgotten learnings out of the files.
type purge struct {
	tombstones map[string][]byte
	// checkouts includes the files of the working trees, and everything any learning, known or not.
	checkouts, everything bool
	// asked is false where a merge has brought text back, and what cannot be written can wait.
	asked bool
}

func (p *purge) add(k *index.Known) {
	if p.tombstones == nil {
		p.tombstones = map[string][]byte{}
	}
	p.tombstones[k.ID] = k.Line(k.Standing)
}

// from also removes a damaged line that names an id. A ledger is left with one tombstone, for git to carry.
func (p *purge) from(file record.File, isLedger bool) error {
	buried := map[string]bool{}
	return file.Rewrite(func(line []byte) []byte {
		l, err := record.ParseLearning(line)
		if err != nil {
			l.ID = damagedID(line)
		}
		tombstone := p.tombstones[l.ID]
		switch {
		case tombstone == nil && (!p.everything || l.ID == "" || err == nil && l.Forgotten()):
			return line
		case err != nil || buried[l.ID]:
			return nil
		case l.Forgotten():
			tombstone = line
		case !isLedger:
			return nil
		}
		buried[l.ID] = true
		return tombstone
	}, nil)
}

// damagedID is empty for a line where two records were run together, since one is another's.
func damagedID(line []byte) string {
	_, rest, _ := bytes.Cut(line, []byte(`"id":`))
	id, quoted := bytes.CutPrefix(bytes.TrimSpace(rest), []byte(`"`))
	id, _, closed := bytes.Cut(id, []byte(`"`))
	if !bytes.HasPrefix(line, []byte("{")) || !quoted || !closed || bytes.Contains(rest, []byte(`"id":`)) {
		return ""
	}
	return string(id)
}

// holders are the files beside a ledger that can hold a learning's text: the archive, and backups of both.
func (w Writer) holders(ledger record.File) []record.File {
	archive := ledger.Sibling(w.project, record.ArchiveFile)
	return append(slices.DeleteFunc(archive.Beside("learnings"), func(file record.File) bool {
		return file.Path == ledger.Path || file.Path == archive.Path || strings.HasSuffix(file.Path, ".lock")
	}), archive)
}

func (e *edit) purgeAll() error {
	p := &e.purge
	if p.tombstones == nil && !p.everything {
		return nil
	}
	e.view.Close()
	var err error
	logs := []record.File{e.sources[record.Journal]}
	switch {
	case !e.journal:
		logs = []record.File{e.sources[record.UserLedger]}
	case e.sandboxed:
		logs = e.view.Waiting()
		if p.asked {
			e.note("the journal is out of reach from here; its copy of the text goes at the session's next event")
		}
	}
	for _, log := range logs {
		removeTorn(log, "."+filepath.Base(log.Path))
		err = errors.Join(err, p.from(log, false))
	}
	ledgers := []record.File{e.sources[record.MainLedger], e.sources[record.OwnLedger]}
	for _, other := range record.OtherWorktrees(e.project) {
		if files := record.Files(other.Project, record.LearningsFile); p.asked && !e.sandboxed && other.Root != e.project.Main {
			ledgers = append(ledgers, files[len(files)-1])
		}
	}
	for _, ledger := range ledgers {
		if p.checkouts && ledger.Root != "" && ledger.Sibling(e.project, record.Folder).Exists() {
			err = errors.Join(err, e.inCheckout(ledger, func() error {
				removeTorn(ledger, ".learnings")
				err := p.from(ledger, true)
				for _, file := range e.holders(ledger) {
					err = errors.Join(err, p.from(file, false))
				}
				return err
			}))
		}
	}
	e.dropCaches()
	if err == nil || !p.asked {
		return nil
	}
	return &term.Problem{
		What: "the learning is no longer shown, but a copy of its text remains: " + err.Error(),
		Next: "the next save from where that file can be written removes it", Err: err,
	}
}
