package learn

import (
	"os"
	"path"
	"path/filepath"

	"github.com/sessionorchestrator/session-orchestrator/internal/ledger"
	"github.com/sessionorchestrator/session-orchestrator/internal/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/term"
)

// Git overwrites an ignored file without a word. So the first pull of a teammate's shared
// ledger would take away a private one, were that not linked under a second name.
const unsharedFile = ledger.Folder + "/learnings-unshared.jsonl"

// guardUnshared keeps the second name on a private ledger. Once the ledger
// is a shared one, it tells of the learnings that only the second name has.
func (e *edit) guardUnshared() {
	unshared := e.target.Sibling(e.project, unsharedFile)
	if e.project.GitDir == "" || unshared.Err != nil {
		return
	}
	if e.shared(e.target) {
		if lacking, _ := lackedBy(e.target, unshared); len(lacking) > 0 {
			e.note("git replaced your private ledger with the shared one, and %s keeps %s of yours; add them with: %s memory share",
				unshared.Name, term.Count(len(lacking), "learning"), self.Name)
		}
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
	folder := e.target.Sibling(e.project, ledger.Folder)
	if err := os.Remove(filepath.Join(folder.Path, path.Base(unsharedFile))); !store.Missing(err) {
		return err
	}
	return nil
}
