package claims

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
)

// Candidate is a place where the text of one side of a claim may now be.
type Candidate struct {
	Side  string `json:"side"`
	File  string `json:"file"`
	Range string `json:"range"`
	// Same is false for text that is only similar.
	Same    bool   `json:"same"`
	Text    string `json:"text"`
	Command string `json:"command"`
}

const (
	maxSearched   = 5000 // files, for one side
	maxCandidates = 5
)

// Suggest looks for each side that does not stand, in the files of its kind.
func (s *Store) Suggest(c *Claim, now time.Time) []Candidate {
	v := s.judge(c, now)
	candidates := s.search(c, v.Doc, docRole)
	for _, side := range v.Code {
		candidates = append(candidates, s.search(c, side, codeRole)...)
	}
	return candidates
}

func (s *Store) search(c *Claim, lost Side, as role) []Candidate {
	found := []Candidate{}
	if lost.State.Fresh() || lost.Text() == "" {
		return found
	}
	own := clean(lost.File)
	files := slices.DeleteFunc(slices.Clone(s.allFiles()), func(file string) bool { return file == own || path.Ext(file) != path.Ext(own) })
	files = append([]string{own}, files[:min(len(files), maxSearched)]...)
	sides := make([]Side, len(files))
	inParallel(len(files), func(i int) {
		if f, err := s.read(files[i]); err == nil {
			sides[i] = f.find(lost.Bundle, twins{}, as)
		}
	})
	fileFlag := map[role]string{docRole: "--doc", codeRole: "--code-file"}[as]
	for i, side := range sides {
		if side.Now != "" {
			lines := fmt.Sprintf("L%d:L%d", side.Line, side.Line+strings.Count(side.Now, "\n"))
			command := fmt.Sprintf("%s reanchor %s %s %s", Command, self.ShellWord(c.ID), fileFlag, self.ShellWord(files[i]))
			found = append(found, Candidate{string(as), files[i], lines, side.State != Changed, side.Now, command})
		}
	}
	same := slices.DeleteFunc(slices.Clone(found), func(c Candidate) bool { return !c.Same })
	found = slices.Concat(same, slices.DeleteFunc(found, func(c Candidate) bool { return c.Same }))
	return found[:min(len(found), maxCandidates)]
}
