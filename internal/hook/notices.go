package hook

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// notice is the one line by which the person sees memory at work, or empty if they turned those off.
func (c *call) notice(verb string, entries []memory.Entry) string {
	const mostNamed, cells = 3, 90
	if len(entries) == 0 || !c.env.Notices() {
		return ""
	}
	titles := make([]string, len(entries))
	for i, entry := range entries {
		titles[i] = term.Cut(term.Scrub(entry.Title()), cells/min(len(entries), mostNamed))
		if entry.Stale() {
			titles[i] += " [stale]"
		}
	}
	return term.CutBytes("📚 "+verb+": "+term.List(titles, mostNamed), 600)
}

// tellOfSave shows what a tool call has saved, by our tool or our command. It looks the learning up, since the call may have failed.
func tellOfSave(c *call) (host.Reply, error) {
	const lately = 10 * time.Minute
	subjects := c.savedSubjects()
	if len(subjects) == 0 {
		return host.Reply{}, nil
	}
	view := memory.In(c.env).Read()
	defer view.Close()
	var saved []memory.Entry
	for _, subject := range subjects {
		entry, ok := view.Latest(subject)
		if !ok || c.env.Now.Sub(entry.Revised).Abs() > lately {
			continue
		}
		// A prompt need not bring the model its own words.
		if told := fmt.Sprint("saved:", entry.Key, ":", entry.Revised.UnixMilli()); slices.Contains(c.claim(told, entry.Key.Shown()), told) {
			saved = append(saved, entry)
		}
	}
	return host.Reply{Message: c.notice("Saved", saved)}, nil
}

func (c *call) savedSubjects() (subjects []string) {
	if name := strings.ReplaceAll(c.Tool.Name, "_", "-"); strings.HasSuffix(name, host.RememberTool) && strings.Contains(name, self.Name) {
		return []string{c.Tool.Input.Get("subject").Text()}
	}
	for _, step := range c.steps() {
		i := slices.Index(step.Words, "add")
		if i < 2 || step.Words[i-1] != "memory" {
			continue
		}
		for j, word := range step.Words {
			if subject, ok := strings.CutPrefix(word, "--subject="); ok {
				subjects = append(subjects, subject)
			} else if j > i && step.Words[j-1] == "--subject" {
				subjects = append(subjects, word)
			}
		}
	}
	return subjects
}
