package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// Title is the first of the banner's lines.
const Title = "📦 session-orchestrator active"

// Fallback stands in for a report that is not the latest start's. The model fills in <model>.
const Fallback = Title + `
   ├── Agent: <model>
   └── Session check: checks unavailable (run session-orchestrator check)`

const (
	metadataOpen  = "<!-- session-orchestrator banner "
	metadataClose = " -->"
	lockWait      = 500 * time.Millisecond
)

// Write saves the banner of the start that Begin returned, unless a later one has begun.
func (f Folder) Write(event Event, banner string, completed bool, now time.Time) error {
	// Under a lock, or a slow start could put its report over that of the one that overtook it.
	unlock, err := store.Lock(f.path("lock"), store.Private, lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	if f.Event().RunID != event.RunID {
		return nil
	}
	eventTime := "none"
	if event.Time > 0 {
		eventTime = FormatTime(event.Time)
	}
	text := fmt.Sprintf("%sevent_ts=%s run_id=%s completed=%t rendered_at=%s%s\n%s\n",
		metadataOpen, eventTime, event.RunID, completed, now.UTC().Format(time.RFC3339), metadataClose, banner)
	return store.WriteVolatile(f.path(reportFile), store.Private, []byte(text))
}

// Report is a saved banner. The fallback has no metadata.
type Report struct {
	Current  bool   `json:"current"`
	Metadata string `json:"metadata"`
	Banner   string `json:"banner"`
}

// Read returns the report if it belongs to the latest start, and otherwise the fallback.
// File times play no part: a copy or a restored backup has a new one.
func (f Folder) Read() Report {
	text, _ := store.ReadText(f.path(reportFile), store.MaxConfig) // no text, no metadata
	lines := store.SplitLines(strings.TrimSpace(text))
	if len(lines) < 2 || !belongsTo(f.Event(), lines[0]) {
		return Report{Banner: Fallback}
	}
	for i, line := range lines {
		lines[i] = term.Scrub(line)
	}
	return Report{Current: true, Metadata: lines[0], Banner: strings.Join(lines[1:], "\n")}
}

func belongsTo(event Event, metadata string) bool {
	pairs, opens := strings.CutPrefix(metadata, metadataOpen)
	pairs, closes := strings.CutSuffix(pairs, metadataClose)
	fields := map[string]string{}
	for pair := range strings.FieldsSeq(pairs) {
		key, value, _ := strings.Cut(pair, "=")
		fields[key] = value
	}
	if !opens || !closes || event.RunID == "" || fields["run_id"] != event.RunID {
		return false
	}
	if fields["event_ts"] == "none" {
		return event.Time <= 0
	}
	seconds, err := strconv.ParseFloat(fields["event_ts"], 64)
	return err == nil && math.Abs(seconds-event.Time) <= tolerance
}
