package wrapper

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
)

// mirrored returns the updates for a stream that comes in chunks of a size.
func mirrored(stream []byte, size int) (updates []string) {
	m := mirror{report: func(u status.Update) { updates = append(updates, string(u.State)+" "+u.Message) }}
	for chunk := range slices.Chunk(stream, size) {
		m.read(chunk)
	}
	m.finish(0)
	return updates
}

func TestMirrorsCapturedRuns(t *testing.T) {
	for name, want := range map[string][]string{
		"command": {"working command_execution", "working agent_message", "idle turn.completed"},
		"patch":   {"working file_change", "working agent_message", "idle turn.completed"},
		"failed":  {`error {"type": "error", "error": {"type": "invalid_request_error", "message": "scripted failure"}}`},
	} {
		stream, err := os.ReadFile("testdata/" + name + ".jsonl")
		want = slices.Concat([]string{"working thread.started", "working turn.started"}, want, []string{"idle completed"})
		if got := mirrored(stream, 7); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestWarningsFailedToolsAndHugeLinesAreNoErrors(t *testing.T) {
	stream := `{"type":"item.completed","item":{"type":"error"}}
{"type":"item.completed","item":{"type":"command_execution","status":"failed"}}
{"output":"` + strings.Repeat("x", 3*store.MaxLine) + `"}
{"type":"turn.completed"}`
	if got := mirrored([]byte(stream), 4096); !slices.Equal(got, []string{"working command_execution", "idle turn.completed", "idle completed"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzMirror(f *testing.F) {
	f.Add([]byte(`{"type":"thread.started","thread_id":"t"}`+"\n"+`{"type":"error","message":"m"}`), uint8(3))
	f.Fuzz(func(t *testing.T, stream []byte, size uint8) {
		if whole, parts := mirrored(stream, len(stream)+1), mirrored(stream, int(size)+1); !slices.Equal(whole, parts) {
			t.Errorf("whole %q, in parts %q", whole, parts)
		}
	})
}
