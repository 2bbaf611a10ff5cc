// Package imports reads what other tools remember of a project. It never writes.
package imports

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Source is another tool's memory.
type Source struct {
	// Name is the argument of the import command, and Title what people call it.
	Name, Title string
	// Personal is true if the tool keeps it for one person, and not in the repository.
	Personal bool

	// places are where it may be, for a stat each. remote are those that take a search.
	places, remote func(*project.Env) []string
	// read takes in a file or a folder.
	read func(r *reader, path string)
}

// Sources returns the hosts' own memories, and then the other tools'.
func Sources() (sources []Source) {
	for _, h := range all.Hosts {
		if h.Notes != nil {
			sources = append(sources, hostNotes(h))
		}
	}
	sources = append(sources,
		Source{Name: "mulch", Title: "mulch", places: inProject(".mulch"), read: readMulch},
		Source{Name: "serena", Title: "Serena", places: serenaPlaces, read: readSerena},
		Source{Name: "cline", Title: "Cline's memory bank", places: inProject(clineFolder), read: readCline},
		Source{Name: "mcp-memory", Title: "the MCP memory server", Personal: true, places: graphPlaces, remote: configuredGraphs, read: readGraph},
	)
	return append(sources, databases()...)
}

// Entry is one thing that a source remembers, with its secrets masked.
type Entry struct {
	// Type is empty for a plain note.
	Type, Subject, Insight, Evidence string
	// Origin is the source's name, a colon, and what sets the entry apart there.
	Origin string
	// Files are slash-separated paths in the project.
	Files    []string
	Created  time.Time
	Personal bool
}

// Found is what was read of a source.
type Found struct {
	Entries []Entry
	// Skipped counts the entries that are no learnings, by the reason.
	Skipped map[string]int
	// Projects are the names of the other projects that entries were skipped for.
	Projects []string
	// Unread are the files that could not be read, and Faults the single entries.
	Unread, Faults []error
}

// Places returns the files and folders in which the source is for this project.
func (s Source) Places(env *project.Env) []string {
	paths := s.places(env)
	if s.remote != nil {
		paths = append(paths, s.remote(env)...)
	}
	return existing(paths)
}

// Read reads a source at these paths. Of a tool that keeps all
// projects together it takes this one's, or else the one that is named.
func (s Source) Read(env *project.Env, paths []string, projectName string) Found {
	r := newReader(s, env, projectName)
	for _, path := range paths {
		r.begin(path)
		s.read(r, path)
	}
	for i := range r.Entries {
		r.place(&r.Entries[i])
	}
	return r.Found
}

// Glance counts a source's entries, for a few stats where it has none. Rather than hold
// up a start, it leaves a large file unread, and reports that there may be more.
func (s Source) Glance(env *project.Env) (count int, more bool) {
	const large = 4 << 20
	paths := existing(s.places(env))
	if len(paths) == 0 {
		return 0, false
	}
	r := newReader(s, env, "")
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() > large {
			more = true
			continue
		}
		r.begin(path)
		s.read(r, path)
	}
	return len(r.Entries), more
}

func inProject(name string) func(*project.Env) []string {
	return func(env *project.Env) []string {
		found, _ := env.Project()
		// A worktree lacks what git ignores.
		return firstOf(project.Under(found.Root, name), project.Under(found.Main, name))
	}
}

// inHome returns a tool's file, whose folder a variable may move.
func inHome(env *project.Env, variable, folder, name string) string {
	if moved := pathIn(env, variable); moved != "" {
		return filepath.Join(moved, name)
	}
	return project.Under(env.Dirs.Home, folder, name)
}

// pathIn returns a variable's absolute path, unless the repository set it to lead out of the project.
func pathIn(env *project.Env, variable string) string {
	path := env.Getenv(variable)
	if !filepath.IsAbs(path) {
		return ""
	}
	found, _ := env.Project()
	if _, inside := found.Rel(found.Root, path); !inside && len(all.ReadSupplies(env).Of(variable)) > 0 {
		return ""
	}
	return path
}

func existing(paths []string) (found []string) {
	for i, path := range paths {
		if path == "" || slices.Contains(paths[:i], path) {
			continue
		}
		if _, err := os.Lstat(path); !store.Missing(err) {
			found = append(found, path)
		}
	}
	return found
}

// firstOf returns the first of the paths that exists, as a list of one or none.
func firstOf(paths ...string) []string {
	found := existing(paths)
	return found[:min(1, len(found))]
}

// descend returns the first of these that path has in it, or else path: a person may name a tool's folder or the one around it.
func descend(path string, names ...string) string {
	for _, name := range names {
		if inner := firstOf(filepath.Join(path, name)); len(inner) > 0 {
			return inner[0]
		}
	}
	return path
}
