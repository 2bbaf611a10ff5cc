package phases

import (
	"context"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
)

func consentPhase() phase {
	var standing *consent.Standing // read by the gate
	return phase{
		repeats: true,
		name:    "consent",
		gate: func(s *start) string {
			if s.Host == "" {
				return "a terminal asks with a form of its own"
			}
			if standing = consent.Check(s.env); standing.Send {
				return ""
			}
			return whyNotAsk(s, standing)
		},
		run: func(_ context.Context, s *start) ([]block, error) {
			if standing.Send {
				return []block{noteConsent(standing)}, nil
			}
			return ask(s)
		},
	}
}

func whyNotAsk(s *start, standing *consent.Standing) string {
	switch reason := standing.WhyNotAsk(s.env.Now); {
	case reason != "":
		return reason
	case !s.Attended || s.host.Asks == 0:
		return "no person is known to be there"
	case s.Source == Compact:
		return "the session is under way"
	}
	return ""
}

// noteConsent shows nothing. It marks a session that began after the yes, since no other gets a record.
func noteConsent(standing *consent.Standing) block {
	note := say(model, keep, "")
	note.note = func(_ int, state *session.State) {
		if state.Phases == nil {
			state.Consent = standing.Term()
		}
		state.Rerouted = state.Rerouted || standing.Meddling.Reroutes()
	}
	return note
}

func ask(s *start) ([]block, error) {
	// Only a dialog tells us whether it was shown. A model that is to repeat the list is taken to have done so.
	if !consent.Claim(s.env, consent.Attempt{Session: s.SessionID, Shown: s.host.Asks != host.InDialog}) {
		return nil, nil
	}
	const neutral = "Recommend neither option, never answer for the user, and do not ask again. A hook saves the answer, so run no command for it."
	question := consent.QuestionFor(s.env)
	switch s.host.Asks {
	case host.InDialog:
		input, err := question.DialogInput()
		if err != nil {
			return nil, err
		}
		return []block{say(model, keep, "session-orchestrator has one question for the user. Before other work, call "+consent.DialogTool+
			" exactly once, with exactly this input. If you lack that tool, skip the question. "+neutral+"\n"+input)}, nil
	case host.ThroughModel:
		return []block{say(model, keep, "session-orchestrator has one question for the user. Begin your first reply with the text below, word for word. "+
			neutral+"\n"+question.List())}, nil
	default:
		return []block{say(person, keep, question.List())}, nil
	}
}
