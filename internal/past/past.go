// Package past finds earlier sessions in the transcripts that the hosts keep. It indexes what the person
// typed and the model answered, masked, in the user's cache folder. The transcripts are only read.
package past

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/handover"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Past is the past sessions, as seen from one folder. Each call first brings the index up to date.
type Past struct {
	env *project.Env
	// Progress, if set, is told how many bytes of new transcripts have been read, of how many.
	Progress func(done, total int64)
	// Warn, if set, is told of each transcript that cannot be read.
	Warn func(error)
}

// Open touches no disk.
func Open(env *project.Env) *Past { return &Past{env: env} }

// Query picks sessions.
type Query struct {
	Text string
	// Limit is the most to return, unless it is zero.
	Limit       int
	AllProjects bool
}

// Session is one past session. Its text is masked.
type Session struct {
	ID        string `json:"session_id"`
	Host      string `json:"host"`
	Dir       string `json:"cwd"`
	StartedAt string `json:"started_at"`
	EndedAt   string `json:"ended_at"`
	Branch    string `json:"branch,omitempty"`
	Title     string `json:"title,omitempty"`
	// Excerpt is the passage that matches a search, or else the first request.
	Excerpt string `json:"excerpt"`
	// Resume is the command that goes on with it, in Dir.
	Resume string `json:"resume"`
	// Turns are given by Show alone.
	Turns []Turn `json:"turns,omitempty"`
}

func (e *entry) session() Session {
	return Session{
		ID: e.SessionID, Host: e.host, Dir: e.Dir, StartedAt: timeText(e.started), EndedAt: timeText(e.ended),
		Branch: e.Branch, Title: e.Title, Excerpt: e.opening, Resume: all.Named(e.host).ResumeCommand(e.SessionID),
	}
}

func timeText(milliseconds int64) string { return store.FormatTime(time.UnixMilli(milliseconds)) }

// List returns the sessions, the newest first, and how many there are in all.
func (p *Past) List(q Query) (sessions []Session, total int, err error) {
	err = p.with(q.AllProjects, func(_ *index, entries []*entry) error {
		sessions, total = []Session{}, len(entries)
		for _, e := range entries[:min(total, cmp.Or(q.Limit, total))] {
			sessions = append(sessions, e.session())
		}
		return nil
	})
	return sessions, total, err
}

// Show returns the session whose id is, or starts with, q.Text, with all that was said in it.
func (p *Past) Show(q Query) (shown Session, err error) {
	id := strings.ToLower(strings.TrimSpace(q.Text))
	err = p.with(q.AllProjects, func(x *index, entries []*entry) (err error) {
		entries = slices.DeleteFunc(entries, func(e *entry) bool { return id == "" || !strings.HasPrefix(strings.ToLower(e.SessionID), id) })
		if i := slices.IndexFunc(entries, func(e *entry) bool { return len(e.SessionID) == len(id) }); i >= 0 {
			entries = entries[i : i+1]
		}
		switch {
		case len(entries) > 1:
			return &term.Problem{What: fmt.Sprintf("%d sessions have an id that starts with %q", len(entries), q.Text), Next: "type more of it"}
		case len(entries) == 0 && q.AllProjects:
			return &term.Problem{What: fmt.Sprintf("no session has an id that starts with %q", q.Text), Next: "list them with: session-orchestrator past list --all-projects"}
		case len(entries) == 0:
			return &term.Problem{What: fmt.Sprintf("no session of this project has an id that starts with %q", q.Text), Next: "add --all-projects, or list them with: session-orchestrator past list"}
		}
		turns, err := x.turns(entries[0])
		shown = entries[0].session()
		for _, t := range turns {
			shown.Turns = append(shown.Turns, Turn{At: timeText(t.at), Role: t.role, Text: t.text})
		}
		return err
	})
	return shown, err
}

// with gives use the sessions in reach, the newest first. If use finds the index damaged, it is built anew for a second try.
func (p *Past) with(allProjects bool, use func(*index, []*entry) error) error {
	if setting := p.env.PastOff(); setting != "" {
		handover.Sweep(p.env)
		sweepIndex(p.env)
		return &term.Problem{What: "past sessions are turned off by past.enabled in " + setting, Next: "set it to true to turn them on"}
	}
	handover.Sweep(p.env)
	x := openIndex(p.env, time.Minute)
	defer x.close()
	within := newScope(p.env, allProjects)
	attempt := func() error {
		if err := x.refresh(p, within); err != nil {
			return err
		}
		return use(x, x.reached(within))
	}
	err := attempt()
	if errors.Is(err, errDamaged) {
		x.catalog = catalog{}
		err = attempt()
	}
	return err
}

// Tidy drops what was derived from transcripts that are gone, for a person who never runs a past
// command. It is for a session's end: it reads no transcript, and waits for nobody.
func Tidy(env *project.Env) {
	handover.SweepDaily(env)
	sweepIndex(env)
}

func sweepIndex(env *project.Env) {
	if hasIndex(env) {
		x := openIndex(env, 0)
		defer x.close()
		if x.unlock != nil {
			x.dropGone(newScope(env, true))
		}
	}
}
