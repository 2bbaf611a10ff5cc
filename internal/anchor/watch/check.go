package watch

import (
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Effort is how long a Checker may search for a name that has left its place.
type Effort time.Duration

// The efforts.
const (
	// Quick is for whoever keeps a session waiting. It takes earlier findings for true, and in a
	// large project looks only beside the old place, leaving the rest Due.
	Quick = Effort(500 * time.Millisecond)
	// Settling is for a pause in a session.
	Settling = Effort(3 * time.Second)
	// Thorough is for a command.
	Thorough = Effort(20 * time.Second)
)

const (
	// largeIndex is the size of git's index at about 5,000 files.
	largeIndex  = 512 << 10
	maxBeside   = 64
	maxStanding = 512
)

// Checker says what became of names. It serves one command or one event, in one goroutine.
type Checker struct {
	project project.Project
	others  iter.Seq[Name]
	reader  reader
	held    string // the file whose text is in text
	text    []byte
	// standing spares a check the reading of a file that has not changed.
	standing cache.Facts
	findings findings
	searched map[Name]bool
}

// NewChecker touches no disk. It keeps its findings in files that start with cachePath, unless that is
// empty. Others are the names that may be asked about later, so that one search serves them all.
func NewChecker(p project.Project, cachePath string, others iter.Seq[Name]) *Checker {
	c := &Checker{project: p, others: others, reader: reader{project: p}, findings: findings{path: cachePath}, searched: map[Name]bool{}}
	if cachePath != "" {
		c.standing = cache.Facts{Path: cachePath + "-standing", Most: maxStanding}
	}
	return c
}

// Close keeps the findings for the next Checker.
func (c *Checker) Close() {
	c.reader.close()
	c.standing.Save()
	c.findings.save()
}

// Check returns a result for each name.
func (c *Checker) Check(names []Name, effort Effort) []Result {
	results := make([]Result, len(names))
	for i, n := range names {
		if results[i] = (Result{n, anchor.Unchanged, n.Path}); !c.stillStands(n, n.Path, effort) {
			results[i] = c.follow(n, effort)
		}
	}
	return results
}

// Settle searches for the names that a Quick check left due. It costs one stat when there are none.
func (c *Checker) Settle() {
	if c.findings.takeDue() {
		c.searchAll(nil, Settling)
	}
}

func (c *Checker) follow(n Name, effort Effort) Result {
	known := c.findings.of(n)
	switch {
	case c.searched[n], known.State == anchor.Moved && c.stillStands(n, known.Path, effort):
		return known
	case effort == Quick && known.State == anchor.Missing && c.findings.current():
		return known
	case effort != Quick || !c.large():
		c.searchAll([]Name{n}, effort)
		return c.findings.of(n)
	case known.State != anchor.Missing && known.State != anchor.Unknown:
		known = locate(c.project, []Name{n}, c.beside(n), false, time.Time{})[0]
		c.findings.set(known)
	}
	c.findings.due = c.findings.due || known.State != anchor.Moved
	return known
}

func (c *Checker) large() bool {
	info, err := os.Stat(filepath.Join(c.project.GitDir, "index"))
	return c.project.GitDir != "" && err == nil && info.Size() > largeIndex
}

// beside lists the files next to a name's place, the last changed first.
func (c *Checker) beside(n Name) []string {
	folder := folderOf(strings.TrimSuffix(n.Path, "/"))
	entries, _ := c.project.List(folder + ".") // the whole search comes later
	var files []string
	changed := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files, changed[folder+entry.Name()] = append(files, folder+entry.Name()), info.ModTime()
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return changed[b].Compare(changed[a]) })
	return files[:min(len(files), maxBeside)]
}

// searchAll looks through the whole project for these names, and for the others that have left their places.
func (c *Checker) searchAll(lost []Name, effort Effort) {
	began, met := time.Now(), map[Name]bool{}
	for _, n := range lost {
		met[n] = true
	}
	for n := range c.others {
		if !met[n] && !c.searched[n] && !c.standsAt(n, n.Path) {
			if known := c.findings.of(n); known.State != anchor.Moved || !c.standsAt(n, known.Path) {
				lost = append(lost, n)
			}
		}
		met[n] = true
	}
	if len(lost) == 0 {
		return
	}
	files, complete := listFiles(c.project)
	for _, found := range locate(c.project, lost, files, complete, began.Add(time.Duration(effort))) {
		c.searched[found.Name] = true
		if found.State != anchor.Unknown || c.findings.of(found.Name).State != anchor.Missing {
			c.findings.set(found)
		}
		c.findings.due = c.findings.due || found.State == anchor.Unknown && effort == Quick
	}
	c.findings.restOn(c.project.Root, slices.Concat(pathsOf(lost), nearestFirst(files, pathsOf(lost))), began)
}

func pathsOf(names []Name) []string {
	paths := make([]string, len(names))
	for i, n := range names {
		paths[i] = n.Path
	}
	return paths
}

// stillStands is standsAt at the cost of one stat, for a name that a session has asked about before.
func (c *Checker) stillStands(n Name, file string, effort Effort) bool {
	if effort != Quick || c.standing.Path == "" || !filepath.IsLocal(file) {
		return c.standsAt(n, file)
	}
	version := cache.Version(filepath.Join(c.project.Root, file))
	fact := n.Symbol + "\x00" + file + "\x00" + version
	if version != "" && c.standing.Has(fact) {
		return true
	}
	c.held = "" // the text must be no older than the version
	stands := c.standsAt(n, file)
	if stands && version != "" {
		c.standing.Add(fact)
	}
	return stands
}

func (c *Checker) standsAt(n Name, file string) bool {
	if n.Symbol == "" {
		return exists(c.project, file)
	}
	if c.held != file {
		c.held, c.text = file, c.reader.read(file)
	}
	if c.text == nil {
		return exists(c.project, file) // one that cannot be read, or has grown too large, shows nothing to be gone
	}
	return holds(c.text, kindOf(file), n.Symbol)
}

// exists wants a folder for a name that ends in a slash, and otherwise anything else.
func exists(p project.Project, name string) bool {
	resolved, err := p.Resolve(path.Clean(name))
	if err != nil {
		return false
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return !store.Missing(err)
	}
	return info.IsDir() == strings.HasSuffix(name, "/")
}
