package phases

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

const (
	// maxNotes leaves lines for the other phases, since the banner never gives way.
	maxNotes     = 5
	maxNoteBytes = 300
)

// memoryNotes are the lines under the banner. Each says what would otherwise be a mystery.
func memoryNotes(s *start, unreadCards []error) []string {
	learnings, history := s.learnings(), s.history()
	notes := slices.Concat(
		damageNotes(learnings.Damage), damageNotes(history.Damage), unreadNotes(unreadCards),
		learningNotes(learnings, s.env.Config().SurfaceTopN), sessionNotes(history))
	if len(notes) > maxNotes {
		notes = append(notes[:maxNotes-1], fmt.Sprintf("%d more notes; see: %s memory stats", len(notes)-maxNotes+1, self.Name))
	}
	for i, note := range notes {
		notes[i] = "⚠ " + term.CutBytes(term.Scrub(note), maxNoteBytes)
	}
	return notes
}

func damageNotes(damage memory.Damage) []string {
	notes := unreadNotes(damage.Files)
	if lines := damage.Lines; lines.Count > 0 {
		first := lines.First[0]
		notes = append(notes, fmt.Sprintf("%s skipped (%s:%d is %v); see: %s memory stats",
			term.Count(lines.Count, "unreadable line"), filepath.Base(first.Path), first.Line, first.Err, self.Name))
	}
	if fields := damage.Fields; fields.Count > 0 {
		first := fields.First[0]
		note := fmt.Sprintf("%s:%d: %v", filepath.Base(first.Path), first.Line, first.Err)
		if fields.Count > 1 {
			note += fmt.Sprintf("; for %d more, see: %s memory stats", fields.Count-1, self.Name)
		}
		notes = append(notes, note)
	}
	return notes
}

func unreadNotes(files []error) (notes []string) {
	for _, err := range files {
		notes = append(notes, "Could not read "+err.Error())
	}
	return notes
}

func learningNotes(learnings memory.Overview, topN int) (notes []string) {
	if learnings.Returned > 0 {
		notes = append(notes, fmt.Sprintf("git brought back the text of %s; remove it with: %s memory sweep", term.Count(learnings.Returned, "forgotten learning"), self.Name))
	}
	if learnings.Stale > 0 {
		notes = append(notes, fmt.Sprintf("%s: %s; confirm or drop with: %s memory review", term.Count(learnings.Stale, "stale learning"), titlesOf(learnings.StaleOnes), self.Name))
	}
	if learnings.Expired > 0 && learnings.Active < memory.BannerSize {
		notes = append(notes, fmt.Sprintf("%s; renew with: %s memory review", term.Count(learnings.Expired, "expired learning"), self.Name))
	}
	if learnings.Doubted > 0 && learnings.Active == 0 && learnings.Damage.Fields.Count == 0 {
		notes = append(notes, fmt.Sprintf("%s of low confidence; see: %s memory list --all", term.Count(learnings.Doubted, "learning"), self.Name))
	}
	if rest := learnings.Active - topN; topN > 0 && rest > 10*topN {
		notes = append(notes, fmt.Sprintf("%d learnings left out of the model's top %d; see: %s memory list", rest, topN, self.Name))
	}
	return notes
}

func titlesOf(entries []memory.Entry) string {
	const mostNamed, bytesEach = 3, 60
	titles := make([]string, len(entries))
	for i, entry := range entries {
		titles[i] = term.CutBytes(term.Scrub(entry.Title()), bytesEach)
	}
	return term.List(titles, mostNamed)
}

func sessionNotes(history memory.History) []string {
	if history.Count() == 0 || history.Abandoned() < history.Count() {
		return nil
	}
	return []string{fmt.Sprintf("%s abandoned, none closed; see: %s check", term.Count(history.Count(), "session"), self.Name)}
}
