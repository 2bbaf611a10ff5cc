package watch

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/guard"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Bounds of a search. docs/reference/watching.md states them.
const (
	maxFileSize = 2 << 20
	maxWalked   = 20_000 // entries, outside git
	// alwaysRead is how many files a search reads however slow the machine is.
	alwaysRead = 2_000
)

// listFiles returns the project's own files, those that git does not track yet first, and whether
// that is all of them. A tracked one may have been deleted.
func listFiles(p project.Project) (files []string, complete bool) {
	const limit = 10 * time.Second
	if p.GitDir == "" {
		return walk(p.Root)
	}
	output, err := process.Git(context.Background(), p.Root, limit, "ls-files", "-z", "--others", "--cached", "--exclude-standard")
	if err != nil {
		return walk(p.Root)
	}
	return slices.DeleteFunc(strings.Split(output, "\x00"), func(file string) bool {
		return file == "" || strings.HasSuffix(file, "/") || strings.HasPrefix(file, project.DataFolder+"/") ||
			strings.Contains(file, "node_modules/")
	}), true
}

func walk(root string) (files []string, complete bool) {
	seen := 0
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case seen > maxWalked:
			return fs.SkipAll
		case err != nil:
		case entry.IsDir() && name != "." && project.Generated(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular():
			files = append(files, name)
		}
		return nil //nolint:nilerr // what cannot be listed is not searched
	})
	return files, seen <= maxWalked
}

// nearestFirst puts some files first, then those beside them, then those below their folders. Prose
// comes after all code, and records are left out.
func nearestFirst(files, near []string) []string {
	const places = 4
	named, folders := map[string]bool{}, map[string]bool{}
	for _, file := range near {
		named[file], folders[folderOf(file)] = true, true
	}
	var groups [2 * places][]string
	for _, file := range files {
		place, folder := places-1, folderOf(file)
		switch {
		case named[file]:
			place = 0
		case folders[folder]:
			place = 1
		}
		for ; place == places-1 && folder != ""; folder = folderOf(folder[:len(folder)-1]) {
			if folders[folder] {
				place = 2
			}
		}
		switch kindOf(file) {
		case code:
			groups[place] = append(groups[place], file)
		case prose:
			groups[places+place] = append(groups[places+place], file)
		case record:
		}
	}
	return slices.Concat(groups[:]...)
}

// folderOf has a slash at its end, and is empty for the root.
func folderOf(file string) string {
	folder, _ := path.Split(file)
	return folder
}

// A reader reads files through one buffer. It is quickest when those of a folder follow each other.
type reader struct {
	project project.Project
	folder  string
	root    *os.Root
	buffer  []byte
}

// read returns nil for what is not a readable file within the limit. The text lasts until the next call.
func (r *reader) read(file string) []byte {
	folder, name := path.Split(file)
	if r.root == nil || folder != r.folder {
		r.close()
		if resolved, err := r.project.Resolve(folder + "."); err == nil {
			r.folder = folder
			r.root, _ = os.OpenRoot(resolved + string(os.PathSeparator) + ".") // the dot fails at a FIFO, and does not wait
		}
		if r.root == nil {
			return nil
		}
	}
	opened, err := r.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil
	}
	r.buffer = slices.Grow(r.buffer[:0], int(info.Size())+1)
	read, _ := io.ReadFull(opened, r.buffer[:info.Size()]) // of a file that shrank, the rest is searched
	text, _ := store.Decode(r.buffer[:read])
	return text
}

func (r *reader) close() {
	if r.root != nil {
		_ = r.root.Close()
	}
	r.root = nil
}

// scan gives each file's text to visit, from several goroutines but roughly in order, until visit
// says that it has enough. It reports whether it got that far, or to the end, before the deadline.
func scan(p project.Project, files []string, deadline time.Time, visit func(number int, text []byte) (enough bool)) (finished bool) {
	const batch, mostWorkers = 64, 8
	var next atomic.Int64
	var enough, late atomic.Bool
	guard.Together(min(runtime.GOMAXPROCS(0), mostWorkers, len(files)/batch+1), func(int) {
		r := reader{project: p}
		defer r.close()
		for !enough.Load() {
			first := int(next.Add(batch)) - batch
			if first >= len(files) {
				return
			}
			if first >= alwaysRead && time.Now().After(deadline) {
				late.Store(true)
				return
			}
			for number := first; number < min(first+batch, len(files)); number++ {
				if text := r.read(files[number]); text != nil && visit(number, text) {
					enough.Store(true) // the batches under way are finished, so the first match is always among those found
				}
			}
		}
	})
	return enough.Load() || !late.Load()
}

// firsts keeps, for each thing that a scan looks for, the lowest number of a file that has it.
type firsts[Key comparable] struct {
	mutex sync.Mutex
	found map[Key]int
}

// note returns how many things have been found.
func (f *firsts[Key]) note(number int, keys []Key) int {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.found == nil {
		f.found = map[Key]int{}
	}
	for _, key := range keys {
		if earlier, ok := f.found[key]; !ok || number < earlier {
			f.found[key] = number
		}
	}
	return len(f.found)
}
