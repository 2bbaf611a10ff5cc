package hook

import (
	"errors"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/setup"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// fixKey starts the key of a set-up fix that the model was given with a command.
const fixKey = "fix:"

// saveFixes saves each mistake once. One that has expired, and was made again, is renewed.
func (c *call) saveFixes(fixes []setup.Fix) (reply host.Reply, err error) {
	if len(fixes) == 0 {
		return reply, nil
	}
	drafts := make([]memory.Draft, len(fixes))
	for i, fix := range fixes {
		drafts[i] = memory.Draft{
			Type: setup.Type, Scope: memory.Private, Subject: fix.Subject(), Insight: fix.Insight(), Confidence: 0.8,
			Origin: fix.Mistake.Origin(), Session: c.SessionID,
		}
	}
	learnings := memory.In(c.env)
	outcomes, err := learnings.Save(drafts, memory.SaveOptions{OnlyNew: true})
	var saved []memory.Entry
	for i, outcome := range outcomes {
		if outcome.Action == "known" {
			if !hasExpired(learnings, outcome.ID) {
				continue
			}
			if _, err = learnings.Revise(outcome.ID, memory.Change{Action: memory.Confirm, Subject: drafts[i].Subject, Insight: drafts[i].Insight}); err != nil {
				break
			}
		}
		saved = append(saved, memory.Entry{Subject: drafts[i].Subject})
	}
	return host.Reply{Message: c.notice("Saved", saved)}, err
}

func hasExpired(learnings *memory.Store, id string) bool {
	view := learnings.Read()
	defer view.Close()
	entry, err := view.Find(id)
	return err == nil && entry.State == memory.Expired
}

// remindOfFix gives the fix for a command that has failed before, as it is about to run again.
func remindOfFix(c *call) (host.Reply, error) {
	if c.Tool.Use != host.Shell {
		return host.Reply{}, nil
	}
	return c.giveFixes(c.ended()), nil
}

func (c *call) giveFixes(command transcript.Entry) host.Reply {
	return c.recall(func(r *recall) {
		if c.TakesContext() && c.env.Config().Persistence {
			r.give("This command has failed here before", c.fixesFor(command, false), func(key memory.Key) string { return fixKey + key.Shown() })
		}
	})
}

// retireOutdatedFixes retires those whose failing command has just worked.
func (c *call) retireOutdatedFixes(worked transcript.Entry) (reply host.Reply, err error) {
	for _, entry := range c.fixesFor(worked, true) {
		if _, retireErr := memory.In(c.env).Revise(entry.ID, memory.Change{Action: memory.Retire}); retireErr != nil {
			err = errors.Join(err, retireErr)
		} else {
			reply = join(reply, host.Reply{Message: c.notice("Retired, since the command works now", []memory.Entry{entry})})
		}
	}
	return reply, err
}

// fixesFor returns the fixes whose mistake a command makes. With plainly, the mistake must also decide its exit status.
func (c *call) fixesFor(command transcript.Entry, plainly bool) []memory.Entry {
	checkout, ok := c.env.Project()
	if !ok {
		return nil
	}
	view := memory.In(c.env).Read()
	defer view.Close()
	entries := view.OfType(setup.Type)
	if len(entries) == 0 {
		return nil
	}
	line := setup.Parse(command.Text, command.In, checkout)
	return slices.DeleteFunc(entries, func(entry memory.Entry) bool {
		step, made := setup.MistakeOf(entry.Origin).MadeBy(line)
		return !made || plainly && (step.Hidden || !line.Plain)
	})
}
