package memorycmd

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

type memoryStats struct {
	Learnings int `json:"learnings"`
	Active    int `json:"active"`
	// Anchored and Stale are among the active ones.
	Anchored int `json:"anchored"`
	Stale    int `json:"stale"`
	Expired  int `json:"expired"`
	Doubted  int `json:"doubted"`

	Sessions    int     `json:"sessions"`
	Abandoned   int     `json:"abandoned"`
	MemoryFiles int     `json:"memory_files"`
	LastCleanup *string `json:"last_cleanup"`

	UnreadableLines int      `json:"unreadable_lines"`
	Problems        []string `json:"problems"`
}

func (a *app) statsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Count what is remembered, and name the lines that could not be read",
		Example: "  session-orchestrator memory stats --json",
		Args:    ui.Takes(),
		RunE: func(*cobra.Command, []string) error {
			remembered, err := a.store()
			if err != nil {
				return err
			}
			stats := gatherMemoryStats(a.Env, remembered)
			if asJSON {
				return a.PrintJSON(stats)
			}
			return a.Print(a.memoryStatsText(stats))
		},
	}
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

func gatherMemoryStats(env *project.Env, remembered *memory.Store) memoryStats {
	view := remembered.Read()
	defer view.Close()
	learnings, history := view.Census(), remembered.Sessions()
	stats := memoryStats{
		Learnings: learnings.Total(),
		Active:    learnings.Active, Anchored: learnings.Anchored, Stale: learnings.Stale, Expired: learnings.Expired, Doubted: learnings.Doubted,
		Sessions: history.Count(), Abandoned: history.Abandoned(), MemoryFiles: all.CountMemoryFiles(env),
		UnreadableLines: learnings.Damage.Lines.Count + history.Damage.Lines.Count, Problems: []string{},
	}
	if !history.Cleanup.IsZero() {
		stats.LastCleanup = new(store.FormatTime(history.Cleanup))
	}
	_, unreadCards := remembered.Cards()
	problems := slices.Concat(learnings.Damage.All(), history.Damage.All(), unreadCards, env.Config().Problems)
	if learnings.Secret != nil {
		problems = append(problems, learnings.Secret)
	}
	for _, problem := range problems {
		stats.Problems = append(stats.Problems, term.Scrub(problem.Error()))
	}
	return stats
}

func (a *app) memoryStatsText(stats memoryStats) string {
	cleanup := "never"
	if stats.LastCleanup != nil {
		cleanup = (*stats.LastCleanup)[:len(time.DateOnly)]
	}
	lines := []string{a.Screen.Table(nil, [][]string{
		{"learnings", fmt.Sprintf("%d (%d active, %d expired, %d doubted)", stats.Learnings, stats.Active, stats.Expired, stats.Doubted)},
		{"anchored", fmt.Sprintf("%d (%d stale)", stats.Anchored, stats.Stale)},
		{"sessions", fmt.Sprintf("%d (%d abandoned)", stats.Sessions, stats.Abandoned)},
		{"memory files", fmt.Sprint(stats.MemoryFiles)},
		{"last cleanup", cleanup},
	})}
	for _, problem := range stats.Problems {
		lines = append(lines, a.Screen.Paint(term.Warn, "⚠ ")+problem)
	}
	return strings.Join(lines, "\n")
}
