package phases

import "github.com/sessionorchestrator/session-orchestrator/internal/past/handover"

// handOver tells of the last session that did work in this checkout, if there is a record of one.
func (s *start) handOver() []block {
	if s.env.PastOff() != "" {
		handover.Forget(s.env)
		return nil
	}
	last, ok := handover.Last(s.env, s.SessionID, s.Source == Resume || s.Source == Compact)
	if !ok {
		return nil
	}
	blocks := []block{say(model, keep, last.ForModel(s.env))}
	if s.Source != Compact {
		blocks = append(blocks, say(person, rankContinuity, last.ForPerson(s.env)))
	}
	return blocks
}
