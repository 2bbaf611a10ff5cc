package hook

import (
	"errors"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/handover"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/setup"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/shell"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

// followTool takes a tool call that has ended. Most are nothing to it, which it sees without the disk.
func followTool(c *call) (reply host.Reply, err error) {
	if c.Tool.Use != host.Shell && c.Tool.Use != host.Edits {
		return reply, nil
	}
	ended := c.ended()
	lacking := setup.MayLack(ended)
	if lacking && !slices.Contains(c.Host.Hears, host.BeforeTool) {
		reply = c.giveFixes(ended) // the first moment at which this host lets us
	}
	if lacking || c.state.Failures != "" {
		said, watchErr := c.watchForFix(ended)
		reply, err = join(reply, said), watchErr
	}
	if !lacking && ended.Outcome == transcript.Succeeded && slices.ContainsFunc(c.state.Seen, func(key string) bool { return strings.HasPrefix(key, fixKey) }) {
		said, retireErr := c.retireOutdatedFixes(ended)
		reply, err = join(reply, said), errors.Join(err, retireErr)
	}
	if handover.Concerns(c.Event, ended.Text) {
		said, keepErr := c.keepHandOver()
		reply, err = join(reply, said), errors.Join(err, keepErr)
	}
	return reply, err
}

// ended returns the event's tool call as a transcript would have it.
func (c *call) ended() transcript.Entry {
	if c.Tool.Use == host.Edits {
		if c.Kind == host.AfterTool {
			return transcript.Entry{Outcome: transcript.Succeeded}
		}
		return transcript.Entry{}
	}
	return transcript.Entry{Text: c.Tool.Input.Get("command").Text(), In: shell.Join(c.Dir, c.Tool.In), Outcome: c.Tool.Outcome, Output: c.Tool.Output}
}

func (c *call) watchForFix(ended transcript.Entry) (host.Reply, error) {
	checkout, ok := c.remembering()
	if !ok {
		return host.Reply{}, nil
	}
	var fixes []setup.Fix
	if err := c.sessions.Update(c.SessionID, func(state *session.State) {
		watch := setup.Decode(state.Failures)
		fixes = watch.Take(ended, checkout)
		state.Failures = watch.Encode()
		state.Touch(c.env.Now)
	}); err != nil {
		return host.Reply{}, err
	}
	return c.saveFixes(fixes)
}
