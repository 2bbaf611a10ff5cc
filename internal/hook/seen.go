package hook

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

// seen reports whether the model has the thing that key names in its context already.
func (c *call) seen(key string) bool { return slices.Contains(c.state.Seen, c.ownKey(key)) }

// claim notes that the model gets these things, and returns the keys that are news to it.
// Of two calls at once only one gets a key. Where that cannot be noted it
// returns none, since they would come again at every event.
func (c *call) claim(keys ...string) []string {
	if !slices.ContainsFunc(keys, func(key string) bool { return !c.seen(key) }) {
		return nil
	}
	var news []string
	err := c.sessions.Update(c.SessionID, func(state *session.State) {
		state.Touch(c.env.Now)
		for _, key := range keys {
			if state.See(c.ownKey(key)) {
				news = append(news, key)
			}
		}
	})
	if err != nil {
		return nil
	}
	return news
}

// ownKey keeps a subagent's keys apart: it has a context of its own.
func (c *call) ownKey(key string) string {
	if c.AgentID == "" {
		return key
	}
	return c.AgentID + "/" + key
}
