package anchor

import (
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// maxHeld is how much text a Checker keeps, so that anchors in one file share a reading.
const maxHeld = 4 << 20

// Checker makes and checks the anchors of one project. It remembers the files that it
// has read, so it serves one command or one event. It is safe for concurrent use.
type Checker struct {
	project project.Project

	mutex    sync.Mutex
	sources  map[string]*Source
	held     int
	buffer   []byte
	tree     tree
	searched int // bytes read in looking for what has moved
}

// NewChecker touches no disk.
func NewChecker(p project.Project) *Checker {
	return &Checker{project: p, sources: map[string]*Source{}, tree: tree{project: p, folders: map[string]listing{}, sizes: map[string]int{}}}
}

// Result is what became of an anchor. Place is where its content, or what that
// was changed into, now stands; failing that, where it stood.
type Result struct {
	State State
	Place Place
	Err   error // why the file could not be read, when that is the reason for the state
}

func (c *Checker) source(path string) (*Source, error) {
	if s, ok := c.sources[path]; ok {
		return s, nil
	}
	text, err := c.project.ReadText(path, store.MaxSource)
	if err != nil {
		return nil, err
	}
	if c.held += len(text); c.held > maxHeld {
		clear(c.sources)
		c.held = len(text)
	}
	c.sources[path] = sourceOf(path, text)
	return c.sources[path], nil
}

// sourceOf takes a lone carriage return for a line's end, in a file that has no other.
func sourceOf(path, text string) *Source {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return Code(path, text)
}

// In says what became of an anchor's content in some version of its file, and looks nowhere else.
func (a Anchor) In(text string) State {
	f, known := a.fingerprint()
	if !known {
		return Unknown
	}
	return a.checkIn(f, sourceOf(a.Path, text)).State
}

func (a Anchor) checkIn(f fingerprint, s *Source) Result {
	found := f.checkIn(s, a.Place)
	if a.Symbol == "" || f.sameFile(s) {
		return found
	}
	if found = f.byName(s, a.Symbol, found); found.State == Missing {
		found.Place = a.Place
	}
	return found
}

// Check says what became of an anchor's content.
func (c *Checker) Check(a Anchor) Result {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	f, known := a.fingerprint()
	if known && c.intact(a.Path, f) {
		return Result{State: Unchanged, Place: a.Place}
	}
	s, err := c.source(a.Path)
	switch {
	case gone(err) && known:
		if renamed := c.findRenamed(a.Path, f); renamed.State != Missing {
			renamed.Place.Symbol = a.Symbol
			return renamed
		}
		return Result{Missing, a.Place, err}
	case gone(err), errors.Is(err, project.ErrOutside):
		return Result{Missing, a.Place, err}
	case err != nil || !known:
		return Result{Unknown, a.Place, err}
	}
	result := a.checkIn(f, s)
	if f.leftItsFile(s, result.State) {
		if beside := c.searchBeside(a.Path, f); beside.State == Moved {
			beside.Place.Symbol = a.Symbol
			return beside
		}
	}
	return result
}

// intact hashes a file through one small buffer, since a new process pays for each page that it touches.
func (c *Checker) intact(path string, f fingerprint) bool {
	if _, held := c.sources[path]; held {
		return false // the text itself will tell
	}
	resolved, err := c.project.Resolve(path)
	if err != nil {
		return false
	}
	file, info, err := store.Open(resolved, store.MaxSource)
	if err != nil {
		return false
	}
	defer file.Close()
	if info.Size() != int64(f.fileSize) {
		return false
	}
	if c.buffer == nil {
		c.buffer = make([]byte, 16<<10)
	}
	hash := xxhash.New()
	_, err = io.CopyBuffer(hash, io.LimitReader(file, info.Size()), c.buffer)
	return err == nil && hash.Sum64() == f.file
}

func gone(err error) bool {
	return store.Missing(err) || errors.Is(err, store.ErrNotRegular)
}

func (f fingerprint) checkIn(s *Source, place Place) Result {
	if f.sameFile(s) || f.line == 0 && f.sameTokens(s) {
		return Result{State: Unchanged, Place: place}
	}
	if f.line == 0 {
		return Result{State: Changed, Place: place}
	}
	first, last, ok := f.sameLines(s)
	state := Unchanged
	if !ok {
		s = f.reading(s)
		var r run
		if r, state = f.find(s); state == Missing {
			return Result{State: Missing, Place: place}
		}
		first, last = s.linesOf(r)
	}
	if state == Unchanged && first != f.line {
		state = Moved
	}
	if state == Unchanged {
		first = min(first, place.Start)
	}
	return Result{State: state, Place: Place{Path: place.Path, Start: first, End: last}}
}

func (s *Source) linesOf(r run) (first, last int) {
	start, end := s.offsets(r)
	return s.lineAt(start), s.lineAt(end)
}
