package record

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// MaxAnchors bounds the files that one learning can make us read.
const MaxAnchors = 100

// AnchorList returns the learning's anchors. One that was written by hand as
// "PATH:L1-L2" has no fingerprint, and what names no path is no anchor.
func (l Learning) AnchorList() []anchor.Anchor {
	if l.Anchors == nil {
		return nil
	}
	var anchors []anchor.Anchor
	for item := range store.Value(l.Anchors).Items() {
		if a := readAnchor(value(item)); a.Path != "" && len(anchors) < MaxAnchors {
			anchors = append(anchors, a)
		}
	}
	return anchors
}

// HeldByCode reports whether code, and not the calendar, decides when the learning is out of date.
func (l Learning) HeldByCode() bool {
	return slices.ContainsFunc(l.AnchorList(), func(a anchor.Anchor) bool { return a.Fingerprint != "" })
}

func readAnchor(item value) (a anchor.Anchor) {
	a.Place, _ = anchor.ParsePlace(item.text()) // a bad one has no path
	for key, field := range item.members() {
		switch key {
		case "path":
			a.Path = field.text()
		case "start":
			a.Start = field.lineNumber()
		case "end":
			a.End = field.lineNumber()
		case "fingerprint":
			a.Fingerprint = field.text()
		case "fingerprint2":
			a.Fingerprint2 = field.text()
		case "symbol":
			a.Symbol = field.text()
		}
	}
	return a
}

func (v value) lineNumber() int {
	number, _, _ := v.number()
	return int(max(0, min(number, 1<<30)))
}
