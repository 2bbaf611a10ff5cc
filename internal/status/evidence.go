package status

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

// These files are the hosts' own, and may change shape. What cannot be read is no evidence.
// Only what a host wrote after the last event counts, so each event records how the files stood.

const (
	maxTail     = 256 << 10
	maxHostFile = 64 << 10
	// turnFailed stands for a host's own text, which may quote the prompt.
	turnFailed = "the turn failed"
)

func (s *Session) markEvidence() {
	s.HostMark = readHostFile(s.HostFile).mark
	s.TranscriptMark = Integer(lengthOf(s.Transcript))
}

func (s *Session) weighEvidence(files hostFiles, now Seconds) {
	if s.ended() || s.life().Evidence == nil {
		return
	}
	file := files.read(s.HostFile)
	if file.mark == s.HostMark {
		file.content = ""
	}
	if found := s.evidence(s.State, file.content); found != "" && found != s.State {
		s.enter(found, now)
		if s.Event, s.Message, s.TurnOver = "", "", !found.InTurn(); found == Error {
			s.Message = turnFailed
		}
	}
}

func (s Session) evidence(from State, file store.Value) State {
	return s.life().Evidence(host.Trail{
		State: from, SessionID: strings.TrimPrefix(s.ID, s.Agent+":"), PreviousTurn: s.PreviousTurn, File: file, Rows: s.newRows, Rewound: s.rewound,
	})
}

func (s Session) rewound() bool {
	const margin = time.Second / 2 // the mark is taken a little after the event's time
	info, err := os.Stat(s.Transcript)
	return err == nil && info.Size() <= int64(s.TranscriptMark) && info.ModTime().Sub(s.UpdatedAt.time()) > margin
}

// newRows gives the transcript's lines that are JSON, from the last one back to the last event.
func (s Session) newRows(yield func(store.Value) bool) {
	added := lengthOf(s.Transcript) - max(0, int64(s.TranscriptMark))
	if added <= 0 {
		return
	}
	// One byte more is the end of the line before, which is dropped as a part.
	lines, _ := store.ReadTail(s.Transcript, min(added+1, maxTail))
	for _, line := range slices.Backward(lines) {
		if row, ok := store.ParseValue(line); ok && !yield(row) {
			return
		}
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

// hostFile is a host's own view of a session. Its mark changes with each write, even of the same content.
type hostFile struct {
	mark    string
	content store.Value
}

func readHostFile(path string) hostFile {
	if !filepath.IsAbs(path) {
		return hostFile{}
	}
	info, err := os.Stat(path) // before the read, so that a write between the two still counts as news
	if err != nil {
		return hostFile{}
	}
	text, err := store.ReadFile(path, maxHostFile)
	if err != nil {
		return hostFile{}
	}
	content, _ := store.ParseValue(text)
	return hostFile{strconv.FormatUint(xxhash.Sum64(text)^uint64(info.ModTime().UnixNano()), 16), content}
}

// hostFiles reads each path once, however many sessions its process has had.
type hostFiles map[string]hostFile

func (files hostFiles) read(path string) hostFile {
	if _, done := files[path]; !done {
		files[path] = readHostFile(path)
	}
	return files[path]
}
