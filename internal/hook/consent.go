package hook

import (
	"fmt"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

// takeAnswer saves the answer to the telemetry question. It comes from the host's own event, never from the model.
func takeAnswer(c *call) (host.Reply, error) {
	isDialog := c.Host.Asks == host.InDialog && c.Tool.Name == consent.DialogTool
	switch {
	case c.Kind == host.Prompt && c.AgentID == "":
		return takeTyped(c), nil
	case c.Kind == host.Permission && isDialog: // it fires as the dialog opens, and only then
		if _, ours := consent.ParseDialog([]byte(c.Tool.Input)); ours {
			return host.Reply{}, consent.NoteShown(c.env, c.SessionID)
		}
	case c.Kind == host.AfterTool && isDialog:
		return takeChosen(c), nil
	}
	return host.Reply{}, nil
}

// takeTyped stops a prompt that is an answer: the model has no use for it.
func takeTyped(c *call) host.Reply {
	answer := consent.Typed(c.Prompt)
	if answer == "" || c.Host.Asks != host.InMessage && c.Host.Asks != host.ThroughModel {
		return host.Reply{}
	}
	// The list is shown once, so its answer may come in a later session, but never from a script.
	standing := consent.Check(c.env)
	fromPerson := standing.ShownIn(c.SessionID) || standing.Shown() && c.state.Attended
	open := standing.Prompt || answer == telemetry.Denied // a yes can be taken back
	if !fromPerson || !open {
		return host.Reply{}
	}
	return host.Reply{Refusal: c.saveAnswer(consent.QuestionFor(c.env), answer)}
}

// takeChosen reads the dialog's result. A yes also needs the event that came as the dialog opened.
func takeChosen(c *call) host.Reply {
	result, ours := consent.ParseDialog([]byte(c.Tool.Response))
	if !ours {
		return host.Reply{}
	}
	standing, question := consent.Check(c.env), consent.QuestionFor(c.env)
	answer := question.AnswerIn(result)
	if !standing.Prompt || !standing.ShownIn(c.SessionID) && answer != telemetry.Denied {
		return host.Reply{}
	}
	line := question.Confirmation("")
	if answer != "" {
		line = c.saveAnswer(question, answer)
	}
	return host.Reply{Message: line, Context: "The user was shown this, so do not repeat it, act on it or ask again: " + line}
}

// saveAnswer returns the line for the person.
func (c *call) saveAnswer(question consent.Question, answer telemetry.Answer) string {
	if _, err := consent.Store(c.env, answer); err != nil {
		return failureLine("consent", fmt.Errorf("the answer was not saved: %w", err))
	}
	if standing := consent.Check(c.env); standing.Send && answer == telemetry.Denied {
		return "Telemetry: your no is saved, but it is overridden by " + standing.Reason
	}
	return question.Confirmation(answer)
}
