package edit

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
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

// Share makes this checkout's learnings a tracked file that git merges by keeping both sides' lines.
// Sessions and the archive stay private. It can be run again, and then takes in what was left unshared.
func (w Writer) Share(ctx context.Context) (Sharing, error) {
	if w.project.GitDir == "" {
		return Sharing{}, &term.Problem{What: "learnings are shared through git, and this project is no git repository", Next: "make it one with: git init"}
	}
	result := Sharing{Files: []string{record.DataIgnoreFile, attributesFile, record.LearningsFile}}
	files := record.Files(w.project, record.LearningsFile)
	notes, err := w.edit(files[len(files)-1], func(e *edit) (err error) {
		if err := e.gather(files[:len(files)-1]); err != nil {
			return err
		}
		if err := e.writeGitRules(); err != nil {
			return err
		}
		e.learnings, _ = record.ReadLearnings(w.project) // what cannot be read was noted
		for _, l := range e.learnings {
			if l.Confidence > 0 {
				result.Learnings++
			}
		}
		return e.stage(ctx, result.Files)
	})
	result.Notes = notes
	return result, err
}

// gather brings into the target what others hold and it lacks, and masks what was written by hand.
func (e *edit) gather(others []record.File) error {
	unshared := e.target.Sibling(e.project, unsharedFile)
	if shared(e.project, e.target) {
		others = append(others, unshared)
	}
	lacking, err := lackedBy(e.target, others...)
	if err != nil {
		return err
	}
	secrets := 0
	mask := func(line []byte) []byte {
		clean := masked(line)
		if !bytes.Equal(clean, line) {
			secrets++
		}
		return clean
	}
	for i, line := range lacking {
		lacking[i] = mask(line)
	}
	if err := e.target.Rewrite(mask, func() [][]byte { return lacking }); err != nil {
		return err
	}
	if secrets > 0 {
		e.note("secrets were masked in %s", term.Count(secrets, "line"))
	}
	if err := e.target.Append(); err != nil { // git tracks only a file that exists
		return err
	}
	return e.dropUnshared()
}

// lackedBy returns the lines of others that would count if they were in target.
func lackedBy(target record.File, others ...record.File) (lacking [][]byte, err error) {
	held := map[string]record.Learning{}
	for i, file := range append([]record.File{target}, others...) {
		err = file.Lines(func(line []byte) {
			l, err := record.ParseLearning(line)
			if old, known := held[l.ID]; err != nil || known && old.Replaces(l) {
				return
			}
			held[l.ID] = l
			if i > 0 {
				lacking = append(lacking, bytes.Clone(line))
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return lacking, nil
}

func (e *edit) writeGitRules() error {
	folderRules := e.target.Sibling(e.project, record.FolderIgnoreFile)
	err := folderRules.Rewrite(func(line []byte) []byte {
		if string(line) == strings.TrimSpace(record.HideLearnings) {
			return nil
		}
		return line
	}, nil)
	if err != nil {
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
	return e.target.Sibling(e.project, rel).Rewrite(func(line []byte) []byte {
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
