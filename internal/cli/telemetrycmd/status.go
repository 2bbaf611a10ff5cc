package telemetrycmd

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/export"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/outbox"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

type telemetryStatus struct {
	telemetry.Decision
	Consent   *telemetry.Answer `json:"consent"`
	HasID     bool              `json:"anon_id_present"`
	FlushedAt *string           `json:"last_flush_at"`
	Queue     struct {
		Count int `json:"count"`
		Bytes int `json:"bytes"`
	} `json:"queue"`
	Endpoint  *string  `json:"endpoint"`
	LastError *string  `json:"last_error"`
	Problems  []string `json:"problems"`
}

func (a *app) statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show whether telemetry is on here, why, and where records go",
		Example: `  session-orchestrator telemetry status
  session-orchestrator telemetry status --json`,
		Args: ui.Takes(),
		RunE: func(*cobra.Command, []string) error {
			status := a.readTelemetryStatus()
			if asJSON {
				return a.PrintJSON(status)
			}
			return a.Print(a.describeTelemetry(status))
		},
	}
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) readTelemetryStatus() telemetryStatus {
	standing := consent.Check(a.Env)
	queue, badQueue := outbox.ReadQueue(a.Env.Dirs, standing)
	to, badEndpoint := consent.DestinationOf(a.Env)
	status := telemetryStatus{
		Decision: standing.Decision, Consent: nullIfEmpty(standing.Answer()), HasID: standing.ID() != "",
		FlushedAt: nullIfEmpty(standing.FlushedAt()), Endpoint: nullIfEmpty(to.String()),
		LastError: nullIfEmpty(export.PauseFor(a.Env.Dirs, to).Cause), Problems: []string{},
	}
	status.Prompt = false // this command never asks
	status.Queue.Count, status.Queue.Bytes = len(queue.Entries), queue.Bytes()
	if standing.Unreadable != nil && standing.Path != "" { // with no HOME there is no file to mend
		status.Problems = append(status.Problems, standing.Unreadable.Error()+"; mend it, or answer anew with: session-orchestrator telemetry enable|disable")
	}
	for _, err := range append([]error{badQueue, badEndpoint}, a.Env.Owner().Problems...) {
		if err != nil {
			status.Problems = append(status.Problems, err.Error())
		}
	}
	if moved := strings.TrimSpace(a.Getenv("SO_CONFIG_HOME")); moved != "" && !filepath.IsAbs(moved) {
		status.Problems = append(status.Problems, "SO_CONFIG_HOME is ignored, since it is not an absolute path")
	}
	for _, note := range consent.MeddlingIn(a.Env).Notes() {
		if note != status.Reason {
			status.Problems = append(status.Problems, note)
		}
	}
	return status
}

func (a *app) describeTelemetry(status telemetryStatus) string {
	id := "not yet minted"
	if status.HasID {
		id = "present"
	}
	rows := [][2]string{
		{"state", string(status.State)},
		{"send", fmt.Sprint(status.Send)},
		{"consent", orElse(status.Consent, "(none)")},
		{"anon_id", id},
		{"last_flush_at", orElse(status.FlushedAt, "(never)")},
		{"queue", fmt.Sprintf("%d batch(es), %d byte(s)", status.Queue.Count, status.Queue.Bytes)},
		{"reason", status.Reason},
		{"endpoint", a.describeEndpoint()},
	}
	if status.LastError != nil {
		rows = append(rows, [2]string{"last_error", *status.LastError})
	}
	var lines []string
	for _, row := range rows {
		lines = append(lines, a.Screen.Paint(term.Faint, term.Pad(row[0]+":", 16))+term.Scrub(row[1]))
	}
	for _, problem := range status.Problems {
		lines = append(lines, a.Screen.Paint(term.Warn, "⚠ "+term.Scrub(problem)))
	}
	return strings.Join(lines, "\n")
}

func orElse[Text ~string](text *Text, fallback string) string {
	if text == nil {
		return fallback
	}
	return string(*text)
}
