// Package index chooses among a project's learnings: the best ones, those about a file,
// and those that match some words. It works from an index, and reads only the lines it chose.
package index

import (
	"io"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/watch"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/search"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// format changes with anything that would make a cache from an earlier build wrong.
const format = "8"

// Memory is a project's learnings as they were when it was opened. It is for one goroutine.
type Memory struct {
	docs
	env     *project.Env
	project project.Project
	config  project.Config
	checker *anchor.Checker
	watcher *watch.Checker
	// effort is Quick, until something is asked that only a command asks.
	effort   watch.Effort
	branches *branches
	now      int64 // in milliseconds

	sources  record.Sources
	waiting  record.Saves
	unopened record.Damage
	chain    *cache.Chain
	// words are built only for a search, since stemming takes longer than all else.
	words  []*search.Segment
	opened []io.Closer
	// reworded are the lines without an id that a hand has changed in the ledger.
	reworded []int
}

// Open opens the learnings of the project around env. Outside a project there are only the user's.
func Open(env *project.Env) *Memory { return open(env, false) }

// Refresh indexes what was just written, so that the next event does not have to. The words of a large part are left to the first search.
func Refresh(env *project.Env) {
	const mostDocs = 2000
	m := open(env, true)
	defer m.Close()
	for _, p := range m.parts {
		if p.Path != "" && p.count <= mostDocs && m.keptWords(p) == nil {
			m.buildWords(p)
		}
	}
}

func open(env *project.Env, eager bool) *Memory {
	found, _ := env.Project()
	m := &Memory{
		env: env, project: found, config: env.Config(), checker: anchor.NewChecker(found), now: env.Now.UnixMilli(),
		sources: record.SourcesOf(env), waiting: record.WaitingSaves(found, env.Dir),
	}
	m.watcher, m.effort = watcherFor(env, m.allNames), watch.Quick
	waiting := cache.Passing(m.waiting.Text(&m.unopened)) // before the journal, which they may be on their way to
	m.logs = make([]cache.Log, record.SourceCount)
	for source, file := range m.sources {
		m.logs[source] = file.Log(&m.unopened)
	}
	m.logs[record.Waiting], m.sources[record.Waiting].Name = waiting, "the saves that wait for the journal"
	stamp := format + self.Version() + "\n" + found.Root + "\n" + found.Main
	m.chain = cache.OpenChain(project.Under(env.Dirs.Cache, record.CacheKind, found.Key()+".learnings"), stamp, m.logs, eager, m.build)
	m.docs = docsOf(m.logs, m.chain.Segments)
	m.dropReworded()
	return m
}

// Close releases the files.
func (m *Memory) Close() {
	m.chain.Close()
	m.watcher.Close()
	if m.branches != nil {
		m.branches.verdicts.Save()
	}
	for _, file := range m.opened {
		file.Close()
	}
	m.opened = nil
}

// Damage is what could not be read of the ledgers.
func (m *Memory) Damage() record.Damage {
	damage := record.Damage{Files: slices.Clone(m.unopened.Files)}
	for _, p := range m.parts {
		encoded := p.damage
		record.TakeDamage(&damage, &encoded)
	}
	return damage
}

// firstSecret is the first line of a ledger that holds what looks like a secret, or nil.
func (m *Memory) firstSecret() *store.FileError {
	for i, source := range ledgers {
		for _, p := range m.parts {
			if line := p.secrets[i]; line > 0 {
				return &store.FileError{Path: m.sources[source].Name, Line: line, Err: record.ErrSecret}
			}
		}
	}
	return nil
}

var ledgers = [...]record.Source{record.MainLedger, record.OwnLedger}

// dropReworded lets a hand's edit win where the line has no id, so that its new words gave it another.
func (m *Memory) dropReworded() {
	if m.count(orphan) == 0 {
		return
	}
	for doc, r := range m.all() {
		if !r.is(orphan) {
			continue
		}
		old, _, _ := m.fetch(r)
		if slices.ContainsFunc(m.labelled(subjectKey(old.Subject)), func(other int) bool {
			l, _, ok := m.fetch(m.row(other))
			return ok && m.row(other).Source.Ledger() && l.Type == old.Type && l.Subject == old.Subject && l.Subject != "" && l.Created.Equal(old.Created)
		}) {
			m.reworded = append(m.reworded, doc)
		}
	}
	m.dead = slices.Sorted(slices.Values(slices.Concat(m.dead, m.reworded)))
}
