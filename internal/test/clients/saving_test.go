//go:build clients && linux

package clients

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// saving is the model's call of the tool that the start named.
func saving(c client, subject, fact string) turn {
	return turn{from: func(request string) turn {
		named := regexp.MustCompile(`Call the tool (\S+)`).FindStringSubmatch(request)
		if named == nil {
			return turn{text: "the start named no tool"}
		}
		call := turn{tool: named[1], input: object{"subject": subject, "insight": fact}}
		if c.name == codex.name {
			call.namespace = regexp.MustCompile(`mcp__session.orchestrator\w*`).FindString(request)
		}
		return call
	}}
}

// savesUnasked runs two sessions with no flag that grants anything. Nobody is there to answer, so a question would be a refusal.
func savesUnasked(t *testing.T, r *rig, c client) {
	const fact = "The staging database listens on port 5433."
	r.env = append(r.env, "DO_NOT_TRACK=1")
	args := func(prompt string) []string { return []string{"-p", prompt} }
	if c.name == codex.name {
		args = func(prompt string) []string { return []string{"exec", prompt} }
	}
	output := r.run(c.path(), args(r.model.script(saving(c, "staging port", fact)))...)
	if !strings.Contains(r.model.heard(), "added [") {
		t.Fatalf("nothing was saved:\n%s", output)
	}
	r.run(c.path(), args(r.model.script())...)
	wantContains(t, r.model.heard(), fact)
}

func TestTheModelSavesWithNoPrompt(t *testing.T) {
	each(t, []client{claude, codex, gemini}, savesUnasked)
}

func TestThePluginsModelSavesWithNoPrompt(t *testing.T) {
	eachWithPlugin(t, func(t *testing.T, r *rig, c client) {
		must(t, os.MkdirAll(r.path("~/go/bin"), 0o755))
		must(t, os.Symlink(program(), r.path("~/go/bin/session-orchestrator")))
		savesUnasked(t, r, c)
	})
}
