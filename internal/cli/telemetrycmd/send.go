package telemetrycmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/goccy/go-json"
	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/export"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/outbox"
	"github.com/sessionorchestrator/session-orchestrator/phases"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

const flushLimit = 15 * time.Second

func (a *app) showCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show",
		Short: "Print the exact next payload, and send nothing",
		Long:  "Print the body of the next request, or an example if no record is queued. Nothing is created or sent.",
		Example: `  session-orchestrator telemetry show
  session-orchestrator telemetry show --json    the payload alone`,
		Args: ui.Takes(),
		RunE: func(*cobra.Command, []string) error {
			heading, records, err := a.nextRecords()
			if err != nil {
				return err
			}
			payload, err := telemetry.Payload(records)
			if err != nil {
				return err
			}
			if asJSON {
				return a.PrintJSON(json.RawMessage(payload))
			}
			if payload, err = store.MarshalFile(json.RawMessage(payload)); err != nil {
				return err
			}
			return a.Print(a.Screen.Paint(term.Strong, term.Scrub(heading)) + "\n" + string(payload))
		},
	}
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) nextRecords() (heading string, records []telemetry.Record, err error) {
	standing := consent.Check(a.Env)
	queue, err := outbox.ReadQueue(a.Env.Dirs, standing)
	fate := "Endpoint: " + a.describeEndpoint()
	if !standing.Send {
		fate = "Nothing is sent from here: " + standing.Reason
	}
	if records = export.NextBatch(queue); len(records) > 0 {
		return fmt.Sprintf("The next payload, with %s. %s", term.Count(len(records), "record"), fate), records, err
	}
	example := outbox.Example(a.Env, standing, session.State{
		Host: cmp.Or(a.Env.Host, all.Hosts[0].Name), StartedAt: a.Env.Now,
		Phases: []session.Outcome{{Name: "memory-banner", Status: string(phases.Ran)}},
	})
	return "No record is queued, so this payload is an example. " + fate, []telemetry.Record{example}, err
}

func (a *app) flushCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "flush",
		Short: "Send the queued records now",
		Long: `Send the queued records now, and say what happened. Only a pause that the server asked for is kept.
The exit status is 1 if the endpoint did not take them all.`,
		Example: `  session-orchestrator telemetry flush
  SO_TELEMETRY_DEBUG=1 session-orchestrator telemetry flush    print them to standard error instead`,
		Args: ui.Takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			outcome, err := a.flush(cmd.Context())
			switch {
			case errors.Is(err, store.ErrBusy):
				return &term.Problem{What: "another flush is at work: " + err.Error(), Next: "try again in a moment", Err: err}
			case err != nil:
				return &term.Problem{What: err.Error(), Next: "see: session-orchestrator telemetry status", Err: err}
			case asJSON:
				err = a.PrintJSON(outcome)
			default:
				err = a.Print(describeFlush(outcome))
			}
			if outcome.Failed {
				return &ui.ExitError{Status: 1, Err: err}
			}
			return err
		},
	}
	ui.JSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) flush(ctx context.Context) (export.Outcome, error) {
	if export.Debugging(a.Env) && consent.Check(a.Env).Send {
		count, err := export.Print(a.Env, a.Err)
		return export.Outcome{Queued: count, Printed: count, Reason: "SO_TELEMETRY_DEBUG is set"}, err
	}
	ctx, cancel := context.WithTimeout(ctx, flushLimit)
	defer cancel()
	return export.Flush(ctx, a.Env, true)
}

func describeFlush(outcome export.Outcome) string {
	parts := []string{"Sent nothing"}
	if outcome.Sent > 0 {
		parts[0] = "Sent " + term.Count(outcome.Sent, "record")
	}
	if outcome.Printed > 0 {
		parts = append(parts, "printed "+term.Count(outcome.Printed, "record"))
	}
	if outcome.Dropped > 0 {
		parts = append(parts, "dropped "+term.Count(outcome.Dropped, "record"))
	}
	if outcome.Queued > 0 {
		parts = append(parts, term.Count(outcome.Queued, "record")+" still queued")
	}
	if outcome == (export.Outcome{}) {
		outcome.Reason = "the queue is empty"
	}
	if outcome.Reason == "" {
		return strings.Join(parts, ", ") + "."
	}
	return strings.Join(parts, ", ") + ": " + term.Scrub(outcome.Reason)
}

// backgroundCommand is the child that a session's end leaves behind. Nobody reads its output.
func (a *app) backgroundCommand() *cobra.Command {
	return &cobra.Command{
		Use:     export.BackgroundCommand + " HOST FOLDER",
		Short:   "Send the queued records for a session that has ended",
		Example: "  session-orchestrator telemetry " + export.BackgroundCommand + " claude .",
		Hidden:  true,
		Args:    ui.Takes("HOST", "FOLDER"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if export.Debugging(a.Env) {
				return nil
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), export.BackgroundLimit)
			defer cancel()
			env := project.NewEnv(args[0], args[1], a.Env.Program, a.Env.Now, a.Getenv)
			env.Follow(env.Dir)
			_, err := export.Flush(ctx, env, false)
			return err
		},
	}
}
