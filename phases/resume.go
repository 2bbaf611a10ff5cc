package phases

import (
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// knownOnResume returns the keys of what a resumed session's model has in its context from before.
func (s *start) knownOnResume() []string {
	if s.Source != Resume || !s.host.Life.KeepsContext {
		return nil
	}
	return session.In(s.env.Dirs).Seen(s.SessionID)
}

// news drops the blocks that the model has had word for word.
func (s *start) news(blocks []block) []block {
	if s.known == nil {
		return blocks
	}
	return slices.DeleteFunc(blocks, func(b block) bool {
		return b.reader == model && b.note == nil && slices.Contains(s.known, saidKey(b.text(b.entries)))
	})
}

// newLearnings leaves those that are new, reworded or newly stale.
func (s *start) newLearnings(learnings memory.Overview) memory.Overview {
	if s.known == nil {
		return learnings
	}
	due := slices.Clone(learnings.Best[:min(learnings.Due, len(learnings.Best))])
	learnings.Best = slices.DeleteFunc(due, func(entry memory.Entry) bool { return slices.Contains(s.known, learningKey(entry)) })
	learnings.Due, learnings.Active = len(learnings.Best), len(learnings.Best)
	return learnings
}

func learningKey(entry memory.Entry) string {
	return saidKey(entry.Subject + entry.Insight + strconv.FormatBool(entry.Freshness.Stale()))
}

func saidKey(text string) string { return "said:" + strconv.FormatUint(xxhash.Sum64String(text), 36) }
