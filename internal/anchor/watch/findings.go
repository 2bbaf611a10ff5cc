package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

const (
	maxFindings = 10_000
	// maxGuards is how many files and folders are watched for the return of a name that is gone.
	maxGuards = 128
)

// findings are what searches found of the names that left their places, kept between processes in
// three files: the findings, the files that they rest on, and a mark that a search is due.
type findings struct {
	path         string
	known        map[string]finding
	changed, due bool
	// guarded is whether the files that they rest on are as they were, once that was asked.
	guarded *bool
}

type finding struct {
	state anchor.State
	path  string
}

// keyOf is a hash, so that nothing is left here of a note that was forgotten.
func keyOf(n Name) string {
	return strconv.FormatUint(xxhash.Sum64String(fmt.Sprintf("%q%q%q%t", n.Symbol, n.Path, n.Sketch, n.Twinned)), 36)
}

// of has no State for a name that was never searched for.
func (f *findings) of(n Name) Result {
	f.load()
	found := f.known[keyOf(n)]
	if found.state != anchor.Moved {
		found.path = n.Path
	}
	return Result{n, found.state, found.path}
}

func (f *findings) set(r Result) {
	if f.of(r.Name) == r {
		return
	}
	if len(f.known) >= maxFindings {
		clear(f.known)
	}
	found := finding{state: r.State}
	if r.State == anchor.Moved {
		found.path = r.Path
	}
	f.known[keyOf(r.Name)], f.changed = found, true
}

// load takes the lines that it can read. A line that is lost only costs a search.
func (f *findings) load() {
	if f.known != nil {
		return
	}
	f.known = map[string]finding{}
	content, _ := store.ReadFile(f.path, store.MaxConfig)
	for line := range strings.SplitSeq(string(content), "\x00") {
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 {
			f.known[fields[0]] = finding{anchor.State(fields[1]), fields[2]}
		}
	}
}

// save ignores errors: the next Checker searches again.
func (f *findings) save() {
	if f.path == "" {
		return
	}
	if f.changed {
		var content []byte
		for key, found := range f.known {
			content = fmt.Appendf(content, "%s %s %s\x00", key, found.state, found.path)
		}
		_ = store.WriteVolatile(f.path, store.Private, content)
	}
	if _, err := os.Lstat(f.path + "-due"); f.due && err != nil {
		_ = store.WriteVolatile(f.path+"-due", store.Private, nil)
	}
}

func (f *findings) takeDue() bool { return f.path != "" && os.Remove(f.path+"-due") == nil }

func (f *findings) guards() cache.Derived {
	if f.path == "" {
		return ""
	}
	return cache.Derived(f.path + "-guards")
}

// current reports whether nothing has changed where a name that is gone would most likely come back.
func (f *findings) current() bool {
	if f.guarded == nil {
		_, unchanged := f.guards().Load()
		f.guarded = &unchanged
	}
	return *f.guarded
}

// restOn takes the first of some files, with the folders above them, for guards.
func (f *findings) restOn(root string, files []string, began time.Time) {
	paths := []string{root}
	for _, file := range files {
		for ; file != "" && len(paths) < maxGuards && filepath.IsLocal(file); file = folderOf(strings.TrimSuffix(file, "/")) {
			if whole := filepath.Join(root, file); !slices.Contains(paths, whole) {
				paths = append(paths, whole)
			}
		}
	}
	f.guards().Save("", paths, began)
}
