//go:build clients && linux

package clients

import (
	"strings"
	"testing"
)

const centsLedger = `{"id":"l-1","type":"convention","subject":"money-is-cents","insight":"Amounts are whole cents, never floats.","confidence":0.9}` + "\n"

func TestAResumedSessionHasItsFirstPromptAndItsMemoryOnce(t *testing.T) {
	resume := map[string][]string{claude.name: {"--continue", "-p"}, codex.name: {"exec", "resume", "--last"}, gemini.name: {"--resume", "latest", "-p"}}
	each(t, []client{claude, codex, gemini}, func(t *testing.T, r *rig, c client) {
		r.write(".orchestrator/metrics/learnings.jsonl", centsLedger)
		r.headless(c)
		r.run(c.path(), append(resume[c.name], r.model.script())...)
		wantContains(t, r.model.heard(), "play-000")
		if times := strings.Count(r.model.heard(), "whole cents, never floats"); times != 1 {
			t.Errorf("the model has the learning %d times:\n%s", times, excerpt(r.model.heard()))
		}
	})
}
