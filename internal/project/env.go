package project

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Env is what one run of the program knows of its surroundings.
// What needs the disk is read at its first use, once.
type Env struct {
	Getenv func(string) string
	Now    time.Time
	// Program is the path by which a shell reaches this program.
	Program string
	// Dir is where the person or the agent works, which may be below the project's root.
	Dir string
	// Began is where the session began, in a hook and wherever Follow found one.
	Began string
	// Host is the host that called us, or the one that SO_PLATFORM names, or empty.
	Host string
	Dirs Dirs

	// Project returns the project around Dir, if there is one.
	Project func() (Project, bool)
	// Config returns the project's Session Config, or the defaults.
	Config func() Config
	Owner  func() Owner
	// OwnPath is Getenv for a variable that names a host's files. It gives nothing where a project would choose them.
	OwnPath func(string) string
}

// NewEnv touches no disk.
func NewEnv(host, dir, program string, now time.Time, getenv func(string) string) *Env {
	if host == "" {
		host = getenv("SO_PLATFORM")
	}
	env := &Env{Getenv: getenv, OwnPath: getenv, Now: now, Program: program, Dir: dir, Host: host, Dirs: UserDirs(getenv)}
	env.Project = sync.OnceValues(func() (Project, bool) { return Find(dir, getenv) })
	env.Config = sync.OnceValue(func() Config {
		found, _ := env.Project()
		return found.Config(host)
	})
	env.Owner = sync.OnceValue(env.Dirs.Owner)
	return env
}

// PastOff returns the file whose past.enabled turns off all use of transcripts, if one does.
func (e *Env) PastOff() string {
	switch {
	case e.Config().PastOff:
		return cmp.Or(e.Config().File, "Session Config")
	case e.Owner().PastOff:
		return e.Owner().File
	}
	return e.Owner().PastInDoubt
}

// Notices reports whether the person is shown a line for a save and for a recall.
func (e *Env) Notices() bool { return !e.Config().NoticesOff && !e.Owner().NoticesOff }

// Clock returns now, unless SO_NOW sets the time. With an error it also returns now.
func Clock(now func() time.Time, getenv func(string) string) (func() time.Time, error) {
	text := getenv("SO_NOW")
	if text == "" {
		return now, nil
	}
	fixed, ok := store.ParseTime(text)
	if !ok {
		return now, fmt.Errorf("SO_NOW is %q, but must be a time such as 2026-01-31T09:00:00Z", text)
	}
	return func() time.Time { return fixed }, nil
}
