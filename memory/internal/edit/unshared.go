package edit

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// Git overwrites an ignored file without a word. So the first pull of a teammate's shared
// ledger would take away a private one, were that not linked under a second name.
const unsharedFile = record.Folder + "/learnings-unshared.jsonl"

// Displaced tells, in a line, of the private learnings that a pull has put out of sight.
func Displaced(p project.Project) (notes []string) {
	for _, unshared := range record.Files(p, unsharedFile) {
		if _, err := os.Lstat(unshared.Path); err != nil {
			continue
		}
		if learnings := unshared.Sibling(p, record.LearningsFile); shared(p, learnings) {
			if lacking, _ := lackedBy(learnings, unshared); len(lacking) > 0 { // what is unreadable is told elsewhere
				notes = append(notes, fmt.Sprintf("%s of yours set aside when git brought the shared ones; add with: %s memory share",
					term.Count(len(lacking), "learning"), self.Name))
			}
		}
	}
	return notes
}

// guardUnshared keeps the second name on a private ledger. Once the ledger
// is a shared one, it tells of the learnings that only the second name has.
func (e *edit) guardUnshared() {
	unshared := e.target.Sibling(e.project, unsharedFile)
	if e.project.GitDir == "" || unshared.Err != nil {
		return
	}
	if shared(e.project, e.target) {
		e.notes = append(e.notes, Displaced(e.project)...)
		return
	}
	ledgerInfo, err := os.Stat(e.target.Path)
	if linkInfo, linkErr := os.Stat(unshared.Path); err != nil || linkErr == nil && os.SameFile(ledgerInfo, linkInfo) {
		return
	}
	if e.dropUnshared() == nil {
		_ = os.Link(e.target.Path, unshared.Path) // not every file system has links
	}
}

// dropUnshared removes the name itself, and never what a link by that name leads to.
func (e *edit) dropUnshared() error {
	folder := e.target.Sibling(e.project, record.Folder)
	return store.Remove(filepath.Join(folder.Path, path.Base(unsharedFile)))
}
