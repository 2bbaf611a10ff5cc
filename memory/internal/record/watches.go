package record

import (
	"cmp"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/watch"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// WatchesKey holds the paths and identifiers that a learning named, and that existed, when it was saved.
const WatchesKey = "watches"

// Note is what the learning says, for finding names in. Evidence tells how a thing was found out, so it counts only in place of an insight.
func (l *Learning) Note() watch.Note {
	return watch.Note{Text: l.Subject + "\n" + cmp.Or(l.Insight, l.Evidence), Files: l.FilePaths}
}

// Watches returns the recorded names that the learning still speaks of.
func (l *Learning) Watches() (names []watch.Name) {
	if l.watches == "" {
		return nil
	}
	for item := range store.Value(l.watches).Items() {
		var n watch.Name
		for key, field := range value(item).members() {
			switch key {
			case "symbol":
				n.Symbol = field.text()
			case "path":
				n.Path = field.text()
			case "sketch":
				n.Sketch = field.text()
			case "twinned":
				n.Twinned = field == "true"
			}
		}
		if n.Path != "" && len(names) < watch.MaxNames {
			names = append(names, n)
		}
	}
	note := l.Note()
	return slices.DeleteFunc(names, func(n watch.Name) bool { return !n.Of(note) })
}
