package telemetrycmd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/outbox"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

const usageDays = 30

// tally counts sessions by a label.
type tally map[string]int

// usageReport counts the sessions in this machine's own history.
type usageReport struct {
	Sessions int   `json:"sessions"`
	Days     tally `json:"days"`
	Hosts    tally `json:"hosts"`
	Duration tally `json:"duration"`
	Shown    tally `json:"learnings_shown"`
	Stale    tally `json:"learnings_stale"`
	Skills   tally `json:"skills"`
	Trouble  tally `json:"phases_failed"`
}

func (a *app) reportCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Chart your own recent sessions",
		Long:  "Chart the latest records that this machine has made, sent or not. Nothing leaves the machine.",
		Example: `  session-orchestrator telemetry report
  session-orchestrator telemetry report --json`,
		Args: ui.Takes(),
		RunE: func(*cobra.Command, []string) error {
			records, err := outbox.History(a.Env.Dirs)
			switch report := countUsage(records, a.Env.Now.Location()); {
			case err != nil:
				return err
			case asJSON:
				return a.PrintJSON(report)
			case report.Sessions > 0:
				return a.Print(a.chartUsage(report))
			}
			if standing := consent.Check(a.Env); !standing.Send {
				return a.Print("No session is recorded, and telemetry is off: " + term.Scrub(standing.Reason) + "\nSee: session-orchestrator telemetry --help")
			}
			return a.Print("No session is recorded yet. The next one that starts will be, at its end.")
		},
	}
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

func countUsage(records []telemetry.Record, zone *time.Location) usageReport {
	report := usageReport{len(records), tally{}, tally{}, tally{}, tally{}, tally{}, tally{}, tally{}}
	for _, record := range records {
		report.Days[record.Time.In(zone).Format(time.DateOnly)]++
		report.Hosts[record.Host]++
		report.Duration[record.Duration]++
		report.Shown[record.LearningsShown]++
		report.Stale[record.LearningsStale]++
		for _, skill := range record.Skills {
			report.Skills[strings.TrimPrefix(skill, self.Name+":")]++
		}
		for name, status := range record.Phases {
			if status != "ran" && status != "skipped" {
				report.Trouble[name]++
			}
		}
	}
	return report
}

func (a *app) chartUsage(report usageReport) string {
	const longestBar = 30
	counts := []string{"0", "1-5", "6-15", "16-50", ">50"}
	var rows [][]string
	for _, chart := range []struct {
		title string
		tally tally
		order []string // of buckets; other labels go by their counts
	}{
		{"Host", report.Hosts, nil},
		{"Duration", report.Duration, []string{"<15m", "15-60m", "1-3h", ">3h"}},
		{"Learnings shown", report.Shown, counts},
		{"Learnings stale", report.Stale, counts},
		{"Skills", report.Skills, nil},
		{"Phases failed", report.Trouble, nil},
	} {
		labels := slices.SortedFunc(maps.Keys(chart.tally), func(x, y string) int {
			return cmp.Or(slices.Index(chart.order, x)-slices.Index(chart.order, y), chart.tally[y]-chart.tally[x], cmp.Compare(x, y))
		})
		for i, label := range labels {
			count, title := chart.tally[label], ""
			if i == 0 {
				rows, title = append(rows, nil), a.Screen.Paint(term.Strong, chart.title)
			}
			bar := strings.Repeat("█", max(1, longestBar*count/report.Sessions))
			rows = append(rows, []string{title, term.Scrub(label), fmt.Sprintf("%3d", count), a.Screen.Paint(term.Accent, bar)})
		}
	}
	heading := term.Count(report.Sessions, "session") + " on this machine since " + slices.Min(slices.Collect(maps.Keys(report.Days)))
	return a.Screen.Paint(term.Strong, heading) + "\n\n" + a.chartDays(report.Days) + "\n" + a.Screen.Table(nil, rows)
}

// chartDays draws a column for each recent day, today last.
func (a *app) chartDays(days tally) string {
	counts := make([]int, usageDays)
	for i := range counts {
		counts[i] = days[a.Env.Now.AddDate(0, 0, i+1-usageDays).Format(time.DateOnly)]
	}
	heights, most := []rune("·▁▂▃▄▅▆▇█"), slices.Max(counts)
	var columns strings.Builder
	for _, count := range counts {
		columns.WriteRune(heights[(count*(len(heights)-1)+max(0, most-1))/max(1, most)])
	}
	return a.Screen.Paint(term.Strong, "Last "+strconv.Itoa(usageDays)+" days") + "     " + a.Screen.Paint(term.Accent, columns.String()) +
		a.Screen.Paint(term.Faint, fmt.Sprintf("  at most %d a day", most))
}
