// Package index chooses among a project's learnings: the best ones, those about a file,
// and those that match some words. It works from an index, and reads only the lines it chose.
package index

import (
	"bytes"
	"io"
	"io/fs"
	"iter"
	"os"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// format changes with anything that would make a cache from an earlier build wrong.
const format = "3"

// Memory is a project's learnings as they were when it was opened. It is for one goroutine.
type Memory struct {
	project project.Project
	config  project.Config
	checker *anchor.Checker
	now     int64 // in milliseconds

	sources  []*source
	unopened []error
	// A start, a tool call and a prompt each have a cache, and build only what they need.
	index, files, words *cache.Cache
	allRows             rows
}

// Open opens the ledgers of the project around env. Outside a project there are no learnings.
func Open(env *project.Env) *Memory {
	found, inProject := env.Project()
	m := &Memory{project: found, config: env.Config(), checker: anchor.NewChecker(found), now: env.Now.UnixMilli()}
	stamp := cache.Stamp{}.With(format).With(self.Version()).With(found.Root)
	if inProject {
		for _, file := range record.Files(found, record.LearningsFile) {
			if opened, info, err := file.Open(); err == nil {
				m.sources = append(m.sources, &source{name: file.Name, file: opened, info: info})
				stamp = stamp.With(file.Name).WithFile(opened, info)
			} else if !store.Missing(err) {
				m.unopened = append(m.unopened, err)
			}
		}
	}
	folder := project.Under(env.Dirs.Cache, "memory")
	if len(m.sources) == 0 {
		folder = ""
	}
	cached := func(name string, build func() (cache.Values, bool)) *cache.Cache {
		return cache.New(project.Under(folder, found.Key()+"."+name), stamp.With(name), build)
	}
	m.index, m.files, m.words = cached("index", m.buildIndex), cached("files", m.buildFiles), cached("words", m.buildWords)
	return m
}

// Close releases the files.
func (m *Memory) Close() {
	m.index.Close()
	m.files.Close()
	m.words.Close()
	for _, s := range m.sources {
		s.file.Close()
	}
}

func (m *Memory) rows() rows {
	if m.allRows == nil {
		m.allRows = m.index.Get(cache.KeyOf(rowsKey))
	}
	return m.allRows
}

// A source is one ledger. It stays open, so that a writer who replaces it moves no line under us.
type source struct {
	name    string
	file    *os.File
	info    fs.FileInfo
	content *io.SectionReader
}

// text is the ledger as UTF-8, so that a line's offset leads back to it.
func (s *source) text() *io.SectionReader {
	if s.content != nil {
		return s.content
	}
	s.content = io.NewSectionReader(s.file, 0, s.info.Size())
	head := make([]byte, 4)
	if _, err := s.file.ReadAt(head, 0); err == nil && store.DetectEncoding(head).Wide() {
		raw := make([]byte, s.info.Size())
		read, _ := s.file.ReadAt(raw, 0) // a file that shrank has a new stamp
		text, _ := store.Decode(raw[:read])
		s.content = io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))
	}
	return s.content
}

// reader starts at the ledger's first line, and is independent of any other.
func (s *source) reader() io.Reader { return io.NewSectionReader(s.text(), 0, s.text().Size()) }

// fetch reads a row's learning. It fails only if the ledger was rewritten in place since it was opened.
func (m *Memory) fetch(r row) (l record.Learning, line []byte, ok bool) {
	line = make([]byte, r.length)
	if read, _ := m.sources[r.source].text().ReadAt(line, int64(r.offset)); read != len(line) {
		return l, nil, false
	}
	l, ok = r.parse(line)
	return l, line, ok
}

// learnings gives each row's number and learning, from one pass over the ledgers.
// Like fetch, it leaves out a row whose line is no longer there.
func (m *Memory) learnings() iter.Seq2[int, record.Learning] {
	return func(yield func(int, record.Learning) bool) {
		all, next := m.rows(), 0
		for i, s := range m.sources {
			_ = store.ScanLines(s.reader(), func(line store.Line) bool { // a failed read leaves rows out
				if next == all.count() {
					return false
				}
				r := all.at(next)
				if int(r.source) != i || int64(r.offset) != line.Offset {
					return true
				}
				if l, ok := r.parse(line.Text); ok && !yield(next, l) {
					next = all.count()
					return false
				}
				next++
				return true
			})
		}
	}
}

func (r row) parse(line []byte) (record.Learning, bool) {
	l, err := record.ParseLearning(line)
	return l, err == nil && keyOf(l.ID) == r.key
}
