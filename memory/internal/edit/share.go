package edit

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

const (
	attributesFile = project.DataFolder + "/.gitattributes"
	unionRule      = "/metrics/learnings.jsonl merge=union"
)

// Sharing is what Share did.
type Sharing struct {
	// Files were staged, and are to be committed.
	Files     []string `json:"files"`
	Learnings int      `json:"learnings"`
	Notes     []string `json:"notes,omitempty"`
}

// Share makes this checkout's learnings a tracked file that git merges by keeping both sides' lines. Sessions,
// the archive and private learnings stay here. It can be run again, and then adds what the file lacks.
func (w Writer) Share(ctx context.Context) (Sharing, error) {
	if w.project.Root != "" && w.project.GitDir == "" {
		return Sharing{}, &term.Problem{What: "learnings are shared through git, and this project is no git repository", Next: "make it one with: git init"}
	}
	result := Sharing{Files: []string{record.DataIgnoreFile, attributesFile, record.LearningsFile}}
	notes, err := w.edit(reach{journal: true, ledger: true, own: true}, func(e *edit) (err error) {
		result.Learnings, err = e.gather()
		return err
	}, (*edit).maskLedger, (*edit).writeGitRules, func(e *edit) error { return e.stage(ctx, result.Files) })
	result.Notes = notes
	return result, err
}

// gather lists what the ledger lacks, and counts the learnings in use. It does not bring back what a teammate has swept.
func (e *edit) gather() (count int, err error) {
	for k := range e.view.Each(0) {
		l, _ := k.With(k.Texts[0])
		held, wanted, longExpired := linesIn(k, e.target), e.latest(k), expired(l, e.env.Now.Add(-days(GraceDays)))
		if k.Scope == record.Project && k.Archived && len(held) > 0 && !longExpired { // it was swept where the ledger was not shared
			err = cmp.Or(err, e.leaveStub(k, l))
			continue
		}
		if k.Scope != record.Project || k.Archived || len(held) == 0 && longExpired {
			continue
		}
		if k.Flags&index.LackingOwn != 0 || !k.Forgotten && !slices.ContainsFunc(held, wanted[len(wanted)-1].SameRevision) {
			e.keep(k, slices.DeleteFunc(slices.Clone(k.Current), func(c record.Copy) bool { return c.Source != e.target }))
			e.list(e.target, k, wanted...)
		}
		if k.Standing.Confidence > 0 {
			count++
		}
	}
	return count, err
}

// maskLedger masks what was written by hand.
func (e *edit) maskLedger() error {
	e.view.Close()
	secrets, ledger := 0, e.sources[e.target]
	err := ledger.Rewrite(func(line []byte) []byte {
		clean := record.Masked(line)
		if !bytes.Equal(clean, line) {
			secrets++
		}
		return clean
	}, nil)
	if secrets > 0 {
		e.note("secrets were masked in %s", term.Count(secrets, "line"))
	}
	return cmp.Or(err, ledger.Append()) // git tracks only a file that exists
}

func (e *edit) writeGitRules() error {
	folderRules := e.sources[e.target].Sibling(e.project, record.FolderIgnoreFile)
	err := folderRules.Rewrite(func(line []byte) []byte {
		if string(line) == strings.TrimSpace(record.HideLearnings) {
			return nil
		}
		return line
	}, nil)
	if err = cmp.Or(err, e.sources[e.target].HideAll(e.project)); err != nil {
		return err
	}
	err = e.ensureLines(record.DataIgnoreFile, "!/.gitignore", "!/.gitattributes", "!/metrics/", "/metrics/*", "!/metrics/learnings.jsonl")
	if err != nil {
		return err
	}
	return e.ensureLines(attributesFile, unionRule)
}

// ensureLines adds all the lines unless all are there, since their order matters to git.
func (e *edit) ensureLines(rel string, wanted ...string) error {
	var present []string
	return e.sources[e.target].Sibling(e.project, rel).Rewrite(func(line []byte) []byte {
		present = append(present, string(line))
		return line
	}, func() (more [][]byte) {
		if slices.ContainsFunc(wanted, func(line string) bool { return !slices.Contains(present, line) }) {
			more = bytes.Split([]byte(strings.Join(wanted, "\n")), []byte("\n"))
		}
		return more
	})
}

// stage uses force, since the repository's own rules may hide the whole folder.
func (e *edit) stage(ctx context.Context, files []string) error {
	_, err := process.Git(ctx, e.project.Root, time.Minute, append([]string{"add", "--force", "--"}, files...)...)
	if err == nil {
		return nil
	}
	return &term.Problem{
		What: fmt.Sprintf("the files are ready, but not staged (%v)", err),
		Next: "in the project's root, run: git add --force " + strings.Join(files, " "), Err: err,
	}
}

// shared reports whether Share was run on a ledger's checkout, or on one that it pulled from.
func shared(p project.Project, learnings record.File) bool {
	attributes := learnings.Sibling(p, attributesFile)
	if attributes.Err != nil {
		return false
	}
	text, _ := store.ReadText(attributes.Path, store.MaxConfig) // git could not read it either
	return strings.Contains(text, unionRule)
}
