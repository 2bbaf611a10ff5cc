package memory_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// orchard returns a project with two learnings, and after them more lines.
func orchard(more string) (dir string) {
	dir, err := os.MkdirTemp("", "orchard")
	if err == nil {
		err = os.CopyFS(dir, fstest.MapFS{".git/HEAD": {}, ".orchestrator/metrics/learnings.jsonl": {Data: []byte(
			`{"id":"1","subject":"pruning","insight":"Prune in winter.","confidence":0.6}` + "\n" +
				`{"id":"2","subject":"ladders","insight":"Lean one on the trunk.","confidence":0.9}` + "\n" + more)}})
	}
	if err != nil {
		log.Fatal(err)
	}
	return dir
}

func ExampleStore_List() {
	dir := orchard("a torn li")
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary folder

	store, err := memory.Open(dir, memory.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	learnings, err := store.List()
	for _, l := range learnings {
		fmt.Println(l.Subject, l.Confidence, l.Freshness)
	}
	if errors.Is(err, memory.ErrDamaged) {
		fmt.Println(err)
	}
	// Output:
	// ladders 0.9 unanchored
	// pruning 0.6 unanchored
	// some of the memory could not be read: .orchestrator/metrics/learnings.jsonl:3: not a JSON object
}

func ExampleStore_Search() {
	dir := orchard("")
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary folder

	store, err := memory.Open(dir, memory.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	learnings, err := store.Search("when is it pruned?", 3)
	fmt.Println(learnings[0].Insight, err)
	// Output: Prune in winter. <nil>
}
