package anchor

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	maxListed = 20_000 // entries of folders, for one Checker
	maxSized  = 2_000  // files whose size is looked up, for one anchor
)

// tree lists a project's files, and remembers what it has seen.
type tree struct {
	project project.Project
	folders map[string]listing
	sizes   map[string]int
	listed  int
}

// listing is a folder's regular files, and the folders in it that may hold the project's own code.
type listing struct{ files, folders []string }

// likeliest keeps the files that old may have become: those of its name,
// then those of its kind, each by how near they are in size.
func (t *tree) likeliest(files []string, old string, size, most int) []string {
	var named, others []string
	for _, file := range files {
		switch {
		case file == old:
		case path.Base(file) == path.Base(old):
			named = append(named, file)
		case len(others) == maxSized:
		case path.Ext(file) == path.Ext(old), stem(file) == stem(old), sameFolder(file, old) && t.size(file) == size:
			others = append(others, file)
		}
	}
	likely := slices.Concat(t.nearest(named, size, most/2), t.nearest(others, size, most))
	return likely[:min(len(likely), most)]
}

// nearest returns some files, those nearest to a size first.
func (t *tree) nearest(files []string, size, most int) []string {
	type candidate struct{ distance, index int }
	candidates := make([]candidate, len(files))
	for i, file := range files {
		candidates[i] = candidate{distance(t.size(file), size), i}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(a.distance-b.distance, a.index-b.index) })
	nearest := make([]string, min(len(files), most))
	for i := range nearest {
		nearest[i] = files[candidates[i].index]
	}
	return nearest
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func sameFolder(a, b string) bool {
	folderA, _ := path.Split(a)
	folderB, _ := path.Split(b)
	return folderA == folderB
}

func (t *tree) size(file string) int {
	size, ok := t.sizes[file]
	if !ok {
		if info, err := os.Lstat(t.project.Root + "/" + file); err == nil {
			size = int(min(info.Size(), 1<<30))
		}
		t.sizes[file] = size
	}
	return size
}

// around lists the project's files outside a folder, the nearest first.
func (t *tree) around(folder string) []string {
	var files []string
	seen := map[string]bool{}
	for top := folder; ; top = path.Dir(top) {
		for queue := []string{top}; len(queue) > 0; queue = queue[1:] {
			if seen[queue[0]] {
				continue
			}
			seen[queue[0]] = true
			found := t.list(queue[0])
			if queue = append(queue, found.folders...); queue[0] != folder {
				files = append(files, found.files...)
			}
		}
		if top == path.Dir(top) {
			return files
		}
	}
}

func (t *tree) list(folder string) listing {
	found, ok := t.folders[folder]
	if ok {
		return found
	}
	prefix := strings.TrimPrefix(folder+"/", "./")
	for _, entry := range t.entries(folder) {
		name := entry.Name()
		if name == ".git" && folder != "." { // another checkout
			found = listing{}
			break
		}
		if entry.Type().IsRegular() {
			found.files = append(found.files, prefix+name)
		} else if entry.IsDir() && !project.Generated(name) {
			found.folders = append(found.folders, prefix+name)
		}
	}
	t.folders[folder] = found
	return found
}

func (t *tree) entries(folder string) []os.DirEntry {
	if t.listed >= maxListed {
		return nil
	}
	resolved, err := t.project.Resolve(folder)
	if err != nil {
		return nil
	}
	dir, err := store.OpenFolder(resolved)
	if err != nil {
		return nil
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(maxListed - t.listed) // what cannot be listed is not searched
	t.listed += len(entries)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}
