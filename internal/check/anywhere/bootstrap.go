package anywhere

import (
	"cmp"
	"fmt"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
)

const (
	ledgerFile = configFolder + "/last-run.json"
	// longestBootstrap is how long an unfinished run counts as still going. Hosts run start
	// hooks side by side, so we often read the ledger while bootstrap is writing it.
	longestBootstrap = 5 * time.Minute
)

type ledger struct {
	StartedAt string          `json:"started_at"`
	Completed json.RawMessage `json:"completed"`
	LastPhase string          `json:"last_phase"`
	Steps     []step          `json:"steps"`
}

type step struct {
	Phase  string `json:"phase"`
	Status string `json:"status"`
	Reason string `json:"reason"`
	Exit   int    `json:"rc"`
}

// Bootstrap reads the ledger of the last bootstrap, and reports whether that is still running.
// exit is its exit status, where the caller knows it to have failed.
func (r Root) Bootstrap(exit int, now time.Time) (findings []finding.Finding, running bool) {
	if r.Kind != Consumer {
		return nil, false
	}
	add := func(id string, severity finding.Severity, text string) {
		findings = append(findings, finding.Finding{ID: id, Severity: severity, Text: text, Fix: runBootstrap})
	}
	var last ledger
	if err := r.readJSON(ledgerFile, &last); err != nil {
		text := "checks unavailable (no " + ledgerFile + ")"
		if !store.Missing(err) {
			text += ", because of " + err.Error()
		}
		if add("bootstrap-no-ledger", finding.Warning, text); exit != 0 {
			add("bootstrap-failed", finding.Error, fmt.Sprintf("bootstrap exited %d", exit))
		}
		return findings, false
	}
	phase := cmp.Or(last.LastPhase, "unknown")
	started, dated := store.ParseTime(last.StartedAt)
	switch {
	case exit != 0:
		add("bootstrap-failed", finding.Error, fmt.Sprintf("bootstrap exited %d at %s", exit, phase))
	case string(last.Completed) == "true":
	case dated && now.Sub(started).Abs() < longestBootstrap:
		running = true
		findings = append(findings, finding.Finding{
			ID: "bootstrap-running", Severity: finding.Advice, Text: "bootstrap is still running, now at " + phase, Fix: "let it finish",
		})
	default:
		add("bootstrap-incomplete", finding.Error, "bootstrap incomplete: stopped at "+phase)
	}
	for _, s := range last.Steps {
		switch s.Status {
		case "failed":
			add("bootstrap-step-failed", finding.Warning, s.String())
		case "skipped":
			add("bootstrap-step-skipped", finding.Advice, s.String())
		}
	}
	return findings, running
}

func (s step) String() string {
	text := s.Phase + " " + s.Status
	if s.Reason != "" {
		text += " (" + s.Reason + ")"
	}
	if s.Status == "failed" && s.Exit != 0 {
		text += fmt.Sprintf(" rc=%d", s.Exit)
	}
	return text
}

func (r Root) readJSON(name string, value any) error {
	text, err := r.ReadText(name, store.MaxConfig)
	if err != nil {
		return err
	}
	return store.UnmarshalFile(name, []byte(text), value)
}
