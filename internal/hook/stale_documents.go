package hook

import (
	"fmt"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

// maxDocumentBytes leaves the rest of a host's limit to the learnings of the same event.
const maxDocumentBytes = 3200

// warnOfStaleDocuments tells the model, once, which sentences to doubt in a document that a tool call names.
func warnOfStaleDocuments(c *call) (host.Reply, error) {
	if !c.TakesContext() {
		return host.Reply{}, nil
	}
	place, found := claims.Locate(c.env)
	if !found {
		return host.Reply{}, nil
	}
	keyOf := func(target string) string { return "document:" + place.FromProject(c.env, target) }
	var named []string
	for _, path := range relativeTo(place.Tree, c.Dir, c.files().Named) {
		if target, ok := place.HasDocument(path); ok && !c.seen(keyOf(target)) {
			named = append(named, target)
		}
	}
	if len(named) == 0 {
		return host.Reply{}, nil
	}
	stale, err := place.Stale(c.env)
	stale = slices.DeleteFunc(stale, func(d claims.StaleDocument) bool { return !slices.Contains(named, d.Target) })
	fitting := fittingDocuments(stale)
	var keys []string
	for _, d := range stale[:fitting] {
		keys = append(keys, keyOf(d.Target))
	}
	news := c.claim(keys...)
	if len(news) == 0 {
		return host.Reply{}, err
	}
	var lines []string
	for i, d := range stale[:fitting] {
		if slices.Contains(news, keys[i]) {
			lines = append(lines, describeStale(d)...)
		}
	}
	if fitting < len(stale) {
		lines = append(lines, "And "+term.Count(len(stale)-fitting, "more stale document")+".")
	}
	heading := fmt.Sprintf("This tool call names a stale document. Re-verify these sentences against the code before you rely on them. "+
		"All that changed: %s claims status --explain --doc PATH", all.Call(c.env))
	return host.Reply{Context: term.Frame(heading, lines)}, nil
}

// fittingDocuments counts those that one event has room for. The others wait for the next that names them.
func fittingDocuments(stale []claims.StaleDocument) int {
	size := 0
	for i, d := range stale {
		for _, line := range describeStale(d) {
			size += len(line) + 1
		}
		if i > 0 && size > maxDocumentBytes {
			return i
		}
	}
	return len(stale)
}

func describeStale(d claims.StaleDocument) []string {
	lines := []string{term.CutBytes(term.Inert(d.Path), 200) + ": " + d.Why}
	for _, sentence := range d.Sentences {
		lines = append(lines, "- "+sentence)
	}
	if d.Untold > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", d.Untold))
	}
	return lines
}
