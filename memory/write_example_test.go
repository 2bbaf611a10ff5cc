package memory_test

import (
	"fmt"
	"os"

	"github.com/sessionorchestrator/session-orchestrator/memory"
)

func ExampleStore_Add() {
	dir := orchard("")
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary folder

	store, err := memory.Open(dir, memory.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	id, err := store.Add(memory.Draft{Subject: "the gate", Insight: "It opens with password=apple123", Confidence: 0.95})
	learnings, _ := store.List()
	fmt.Println(learnings[0].ID == id, learnings[0].Insight, err)
	// Output: true It opens with password=[REDACTED] <nil>
}

func ExampleStore_Confirm() {
	dir := orchard("")
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary folder

	store, err := memory.Open(dir, memory.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(store.Confirm("1"), store.Contradict("2"))
	learnings, _ := store.List()
	for _, l := range learnings {
		fmt.Println(l.Subject, l.Confidence)
	}
	// Output:
	// <nil> <nil>
	// pruning 0.75
	// ladders 0.7
}

func ExampleStore_Forget() {
	dir := orchard("")
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary folder

	store, err := memory.Open(dir, memory.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	err = store.Forget("2")
	learnings, _ := store.List()
	fmt.Println(len(learnings), err)
	// Output: 1 <nil>
}
