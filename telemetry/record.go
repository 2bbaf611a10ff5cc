package telemetry

import (
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
)

const (
	schemaVersion = 1
	// other stands for any value that is not on a field's list.
	other = "other"
	// noID stands in a preview for the id, which only a real record makes.
	noID = "(generated on first send)"
)

// Usage is what is known of one session. NewRecord keeps only the part that is on the allow-list.
type Usage struct {
	// Host is claude, codex, gemini or cursor.
	Host           string
	Started, Ended time.Time
	CI, Fleet      bool
	// Phases gives how each start phase ended, by its name.
	Phases                         map[string]string
	LearningsShown, LearningsStale int
	// Skills are names such as "recall".
	Skills []string
}

// Record is all that can leave the machine about one session. No field takes free text.
type Record struct {
	// ID is a random UUID.
	ID string `json:"anon_id"`
	// Time is when the session ended, to the second.
	Time           time.Time         `json:"time"`
	Version        string            `json:"plugin_version"`
	Host           string            `json:"platform"`
	OS             string            `json:"os"`
	Arch           string            `json:"arch"`
	CI             bool              `json:"ci"`
	Fleet          bool              `json:"fleet"`
	Duration       string            `json:"duration_bucket"`
	Phases         map[string]string `json:"phases"`
	LearningsShown string            `json:"learnings_shown"`
	LearningsStale string            `json:"learnings_stale"`
	Skills         []string          `json:"skills"`
}

// NewRecord describes a session on this machine.
func NewRecord(id string, usage Usage) Record {
	return Record{
		ID: id, Time: usage.Ended, Version: self.Version(), Host: usage.Host,
		OS: recordName(systems(), runtime.GOOS), Arch: recordName(architectures(), runtime.GOARCH),
		CI: usage.CI, Fleet: usage.Fleet, Duration: durationBucket(usage.Ended.Sub(usage.Started)), Phases: usage.Phases,
		LearningsShown: countBucket(usage.LearningsShown), LearningsStale: countBucket(usage.LearningsStale), Skills: usage.Skills,
	}.allowed()
}

// allowed returns the record without whatever is off the allow-list: such
// a value becomes "other", and such a phase or skill is left out.
func (r Record) allowed() Record {
	counts := []string{"0", "1-5", "6-15", "16-50", ">50"}
	kept := Record{
		ID: noID, Time: r.Time.UTC().Truncate(time.Second), Version: allowedVersion(r.Version), CI: r.CI, Fleet: r.Fleet,
		Host:           listed(r.Host, "claude", "codex", "gemini", "cursor", "opencode", "copilot", "qwen", "pi"),
		OS:             find(systems(), r.OS).record,
		Arch:           find(architectures(), r.Arch).record,
		Duration:       listed(r.Duration, "<15m", "15-60m", "1-3h", ">3h"),
		LearningsShown: listed(r.LearningsShown, counts...),
		LearningsStale: listed(r.LearningsStale, counts...),
		Phases:         map[string]string{},
		Skills:         []string{},
	}
	if id, err := uuid.Parse(r.ID); err == nil {
		kept.ID = id.String()
	}
	for _, name := range phaseNames() {
		if status, ran := r.Phases[name]; ran {
			kept.Phases[name] = listed(status, "ran", "skipped", "failed", "timed-out")
		}
	}
	for _, name := range skillNames() {
		if qualified := self.Name + ":" + name; slices.Contains(r.Skills, name) || slices.Contains(r.Skills, qualified) {
			kept.Skills = append(kept.Skills, qualified)
		}
	}
	return kept
}

func skillNames() []string {
	return []string{"claims", "memory-review", "recall", "remember", "session-start", "standing-rules", "telemetry"}
}

func phaseNames() []string {
	return []string{"session", "check", "other-agents", "steering", "continuity", "stale-documents", "memory-context", "memory-banner", "consent"}
}

func listed(value string, list ...string) string {
	if slices.Contains(list, value) {
		return value
	}
	return other
}

// allowedVersion keeps the numbers alone: what follows them is chosen by whoever builds the program.
func allowedVersion(version string) string {
	if end := strings.IndexAny(version, "-+"); end >= 0 {
		version = version[:end]
	}
	if len(version) > 16 || strings.Count(version, ".") != 2 || strings.Trim(version, "0123456789.") != "" {
		return "dev"
	}
	return version
}

func durationBucket(d time.Duration) string {
	switch d = d.Truncate(time.Second); {
	case d < 15*time.Minute:
		return "<15m"
	case d < time.Hour:
		return "15-60m"
	case d <= 3*time.Hour:
		return "1-3h"
	}
	return ">3h"
}

func countBucket(n int) string {
	switch {
	case n <= 0:
		return "0"
	case n <= 5:
		return "1-5"
	case n <= 15:
		return "6-15"
	case n <= 50:
		return "16-50"
	}
	return ">50"
}
