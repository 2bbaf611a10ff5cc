package memory_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// Whatever the journal holds, what can be read of it survives a save, and the save itself can be read.
func FuzzJournal(f *testing.F) {
	const line = `{"id":"a","subject":"s","insight":"i","confidence":0.5,"revised_at":"2026-01-01"`
	for _, seed := range []string{
		line + `,"_private":true}` + "\n" + line,
		line + `,"lineage":{"words":"zz","first":1,"worded_at":"9999-01-01","weighed_at":null,"as_of":"2026-01-01"}}` + "\r\n" + `{"id":"a","confidence":0}`,
		line + `,"_archive_reason":"pruned","_merged_into":"a"}` + "\n" + `{"subject":"s","confidence":1,"anchors":[{"path":"../x","fingerprint":"AQ"}]}`,
		"\xff\xfe{\x00}\x00", "<<<<<<< HEAD\n\x00",
	} {
		f.Add([]byte(seed), []byte(line+"}\n"))
	}
	f.Fuzz(func(t *testing.T, journal, ledger []byte) {
		dir := filepath.Join(t.TempDir(), "project")
		err := os.CopyFS(dir, fstest.MapFS{".git/HEAD": {}, ".git/session-orchestrator/journal.jsonl": {Data: journal}, ".orchestrator/metrics/learnings.jsonl": {Data: ledger}})
		if err != nil {
			t.Fatal(err)
		}
		store, err := memory.Open(dir, memory.Options{})
		if err != nil {
			t.Fatal(err)
		}
		listed := func() (all []string) {
			learnings, _ := store.List()
			for _, l := range learnings {
				all = append(all, l.ID+" "+l.Insight)
			}
			return slices.Sorted(slices.Values(all))
		}
		want := listed()
		id, err := store.Add(memory.Draft{Type: "of the test", Subject: "new", Insight: "Saved."})
		if err != nil {
			t.Fatal(err)
		}
		want = slices.Sorted(slices.Values(append(want, id+" Saved.")))
		if got := listed(); !slices.Equal(got, want) {
			t.Fatalf("after a save there are %q, want %q", got, want)
		}
		if err := os.RemoveAll(filepath.Join(dir, ".orchestrator")); err != nil {
			t.Fatal(err)
		}
		if got := listed(); !slices.Equal(got, want) {
			t.Fatalf("the journal alone has %q, want %q", got, want)
		}
	})
}
