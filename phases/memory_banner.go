package phases

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

const (
	bannerCells = 80
	// bannerBytes bounds a line of accents, which take no cells.
	bannerBytes  = 1000
	firstSession = "📚 Memory: 0 entries yet (first session). I'll start learning from this session forward."
)

func memoryBannerPhase() phase {
	return phase{name: "memory-banner", run: showMemory, gate: func(s *start) string {
		switch {
		case s.Source == Compact:
			return "it was shown before the compaction"
		case !s.env.Config().MemoryBanner:
			return "memory.banner.enabled is off"
		}
		return persisting(s)
	}}
}

func showMemory(_ context.Context, s *start) ([]block, error) {
	learnings, history := s.learnings(), s.history()
	cards, unreadCards := s.cards()
	notes := memoryNotes(s, unreadCards)

	lines := []string{firstSession}
	known := learnings.Total() + history.Count() + len(cards)
	unreadable := learnings.Damage.Lost() || history.Damage.Lost() || len(unreadCards) > 0
	if known > 0 || unreadable {
		lines = []string{"📚 Loaded from memory"}
		for _, entry := range learnings.Best[:min(memory.BannerSize, len(learnings.Best))] {
			lines = append(lines, bullet(entry))
		}
		lines = append(lines, statsLine(all.CountMemoryFiles(s.env), history, s.env.Now))
		for _, card := range cards {
			lines = append(lines, cutLine("  "+card.Name+" — "+card.Excerpt, bannerCells))
		}
	}
	if offer := importOffer(s); offer != "" {
		notes = append(notes, offer)
	}
	banner := say(person, keep, strings.Join(append(lines, notes...), "\n"))
	banner.tellsCuts = true
	return []block{banner}, nil
}

// bullet cuts the subject to make room for what follows it, and the type only when that leaves none.
func bullet(entry memory.Entry) string {
	const start = "  • "
	subject := term.Scrub(entry.Title())
	facts := fmt.Sprintf(" (%s, %s)", entry.Figure(), term.Scrub(entry.Kind()))
	cells := bannerCells - term.Width(entry.Mark())
	if room := cells - term.Width(start+facts); room > 1 {
		subject = term.Cut(subject, room)
	}
	return cutLine(start+subject+facts, cells) + entry.Mark()
}

func cutLine(line string, cells int) string { return term.CutBytes(term.Cut(line, cells), bannerBytes) }

func statsLine(memoryFiles int, history memory.History, now time.Time) string {
	cleanup := "last cleanup: never"
	if !history.Cleanup.IsZero() {
		cleanup = "last cleanup " + term.Count(int(max(0, now.Sub(history.Cleanup))/(24*time.Hour)), "day") + " ago"
	}
	return fmt.Sprintf("%s · %s ever · %s", term.Count(memoryFiles, "memory file"), term.Count(history.Count(), "session"), cleanup)
}
