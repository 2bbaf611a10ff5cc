// Package transcripttest has the checks that every transcript reader must pass.
package transcripttest

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

// Fuzz feeds a reader of JSON lines any bytes, seeded with each line of the files that match a pattern.
// It must not fail, and must give the same entries when the file arrives in two parts.
func Fuzz(f *testing.F, reader *transcript.Reader, samples string) {
	paths, _ := filepath.Glob(samples)
	if len(paths) == 0 {
		f.Fatalf("no sample matches %s", samples)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for line := range bytes.Lines(content) {
			f.Add(line, uint(len(line)/2))
		}
	}
	source := transcript.Source{Path: filepath.Join(f.TempDir(), "session.jsonl")}
	f.Fuzz(func(t *testing.T, content []byte, cut uint) {
		read := func(content []byte, from transcript.Cursor) (entries []transcript.Entry, to transcript.Cursor) {
			_ = os.Remove(source.Path) // some file systems wait for the disk when a file is truncated
			if err := os.WriteFile(source.Path, content, 0o600); err != nil {
				t.Fatal(err)
			}
			var calls transcript.Calls
			to, err := reader.Read(source, from, func(e transcript.Entry) bool {
				if calls.Take(e); e.Kind != transcript.Unknown {
					entries = append(entries, e)
				}
				return true
			})
			if err != nil {
				t.Fatal(err)
			}
			return entries, to
		}
		whole, _ := read(content, transcript.Cursor{})
		start := content[:cut%uint(len(content)+1)]
		if bytes.HasSuffix(bytes.TrimSpace(start), []byte("}")) { // which may pass for a whole line
			start = start[:bytes.LastIndexByte(start, '\n')+1]
		}
		first, cursor := read(start, transcript.Cursor{})
		if rest, _ := read(content, cursor); !reflect.DeepEqual(append(first, rest...), whole) {
			t.Errorf("in two parts it gives\n%+v\n%+v\nbut whole\n%+v", first, rest, whole)
		}
	})
}
