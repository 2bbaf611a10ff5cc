// Fixes prints the set-up fixes that would be learned from transcripts, for a reader to judge.
//
//	go run ./internal/test/fixes HOST FILE...
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"

	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/setup"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

func main() {
	if len(os.Args) < 3 || all.Named(os.Args[1]).Transcripts == nil {
		log.Fatal("usage: fixes HOST FILE..., with a host whose transcripts can be read")
	}
	reader, commands, times := all.Named(os.Args[1]).Transcripts, 0, map[string]int{}
	for _, path := range os.Args[2:] {
		var (
			calls transcript.Calls
			watch setup.Watch
			root  string
		)
		_, err := reader.Read(transcript.Source{Path: path}, transcript.Cursor{}, func(entry transcript.Entry) bool {
			root = cmp.Or(root, entry.Dir)
			call, ended := calls.Take(entry)
			if !ended {
				return true
			}
			if call.Text != "" {
				commands++
			}
			for _, fix := range watch.Take(call, project.At(root)) {
				key := fix.Mistake.Origin()
				if times[key]++; times[key] == 1 { // as in memory, which keeps one for each mistake
					fmt.Printf("%s\n  fails: %s\n  said:  %s\n  works: %s\n  in:    %s\n", key, fix.Fails, fix.Said, fix.Works, path)
				}
			}
			return true
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%d sessions, %d commands, %d fixes\n", len(os.Args[2:]), commands, len(times))
}
