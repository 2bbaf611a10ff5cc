package memory

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/imports"
)

// ImportOptions choose what to take from other tools' memories.
type ImportOptions struct {
	// Source is one of ImportSources, or empty for all that are found.
	Source string
	// Path is the source's file or folder, if it is not where its tool keeps it.
	Path string
	// Project is what a tool that keeps all projects together calls this one, if not by its folder's name.
	Project string
	// Private keeps even a repository's own notes from the team, as a person's always are.
	Private bool
	DryRun  bool
}

// Import is what came of one source.
type Import struct {
	Source string
	Paths  []string
	// Learnings are its entries, with what became of each.
	Learnings []Imported
	// Skipped counts the entries that are no learnings, by the reason.
	Skipped map[string]int
	// Projects are the other projects that entries were skipped for.
	Projects []string
	// Unread are the files that could not be read, and Faults the single entries. The rest came in all the same.
	Unread, Faults []error
}

// Imported is one entry of a source.
type Imported struct {
	Draft
	// ID is the learning's, and New false if that was here already.
	ID  string
	New bool
}

// ImportSources returns the names of the tools that Import reads.
func ImportSources() (names []string) {
	for _, source := range imports.Sources() {
		names = append(names, source.Name)
	}
	return names
}

// Import takes in what other tools remember of the project, and changes none of their files.
// What came in once never does again, even if it was edited, retired or forgotten since.
func (s *Store) Import(options ImportOptions) (done []Import, err error) {
	env := s.env()
	if _, ok := env.Project(); !ok {
		return nil, ErrNoProject
	}
	if names := ImportSources(); options.Source != "" && !slices.Contains(names, options.Source) {
		return nil, &term.Problem{What: fmt.Sprintf("%q is not a source that can be imported", options.Source), Next: "name " + term.OneOf(names)}
	}
	if options.Path != "" && options.Source == "" {
		return nil, errors.New("a path to import needs its source")
	}
	for _, source := range imports.Sources() {
		if options.Source != "" && options.Source != source.Name {
			continue
		}
		paths := []string{filepath.Clean(options.Path)}
		if options.Path == "" {
			paths = source.Places(env)
		} else if !filepath.IsAbs(options.Path) {
			paths[0] = filepath.Join(env.Dir, options.Path)
		}
		if len(paths) == 0 {
			continue
		}
		one, err := s.takeIn(source.Read(env, paths, options.Project), options)
		if err != nil {
			return done, err
		}
		one.Source, one.Paths = source.Name, paths
		done = append(done, one)
	}
	if options.Source != "" && len(done) == 0 {
		return nil, &term.Problem{
			What: "found no memory of " + options.Source + " for this project",
			Next: "give its file or folder: " + self.Name + " memory import " + options.Source + " PATH",
		}
	}
	return done, nil
}

func (s *Store) takeIn(found imports.Found, options ImportOptions) (Import, error) {
	done := Import{Skipped: found.Skipped, Projects: found.Projects, Unread: found.Unread, Faults: found.Faults}
	if len(found.Entries) == 0 {
		return done, nil
	}
	drafts := make([]Draft, len(found.Entries))
	for i, e := range found.Entries {
		drafts[i] = Draft{
			Type: cmp.Or(e.Type, DefaultType), Subject: e.Subject, Insight: e.Insight, Evidence: e.Evidence,
			Files: e.Files, Origin: e.Origin, Created: e.Created, Scope: Project, Session: "import",
		}
		if e.Personal || options.Private {
			drafts[i].Scope = Private
		}
	}
	outcomes, err := s.Save(drafts, SaveOptions{DryRun: options.DryRun, OnlyNew: true})
	for i, outcome := range outcomes {
		done.Learnings = append(done.Learnings, Imported{drafts[i], outcome.ID, outcome.Action != "known"})
	}
	return done, err
}

// Importable names each source that has something for the project, with the count where that is
// quickly known. It is for a start: with no source it takes a few stats.
func (s *Store) Importable() (sources []string) {
	env := s.env()
	for _, source := range imports.Sources() {
		if count, more := source.Glance(env); more {
			sources = append(sources, source.Name)
		} else if count > 0 {
			sources = append(sources, fmt.Sprintf("%s (%d)", source.Name, count))
		}
	}
	return sources
}
