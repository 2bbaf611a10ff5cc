package status

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// These files are the hosts' own, and may change shape. What cannot be read is no evidence.
// Only what a host wrote after the last event counts, so each event records how the files stood.

const (
	maxTail = 256 << 10
	// turnFailed stands for a host's own text, which may quote the prompt.
	turnFailed = "the turn failed"
)

// finding is what a host's files say. Its zero value says nothing.
type finding struct {
	state   State
	message string
}

func (s *Session) markEvidence() {
	s.HostMark = readHostFile(s.HostFile).mark
	s.TranscriptMark = Integer(lengthOf(s.Transcript))
}

func (s *Session) weighEvidence(files hostFiles, now Seconds) {
	var found finding
	switch {
	case s.ended():
	case s.Agent == Claude && s.State != Error: // Claude Code calls a failed session idle
		found = s.claudeFinding(files.read(s.HostFile))
	case s.Agent == Codex && s.InTurn():
		found = codexOutcome(s.newLines(), s.PreviousTurn)
	case s.Agent == Gemini && s.State != Error:
		found = geminiOutcome(s.newLines())
	}
	if found.state != "" && found.state != s.State {
		s.enter(found.state, now)
		s.Event, s.Message, s.TurnOver = "", found.message, !found.state.inTurn()
	}
}

func lengthOf(path string) int64 {
	if !filepath.IsAbs(path) {
		return 0
	}
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// newLines returns the transcript's last lines, as far as they came after the last event.
func (s Session) newLines() [][]byte {
	added := lengthOf(s.Transcript) - max(0, int64(s.TranscriptMark))
	if added <= 0 {
		return nil
	}
	// One byte more is the end of the line before, which is dropped as a part.
	lines, _ := store.ReadTail(s.Transcript, min(added+1, maxTail))
	return lines
}

// newestFirst gives the lines that are JSON, from the last one back.
func newestFirst(lines [][]byte) iter.Seq[store.Value] {
	return func(yield func(store.Value) bool) {
		for _, line := range slices.Backward(lines) {
			if row, ok := store.ParseValue(line); ok && !yield(row) {
				return
			}
		}
	}
}

// lastText reads a message's content, which is a string or a list of blocks.
func lastText(content store.Value) (text string) {
	for block := range content.Items() {
		text = cmp.Or(block.Text(), block.Get("text").Text())
	}
	return text
}
