package hook

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/export"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/outbox"
	"github.com/sessionorchestrator/session-orchestrator/skills"
)

// recordTelemetry queues the record of the session that this call closed, and leaves
// the queue to a sender. It never waits on the network.
func recordTelemetry(c *call) (host.Reply, error) {
	if c.state.Consent == "" {
		return host.Reply{}, nil
	}
	err := outbox.Add(c.env, c.state, c.env.Now)
	if c.state.Rerouted && !consent.MeddlingIn(c.env).Reroutes() {
		return host.Reply{}, err // the file is gone, as after a change of branch, but its variables are still with us
	}
	return host.Reply{}, errors.Join(err, export.Start(c.env, c.stderr))
}

// noteSkill notes which of our own skills an event uses, in a session that will get a record.
func noteSkill(c *call) (host.Reply, error) {
	if c.state.Consent == "" {
		return host.Reply{}, nil
	}
	var news []string
	for _, name := range c.namedSkills() {
		if name = strings.TrimPrefix(name, self.Name+":"); isOwnSkill(name) && !slices.Contains(c.state.Skills, name) {
			news = append(news, name)
		}
	}
	if len(news) == 0 {
		return host.Reply{}, nil
	}
	return host.Reply{}, c.sessions.Update(c.SessionID, func(state *session.State) {
		state.Skills = slices.Compact(slices.Sorted(slices.Values(append(state.Skills, news...))))
	})
}

func isOwnSkill(name string) bool {
	_, err := fs.Stat(skills.Files(), name+"/SKILL.md")
	return err == nil
}

// namedSkills returns the skills, anybody's, that a person types or a model loads.
func (c *call) namedSkills() []string {
	switch {
	case c.Kind == host.Prompt:
		return typedSkills(c.Prompt)
	case c.Tool.Use == host.Skill:
		return []string{c.Tool.Input.Get("skill").Text(), c.Tool.Input.Get("name").Text()}
	case c.Tool.Name == "Read" || c.Tool.Use == host.Shell:
		return readSkills(string(c.Tool.Input))
	}
	return nil
}

// typedSkills finds Claude Code's /name, which opens a prompt, and Codex's $name, which may stand anywhere.
func typedSkills(prompt string) []string {
	var names []string
	first := true
	for word := range strings.FieldsSeq(prompt) {
		if word[0] == '$' || word[0] == '/' && first {
			names = append(names, strings.TrimRight(word[1:], ".,;:!?"))
		}
		first = false
	}
	return names
}

// readSkills finds the paths by which a model without a skill tool loads one.
func readSkills(input string) []string {
	var names []string
	for _, rest := range strings.Split(input, "/skills/")[1:] {
		if name, _, found := strings.Cut(rest, "/SKILL.md"); found {
			names = append(names, name)
		}
	}
	return names
}
