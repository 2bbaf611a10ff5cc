package watch

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// locate looks for names that have left their places. One that it does not find is Missing only if
// files are all of the project's, and there was time to read them.
func locate(p project.Project, lost []Name, files []string, complete bool, deadline time.Time) []Result {
	results, c := make([]Result, len(lost)), catalogOf(p, files)
	defer c.reader.close()
	s := sought{names: lost, bySymbol: map[string][]int{}, sketches: map[int]sketch{}}
	var symbols []string
	for i, n := range lost {
		results[i] = Result{n, anchor.Unknown, n.Path}
		namesakes := c.byName[lastName(n.Path)]
		if n.Symbol != "" {
			symbols, s.bySymbol[n.Symbol] = append(symbols, n.Symbol), append(s.bySymbol[n.Symbol], i)
		} else if at := slices.IndexFunc(namesakes, func(name string) bool { return c.succeeds(n, name) }); at >= 0 {
			results[i] = Result{n, anchor.Moved, namesakes[at]}
		} else if lines := parseSketch(n.Sketch); lines != nil {
			s.sketches[i] = lines
		}
	}
	var first firsts[int]
	if wanted := len(symbols) + len(s.sketches); wanted > 0 {
		s.sieve, files = newSieve(symbols), nearestFirst(files, pathsOf(lost))
		finished := scan(p, files, deadline, func(number int, text []byte) bool {
			found := s.in(files[number], text)
			return len(found) > 0 && first.note(number, found) == wanted
		})
		complete = complete && finished
	}
	for i, n := range lost {
		switch number, found := first.found[i]; {
		case found && n.isFolder() && folderOf(files[number]) != "":
			results[i] = Result{n, anchor.Moved, folderOf(files[number])}
		case found && !n.isFolder():
			results[i] = Result{n, anchor.Moved, files[number]}
		case complete && results[i].State == anchor.Unknown:
			results[i].State = anchor.Missing
		}
	}
	return results
}

// succeeds reports whether a namesake is the file or folder that was lost. A file must have kept a line, unless it had hardly any.
func (c *catalog) succeeds(lost Name, namesake string) bool {
	if lost.Twinned || !exists(c.project, namesake) {
		return false
	}
	lines := parseSketch(lost.Sketch)
	return lost.isFolder() || len(lines) < sketchSize/2 || lines.fits(slices.Sorted(lineHashes(c.reader.read(namesake))), true)
}

// sought are names that only a file's text can show, by their numbers.
type sought struct {
	names    []Name
	sieve    *sieve
	bySymbol map[string][]int
	sketches map[int]sketch
}

func (s *sought) in(file string, text []byte) (found []int) {
	k := kindOf(file)
	for _, symbol := range s.sieve.heldBy(text, k) {
		for _, i := range s.bySymbol[symbol] {
			if k >= kindOf(s.names[i].Path) { // a document may still speak of code that is gone
				found = append(found, i)
			}
		}
	}
	var hashes []uint32
	for i, lines := range s.sketches {
		old := s.names[i].Path
		if !s.names[i].isFolder() && kindOf(old) != k {
			continue
		}
		if hashes == nil {
			hashes = slices.Sorted(lineHashes(text))
		}
		split := strings.HasPrefix(file, strings.TrimSuffix(old, path.Ext(old))+"/") // handlers.ts became handlers/
		if lines.fits(hashes, split) {
			found = append(found, i)
		}
	}
	return found
}
