package record

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

func TestRecordSession(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	at := func(hour int) time.Time { return time.Date(2026, 3, 1, hour, 0, 0, 0, time.UTC) }
	for _, e := range []Ending{
		{ID: "s", Host: "codex", Branch: "main", Started: at(1), Completed: at(2), FilesEdited: []string{"a", "b"}},
		{ID: "s", Host: "codex", Started: at(1), Completed: at(1), Abandoned: true},
		{ID: "s", Host: "codex", Started: at(3), Completed: at(4), FilesEdited: []string{"b", "c"}},
	} {
		if err := AppendSession(project.At(root), project.Dirs{}, e); err != nil {
			t.Fatal(err)
		}
	}
	text, _ := os.ReadFile(filepath.Join(root, SessionsFile))
	const want = `{"schema_version":2,"session_id":"s","session_type":"unknown","status":"completed","platform":"codex","branch":"main",` +
		`"started_at":"2026-03-01T01:00:00.000Z","completed_at":"2026-03-01T04:00:00.000Z","duration_seconds":10800,"total_waves":0,"waves":[],` +
		`"agent_summary":{"complete":0,"partial":0,"failed":0,"spiral":0},"total_agents":0,"total_files_changed":3,"files_edited":["a","b","c"]}`
	if lines := strings.Fields(string(text)); len(lines) != 2 || lines[1] != want {
		t.Errorf("got:\n%s", text)
	}
}
