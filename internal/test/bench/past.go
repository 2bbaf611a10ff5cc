//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// gigabyte is that many transcripts of 1 MB, all of the one project.
const gigabyte = 1000

func pastCases() []benchCase {
	const handedOver, found = "Hand-over from the last session", `"excerpt"`
	return []benchCase{
		{name: "past: first index, 1 GB", learnings: 100, transcripts: gigabyte, seconds: 10, megabytes: 150, next: cold(searchPast), want: found},
		{name: "past: search, 1 GB", learnings: 100, transcripts: gigabyte, target: 30, slow: true, next: searchPast, want: found},
		{name: "past: search after a turn, 1 GB", learnings: 100, transcripts: gigabyte, target: 30, slow: true, next: afterTurn(searchPast), want: found},
		{name: "past: start, 1 MB", learnings: 100, transcripts: 1, slow: true, next: start, want: handedOver},
		{name: "past: start, 1 GB", learnings: 100, transcripts: gigabyte, slow: true, next: start, want: handedOver},
	}
}

func searchPast(f *fixture) (*exec.Cmd, error) {
	return f.command(f.program, "past", "search", "--json", f.words(4)), nil
}

// afterTurn has a session add to its transcript first, as it does when its own model searches.
func afterTurn(next func(*fixture) (*exec.Cmd, error)) func(*fixture) (*exec.Cmd, error) {
	return func(f *fixture) (*exec.Cmd, error) {
		cmd, err := next(f)
		return cmd, errors.Join(err, f.work())
	}
}

// writeTranscripts gives them the proportions of real ones: about 1% is talk, and most is the results of tools.
func (f *fixture) writeTranscripts() error {
	results := make([]string, 64)
	for i := range results {
		results[i] = strconv.Quote(strings.ReplaceAll(f.paragraphs(1+i%8), "ba", "\n\t\"ba\""))
	}
	folder := filepath.Dir(f.transcript())
	err := os.MkdirAll(folder, 0o700)
	for i := 0; i < f.transcripts && err == nil; i++ {
		id, began := fmt.Sprintf("%08x-0000-4000-8000-%012x", f.random.Uint32(), i), time.Now().Add(-time.Duration(f.transcripts-i)*time.Hour)
		var file *os.File
		if file, err = os.Create(filepath.Join(folder, id+".jsonl")); err != nil {
			break
		}
		rows, written := bufio.NewWriter(file), 0
		row := func(role, content, more string) {
			n, _ := fmt.Fprintf(rows, `{"isSidechain":false,"type":%q,"message":{"role":%[1]q,"content":%s}%s,"uuid":"%s-%d","timestamp":%q,"cwd":%q,"sessionId":%[4]q,"gitBranch":"main"}`+"\n",
				role, content, more, id, written, store.FormatTime(began.Add(time.Duration(written)*time.Millisecond)), f.repo)
			written += n
		}
		for call := 0; written < 1e6; call++ {
			if call%20 == 0 {
				row("user", strconv.Quote(f.words(30)), "")
			}
			result := results[f.random.IntN(len(results))]
			row("assistant", fmt.Sprintf(`[{"type":"tool_use","id":"t%d","name":"Bash","input":{"command":"cat %s"}}]`, call, sourceName(call)), "")
			row("user", fmt.Sprintf(`[{"tool_use_id":"t%d","type":"tool_result","content":%s}]`, call, result), `,"toolUseResult":{"stdout":`+result+"}")
			if call%20 == 19 {
				row("assistant", fmt.Sprintf(`[{"type":"text","text":%q}]`, f.words(110)), "")
			}
		}
		err = errors.Join(rows.Flush(), file.Close())
	}
	return err
}
