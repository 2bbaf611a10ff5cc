// Package watch follows the paths and identifiers that a note names, for their existence only.
//
// Record finds those that exist, and keeps for each one file that shows it. A Checker looks
// there first, and searches the project only for a name that has left its place.
package watch

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
)

// MaxNames bounds the files that one note can make us read.
const MaxNames = 16

// Name is an identifier, a file or a folder that existed when a note was written.
type Name struct {
	// Symbol is the identifier, or empty when it is Path that is watched.
	Symbol string `json:"symbol,omitempty"`
	// Path is the file that had the identifier, the file itself, or the folder with a slash at its end.
	Path string `json:"path"`
	// Sketch recognises the file, or one in the folder, under another name.
	Sketch string `json:"sketch,omitempty"`
	// Twinned means that others had the same last name, so finding one shows no move.
	Twinned bool `json:"twinned,omitempty"`
}

// String is the name as a note would write it.
func (n Name) String() string { return cmp.Or(n.Symbol, n.Path) }

// In reports whether a version of the file at Path has the name.
func (n Name) In(text string) bool {
	return n.Symbol == "" || holds([]byte(text), kindOf(n.Path), n.Symbol)
}

// Of reports whether a note still speaks of the name. One that was reworded by hand, or by an earlier version, may not.
func (n Name) Of(note Note) bool {
	word := cmp.Or(n.Symbol, path.Base(n.Path))
	return strings.Contains(note.Text, word) || slices.ContainsFunc(note.Files, func(file string) bool { return strings.Contains(file, word) })
}

func (n Name) isFolder() bool { return n.Symbol == "" && strings.HasSuffix(n.Path, "/") }

// Result is what became of a name.
type Result struct {
	Name Name
	// State is Unchanged, Moved or Missing; or Unknown for a name that left its place and is yet to be searched for.
	State anchor.State
	// Path is where it stands now, or else where it stood.
	Path string
}
