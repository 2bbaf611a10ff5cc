// Package sample is the invented project that the demo starts in.
package sample

import (
	_ "embed"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// Name is the project's folder.
const Name = "corner-shop"

//go:embed project.txtar
var archive string

// Write makes the project at root, with its dates counted back from now.
func Write(root string, now time.Time) error {
	var dates []string
	for name, ago := range map[string]time.Duration{
		"{last start}": 17 * time.Hour, "{last end}": 16 * time.Hour,
		"{last week}": 6 * 24 * time.Hour, "{last month}": 26 * 24 * time.Hour,
	} {
		dates = append(dates, name, store.FormatTime(now.Add(-ago)))
	}
	for _, file := range txtar.Parse([]byte(strings.NewReplacer(dates...).Replace(archive))).Files {
		if err := store.WriteVolatile(filepath.Join(root, file.Name), store.Shared, file.Data); err != nil {
			return err
		}
	}
	return nil
}
