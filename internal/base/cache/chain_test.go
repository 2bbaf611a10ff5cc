package cache

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// echo is an index whose pages are the lines themselves, numbered and placed.
type echo struct {
	log, cache string
	// built counts the bytes that were built from.
	built int
}

func newEcho(dir string) *echo {
	return &echo{log: filepath.Join(dir, "log"), cache: filepath.Join(dir, "cache", "key")}
}

func (e *echo) open(cache string) *Chain {
	var log Log
	if file, info, err := store.Open(e.log, math.MaxInt64); err == nil {
		log = OpenLog(file, info)
	}
	return OpenChain(cache, "stamp", []Log{log}, false, func(s *Segment, pages *Pages) Built {
		e.built += int(s.Size(0))
		if s.Scan(0, func(line store.Line) bool {
			pages.Add(fmt.Appendf(nil, "%d %d %s\n", line.Number, line.Offset, line.Text))
			return true
		}) != nil {
			return Partial
		}
		return Whole
	})
}

func (e *echo) answer(cache string) string {
	c := e.open(cache)
	defer c.Close()
	var all strings.Builder
	for _, s := range c.Segments {
		for page := range s.Count() {
			all.Write(s.Page(page, nil))
		}
	}
	return all.String()
}

func (e *echo) add(text string) error {
	c := e.open(e.cache)
	defer c.Close()
	return c.Append(0, func() error { return store.AppendLines(e.log, store.Shared, []byte(text)) })
}

func TestNothingThatHappensToEitherFileChangesAnAnswer(t *testing.T) {
	tempDir := t.TempDir
	rapid.Check(t, func(t *rapid.T) {
		e := newEcho(tempDir())
		change := func(path string, edit func(content []byte, at int) []byte) error {
			content, _ := os.ReadFile(path)
			return os.WriteFile(path, edit(append(content, '\n'), rapid.IntRange(0, len(content)).Draw(t, "at")), 0o600)
		}
		flip := func(content []byte, at int) []byte { content[at] ^= 1; return content[:len(content)-1] }
		cut := func(content []byte, at int) []byte { return content[:at] }
		for range 12 {
			kept, _ := filepath.Glob(e.cache + "*")
			var err error
			switch step := rapid.IntRange(0, 8).Draw(t, "step"); {
			case step < 4:
				err = e.add(strings.Repeat(strings.Repeat("a line ", 100)+"\n", rapid.SampledFrom([]int{1, 4, 30}).Draw(t, "lines")))
			case step == 4:
				err = change(e.log, flip)
			case step == 5:
				err = change(e.log, cut)
			case len(kept) == 0:
			case step == 6:
				err = change(rapid.SampledFrom(kept).Draw(t, "file"), flip)
			case step == 7:
				err = change(rapid.SampledFrom(kept).Draw(t, "file"), cut)
			default:
				err = os.Rename(rapid.SampledFrom(kept).Draw(t, "file"), rapid.SampledFrom(kept).Draw(t, "other"))
			}
			if err != nil || e.answer(e.cache) != e.answer("") {
				t.Fatalf("the cache gives another answer, or %v", err)
			}
		}
	})
}

func TestAnAppendCostsWhatWasAppended(t *testing.T) {
	e, line := newEcho(t.TempDir()), strings.Repeat("x", 399)
	if err := e.add(strings.Repeat(line+"\n", 10_000)); err != nil {
		t.Fatal(err)
	}
	e.open(e.cache).Close()
	const appends = 500
	e.built = 0
	for range appends {
		if err := e.add(line); err != nil {
			t.Fatal(err)
		}
	}
	c := e.open(e.cache)
	defer c.Close()
	if each := e.built / appends; each > 40*len(line) || len(c.Segments) > 5 || cap(c.buffer) > smallLog {
		t.Errorf("each append built from %d bytes, there are %d segments, and %d bytes were read at once to check them", each, len(c.Segments), cap(c.buffer))
	}
}

func TestTidyRemovesTheCachesOfWhatIsGone(t *testing.T) {
	folder, here, gone := Folder(t.TempDir()), t.TempDir(), t.TempDir()
	const one, two = "0000000000000001", "0000000000000002"
	names := []string{"a/" + one + ".x", "a/other", "a/" + two + ".x", "a/." + two + ".x.tmp", "b/" + two}
	for _, name := range names {
		if err := store.WriteVolatile(filepath.Join(string(folder), name), store.Private, nil); err != nil {
			t.Fatal(err)
		}
	}
	folder.Tidy(two, gone)
	if err := os.Remove(gone); err != nil {
		t.Fatal(err)
	}
	folder.Tidy(one, here)
	for i, name := range names {
		if _, err := os.Stat(filepath.Join(string(folder), name)); (err == nil) != (i < 2) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
