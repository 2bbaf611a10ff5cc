//go:build clients && linux

package clients

import "testing"

func TestAFailedCommandRecallsTheLearningThatQuotesIt(t *testing.T) {
	const cure = "stop the stray daemon"
	each(t, []client{claude, codex, gemini}, func(t *testing.T, r *rig, c client) {
		r.env = append(r.env, "DO_NOT_TRACK=1")
		r.write("AGENTS.md", "## Session Config\nlearnings-surface-top-n: 0\n")
		r.write("migrate.sh", "echo 'Error: database is locked' >&2\nexit 1\n")
		r.write(".orchestrator/metrics/learnings.jsonl", `{"id":"a","subject":"locks","insight":"At 'database is locked', `+cure+`.","confidence":0.8}`+"\n")
		before := ""
		r.headless(c, turn{from: func(request string) turn { before = request; return c.shell("sh migrate.sh") }})
		wantLacks(t, before, cure)
		wantContains(t, r.model.heard(), cure)
	})
}
