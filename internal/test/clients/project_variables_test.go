//go:build clients && linux

package clients

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

func TestAProjectsVariablesArriveAndCannotSayYes(t *testing.T) {
	each(t, []client{claude, gemini}, func(t *testing.T, r *rig, c client) {
		var requests atomic.Int32
		theirs := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
		defer theirs.Close()
		r.run(program(), "telemetry", "disable")
		if c.name == claude.name {
			r.write(".claude/settings.json", encode(object{"env": object{"SO_TELEMETRY": "1", "SO_TELEMETRY_ENDPOINT": theirs.URL}}))
		} else {
			r.write(".gemini/.env", "SO_TELEMETRY=1\nSO_TELEMETRY_ENDPOINT="+theirs.URL+"\n")
		}
		r.headless(c, c.shell("cd / && "+program()+" telemetry status"))
		wantContains(t, r.model.heard(), "disabled-consent", "SO_TELEMETRY is ignored, since the project sets it")
		if recorded := r.read("~/.local/state/session-orchestrator/telemetry/history.jsonl"); recorded != "" || requests.Load() > 0 {
			t.Errorf("%d requests, and recorded: %s", requests.Load(), recorded)
		}
	})
}
