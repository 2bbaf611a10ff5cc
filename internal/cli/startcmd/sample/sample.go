// Package sample is the invented project that the demo starts in.
package sample

import (
	_ "embed"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// Name is the project's folder.
const Name = "corner-shop"

//go:embed project.txtar
var archive string

// Write makes the project at root, with its dates counted back from now.
func Write(root string, now time.Time) error {
	var dates []string
	for name, ago := range map[string]time.Duration{
		"{last start}": 17 * time.Hour, "{last end}": lastEnd,
		"{last week}": 6 * 24 * time.Hour, "{last month}": 26 * 24 * time.Hour,
	} {
		dates = append(dates, name, store.FormatTime(now.Add(-ago)))
	}
	for _, file := range txtar.Parse([]byte(strings.NewReplacer(dates...).Replace(archive))).Files {
		if err := store.WriteVolatile(filepath.Join(root, file.Name), store.Shared, file.Data); err != nil {
			return err
		}
	}
	return learnAndOutdate(root, now)
}

// learnAndOutdate saves a learning about some code, and then changes that code.
func learnAndOutdate(root string, now time.Time) error {
	remembered, err := memory.Open(root, memory.Options{Now: func() time.Time { return now }})
	if err != nil {
		return err
	}
	if _, err := remembered.Add(memory.Draft{
		Type: "convention", Subject: "shipping-is-free-from-50-euros", Confidence: 0.9,
		Insight: "A basket of 50 euros or more ships free, before any discount.", Anchors: []string{"shop/shipping.go:L4-L9"},
	}); err != nil {
		return err
	}
	source := filepath.Join(root, "shop", "shipping.go")
	code, err := store.ReadText(source, store.MaxSource)
	if err != nil {
		return err
	}
	return store.WriteVolatile(source, store.Shared, []byte(strings.Replace(code, "5000", "7500", 1)))
}
