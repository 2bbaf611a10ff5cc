package imports

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
)

// maxPlaces keeps an entry that lists all that a session read from coming up with every file.
const maxPlaces = 20

// place makes an entry's files paths in the project, and drops the others.
// An entry that lists none gets the files that its text names.
func (r *reader) place(e *Entry) {
	if len(e.Files) == 0 {
		e.Files = slices.DeleteFunc(pathsIn(e.Insight), func(name string) bool { return !r.isFile(name) })
	}
	var places []string
	for _, name := range e.Files {
		rel, inside := r.inProject(name)
		if inside && rel != "." && len(rel) < 1024 && len(places) < maxPlaces && !slices.Contains(places, rel) && !secret.Contains(rel) {
			places = append(places, rel)
		}
	}
	e.Files = places
}

// inProject takes a path that was written on any system, in this checkout or in the main one.
func (r *reader) inProject(name string) (string, bool) {
	name = strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")
	if foreign := strings.HasPrefix(name, "/") || strings.Contains(name, ":/"); name == "" || name[0] == '~' || foreign && !filepath.IsAbs(name) {
		return "", false
	}
	rel, inside := r.project.Rel(r.project.Root, filepath.FromSlash(name))
	if main := r.project; !inside {
		main.Root = main.Main
		rel, inside = main.Rel(main.Root, filepath.FromSlash(name))
	}
	_, err := r.project.Resolve(rel)
	return rel, inside && err == nil
}

func (r *reader) isFile(name string) bool {
	rel, inside := r.inProject(name)
	if !inside {
		return false
	}
	info, err := os.Stat(filepath.Join(r.project.Root, filepath.FromSlash(rel)))
	return err == nil && info.Mode().IsRegular()
}

// pathsIn returns the first words of a text that are shaped like a file's path.
func pathsIn(text string) (paths []string) {
	apart := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+@~:", r)
	}
	for word := range strings.FieldsFuncSeq(text, apart) {
		if strings.Contains(word, "://") {
			continue
		}
		word, _, _ = strings.Cut(word, ":") // a line may follow
		if word = strings.TrimRight(word, "."); len(word) > len("e.g") && strings.ContainsAny(word, "./") && len(paths) < 5*maxPlaces {
			paths = append(paths, word)
		}
	}
	return paths
}
