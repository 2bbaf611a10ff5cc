//go:build clients && linux

package clients

import "testing"

func TestBannerOnScreenAndInsightsInRequest(t *testing.T) {
	each(t, []client{claude, codex, gemini}, func(t *testing.T, r *rig, c client) {
		r.env = append(r.env, "DO_NOT_TRACK=1")
		r.write(".orchestrator/metrics/learnings.jsonl",
			`{"id":"l-1","type":"convention","subject":"money-is-cents","insight":"Amounts are whole cents, never floats.","confidence":0.9}`+"\n")
		s := r.open(c)
		wantContains(t, s.play(), "Loaded from memory", "money-is-cents (0.9, convention)", "0 sessions ever")
		wantContains(t, r.model.heard(), "Amounts are whole cents, never floats.", "l-1")
		s.quit()
		wantContains(t, r.read(".orchestrator/metrics/sessions.jsonl"), `"platform":"`+c.name+`"`)
	})
}
