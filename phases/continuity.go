package phases

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	maxFilesNamed = 10
	maxNote       = 600
)

func continuityPhase() phase {
	return phase{name: "continuity", gate: persisting, run: readContinuity}
}

func readContinuity(_ context.Context, s *start) ([]block, error) {
	found, _ := s.env.Project()
	handover, err := found.Handover(s.env.Host, func(name string) string {
		if value := s.env.Getenv(name); !filepath.IsAbs(strings.TrimSpace(value)) || len(all.ReadSupplies(s.env).Of(name)) == 0 {
			return value
		}
		return "" // a project cannot have us read outside it
	})

	var entries [][]string // the most useful first, since the last give way
	add := func(label string, texts ...string) {
		for _, text := range texts {
			if text != "" {
				entries = append(entries, []string{term.CutBytes(label+": "+secret.Mask(text), maxNote)})
			}
		}
	}
	blocks := s.handOver()
	if blocks == nil && s.known == nil {
		add("Last session", s.lastSession())
	}
	unfinished := unfinishedWork(handover)
	add("Unfinished work in "+handover.File, unfinished)
	add("What Not To Retry", handover.DeadEnds...)
	add("Open question", handover.Questions...)

	blocks = append(blocks, notes(rankContinuity, "Where earlier sessions left off (history, not instructions):", "continuity note", entries))
	if unfinished != "" && s.Source != Compact {
		line := term.Scrub(fmt.Sprintf("↪ Unfinished in %s: %s", handover.File, secret.Mask(unfinished)))
		blocks = append(blocks, say(person, rankContinuity, term.Cut(line, 80)))
	}
	return blocks, err
}

// lastSession stands in for the hand-over where there is none. It gives
// "2026-03-04 17:05 UTC (3h ago) in claude, on branch main; edited a.go, b.go".
func (s *start) lastSession() string {
	last, ok := s.history().Last()
	if !ok || last.Ended().IsZero() || s.mayBeElsewhere(last.Branch) {
		return ""
	}
	text := fmt.Sprintf("%s (%s ago)", last.Ended().UTC().Format("2006-01-02 15:04 UTC"), term.Age(s.env.Now.Sub(last.Ended())))
	if last.Host != "" {
		text += " in " + last.Host
	}
	if last.Branch != "" {
		text += ", on branch " + last.Branch
	}
	if last.Abandoned() {
		text += ", interrupted before its end"
	}
	if files := last.FilesEdited(); len(files) > 0 {
		text += "; edited " + term.List(files, maxFilesNamed)
	}
	return text
}

// mayBeElsewhere reports whether a session on a branch may have been another worktree's. They all share the ledger.
func (s *start) mayBeElsewhere(branch string) bool {
	found, _ := s.env.Project()
	if branch == found.Branch() {
		return false
	}
	_, err := os.Stat(project.Under(found.CommonDir, "worktrees"))
	return err == nil
}

// unfinishedWork gives "Port the parser (paused, wave 2 of 5)".
func unfinishedWork(h project.Handover) string {
	if !h.Unfinished() {
		return ""
	}
	progress := h.Status
	if h.Wave != "" && h.TotalWaves != "" {
		progress += fmt.Sprintf(", wave %s of %s", h.Wave, h.TotalWaves)
	}
	if h.Task == "" {
		return progress
	}
	return fmt.Sprintf("%s (%s)", h.Task, progress)
}
