package anchor

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Bounds of the search for a renamed file. docs/anchors.md states them.
const (
	maxListed      = 20_000   // entries of folders, for one Checker
	maxSized       = 2_000    // files whose size is looked up, for one anchor
	maxOpened      = 48       // files read for one anchor, in its folder
	maxOpenedAfar  = 12       // and outside it
	maxSearched    = 1 << 20  // bytes read, for one anchor
	maxAllSearch   = 32 << 20 // bytes read, for one Checker
	minDistinctive = 12       // tokens from which a run is not in another file by chance
)

// renameSearch is what a Checker has learned of the project's files.
type renameSearch struct {
	folders  map[string][]os.DirEntry
	sizes    map[string]int
	listed   int
	searched int
}

// findRenamed looks for the content of a file that is gone: first beside it, which is
// cheap and the usual case, and then in the whole project.
func (c *Checker) findRenamed(old string, f fingerprint) (Result, bool) {
	if c.renames.folders == nil {
		c.renames.folders, c.renames.sizes = map[string][]os.DirEntry{}, map[string]int{}
	}
	beside, _ := c.list(path.Dir(old))
	near := c.searchAmong(c.likeliest(beside, old, f.fileSize, maxOpened), old, f)
	if near.State == Moved {
		return near, true
	}
	elsewhere := slices.DeleteFunc(c.walk(path.Dir(old)), func(file string) bool { return path.Dir(file) == path.Dir(old) })
	if far := c.searchAmong(c.likeliest(elsewhere, old, f.fileSize, maxOpenedAfar), old, f); far.State == Moved || near.State == Missing {
		return far, far.State != Missing
	}
	return near, true
}

func (c *Checker) searchAmong(files []string, old string, f fingerprint) Result {
	best := Result{State: Missing}
	budget := maxSearched + f.fileSize
	for _, file := range files {
		size := c.size(file)
		if size > budget || c.renames.searched > maxAllSearch || f.line == 0 && (size > 2*f.fileSize+256 || size < f.tokens) {
			continue
		}
		if _, held := c.sources[file]; !held {
			c.renames.searched += size
		}
		budget -= size
		s, err := c.source(file)
		if err != nil {
			continue
		}
		if first, last, ok := f.movedInto(s, path.Base(file) == path.Base(old)); ok {
			return Result{State: Moved, Place: Place{file, first, last}}
		}
		if best.State == Missing {
			if first, last, ok := f.changedInto(s); ok {
				best = Result{State: Changed, Place: Place{file, first, last}}
			}
		}
	}
	return best
}

// changedInto asks for the same opening, a similar head and one of the old neighbours.
func (f fingerprint) changedInto(s *Source) (first, last int, ok bool) {
	if f.line == 0 {
		return 0, 0, false
	}
	s = f.reading(s)
	if len(s.linesOpening(f.opening)) != 1 {
		return 0, 0, false
	}
	r, _ := f.changedRun(s)
	if _, similar := f.similarHead(s, r); !similar || f.sides(s, r) == 0 {
		return 0, 0, false
	}
	first, last = s.linesOf(r)
	return first, last, true
}

// movedInto asks more of a short run than its tokens, since many files have a "return nil".
func (f fingerprint) movedInto(s *Source, sameName bool) (first, last int, ok bool) {
	if f.line == 0 {
		return 0, 0, (f.tokens > 0 || sameName) && (f.sameFile(s) || f.sameTokens(s))
	}
	s = f.reading(s)
	r, ok := f.sameRun(s)
	if !ok || f.tokens < minDistinctive && f.sides(s, r) < 2 && (!sameName || f.sides(s, r) == 0) {
		return 0, 0, false
	}
	first, last = s.linesOf(r)
	return first, last, true
}

// likeliest keeps the files that old may have become: those of its name,
// then those of its kind, each by how near they are in size.
func (c *Checker) likeliest(files []string, old string, size, most int) []string {
	var named, others []string
	for _, file := range files {
		switch {
		case path.Base(file) == path.Base(old):
			named = append(named, file)
		case len(others) == maxSized:
		case path.Ext(file) == path.Ext(old), stem(file) == stem(old), path.Dir(file) == path.Dir(old) && c.size(file) == size:
			others = append(others, file)
		}
	}
	bySize := func(a, b string) int { return cmp.Compare(distance(c.size(a), size), distance(c.size(b), size)) }
	slices.SortStableFunc(named, bySize)
	slices.SortStableFunc(others, bySize)
	likely := slices.Concat(named[:min(len(named), most/2)], others)
	return likely[:min(len(likely), most)]
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func (c *Checker) size(file string) int {
	size, ok := c.renames.sizes[file]
	if !ok {
		if info, err := os.Lstat(filepath.Join(c.project.Root, filepath.FromSlash(file))); err == nil {
			size = int(min(info.Size(), 1<<30))
		}
		c.renames.sizes[file] = size
	}
	return size
}

// walk lists the project's files, nearest to a folder first.
func (c *Checker) walk(from string) []string {
	var all []string
	seen := map[string]bool{}
	for {
		for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
			if !seen[queue[0]] {
				seen[queue[0]] = true
				files, folders := c.list(queue[0])
				all, queue = append(all, files...), append(queue, folders...)
			}
		}
		if from == path.Dir(from) {
			return all
		}
		from = path.Dir(from)
	}
}

// list returns a folder's regular files, and the folders in it that may hold the project's own code.
func (c *Checker) list(folder string) (files, folders []string) {
	entries, ok := c.renames.folders[folder]
	if !ok {
		entries = c.readFolder(folder)
		c.renames.folders[folder] = entries
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == ".git" && folder != ".": // another checkout
			return nil, nil
		case entry.Type().IsRegular():
			files = append(files, path.Join(folder, name))
		case entry.IsDir() && !generated(name):
			folders = append(folders, path.Join(folder, name))
		}
	}
	return files, folders
}

func (c *Checker) readFolder(folder string) []os.DirEntry {
	if c.renames.listed >= maxListed {
		return nil
	}
	resolved, err := c.project.Resolve(folder)
	if err != nil {
		return nil
	}
	dir, err := os.Open(resolved + string(filepath.Separator) + ".") // the dot refuses a FIFO, which would block
	if err != nil {
		return nil
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(maxListed - c.renames.listed) // what cannot be listed is not searched
	c.renames.listed += len(entries)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// generated names the folders where a copy of deleted code may linger.
func generated(name string) bool {
	switch name {
	case "node_modules", "vendor", "target", "dist", "build", "out", "venv", "__pycache__", "coverage":
		return true
	}
	return name[0] == '.' && name != ".github" && name != ".ci"
}
