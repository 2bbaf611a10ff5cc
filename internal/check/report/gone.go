package report

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/guard"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

const (
	// patience is for a checkout on a network drive that does not answer.
	patience = 500 * time.Millisecond
	// unnamedLife is how long a folder outlasts its last start, if that did not name its checkout.
	unnamedLife = 30 * 24 * time.Hour
)

// removeGone removes the folders of the checkouts that are gone, and their headers' readings.
func (f Folder) removeGone() {
	checks := filepath.Dir(f.dir)
	search := guard.Job[[]string]{Limit: patience, Run: func(context.Context) (gone []string, _ error) {
		folders, err := os.ReadDir(checks)
		for _, folder := range folders {
			if isGone(filepath.Join(checks, folder.Name(), eventFile)) {
				gone = append(gone, folder.Name())
			}
		}
		return gone, err
	}}
	if gone := guard.Run(context.Background(), []guard.Job[[]string]{search}, nil)[0].Value; len(gone) > 0 {
		state := cache.Folder(filepath.Dir(checks))
		state.Remove("check", gone...)
		state.Remove("header", gone...)
	}
}

func isGone(eventPath string) bool {
	event, _ := store.ReadValue(eventPath, store.MaxConfig) // one that cannot be read goes by its age
	if root := event.Get("root").Text(); root != "" {
		_, err := os.Lstat(root)
		return store.Missing(err)
	}
	info, err := os.Stat(eventPath)
	return err == nil && time.Since(info.ModTime()) > unnamedLife
}
