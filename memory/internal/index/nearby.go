package index

import (
	"path"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// Nearness is how close to a session's work a learning is. At a start, the nearer ones come first.
type Nearness int

// The degrees.
const (
	// InFolder is about the subfolder that the session starts in.
	InFolder Nearness = iota
	// OnBranch is about a file that this branch has changed.
	OnBranch
	Anywhere
)

// withinKey labels the learnings about a file, or about anything in a folder.
func (m *Memory) withinKey(name string) cache.Key { return m.fileKey(name) ^ 1 }

// appendWithin goes by where a learning's identifiers stand only if it names no file.
func (m *Memory) appendWithin(labels []cache.Key, l *record.Learning, files []string) []cache.Key {
	names := l.Watches()
	for _, symbols := range []bool{false, true} {
		if symbols && len(files) > 0 {
			break
		}
		for _, n := range names {
			if symbols == (n.Symbol != "") {
				files = append(files, cleanPath(n.Path))
			}
		}
	}
	first := len(labels)
	for _, file := range files {
		for ; file != path.Dir(file); file = path.Dir(file) {
			if key := m.withinKey(file); !slices.Contains(labels[first:], key) {
				labels = append(labels, key)
			}
		}
	}
	return labels
}

// nearby holds the sorted docs of each degree but the last.
type nearby [Anywhere][]int

func (m *Memory) nearby() (near nearby) {
	if m.total < 2 || m.project.Root == "" {
		return near
	}
	about := func(names ...string) (docs []int) {
		met := map[string]bool{}
		for _, name := range names {
			docs = append(docs, m.labelled(m.withinKey(name))...)
			for folder := path.Dir(name); folder != path.Dir(folder) && !met[folder]; folder = path.Dir(folder) {
				met[folder], docs = true, append(docs, m.labelled(m.fileKey(folder))...)
			}
		}
		slices.Sort(docs)
		return docs
	}
	if folder, inside := m.project.Rel(m.env.Dir, "."); inside && folder != "." {
		near[InFolder] = about(folder)
	}
	near[OnBranch] = about(m.project.BranchFiles(project.Under(m.env.Dirs.Cache, record.CacheKind, m.project.Key()+".branch"))...)
	return near
}

func (near *nearby) of(doc int) Nearness {
	for degree, docs := range near {
		if len(docs) == 0 {
			continue
		}
		if _, found := slices.BinarySearch(docs, doc); found {
			return Nearness(degree)
		}
	}
	return Anywhere
}
