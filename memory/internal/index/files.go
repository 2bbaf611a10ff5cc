package index

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// maxFiles bounds the files that are indexed for one learning.
const maxFiles = 100

// filesOf returns the files and folders that a learning names, each spelled one way.
func filesOf(l record.Learning) []string {
	var named []string
	for _, a := range l.AnchorList() {
		named = append(named, a.Path)
	}
	named = append(named, l.FilePaths...)
	if strings.EqualFold(l.Type, "fragile-file") {
		named = append(named, pathsInSubject(l.Subject)...)
	}
	files := named[:0]
	for _, name := range named {
		if name = cleanPath(name); name != "." && len(files) < maxFiles && !slices.Contains(files, name) {
			files = append(files, name)
		}
	}
	return files
}

// pathsInSubject takes a subject for a path, and also finds one in "src/db.go (migrations)".
func pathsInSubject(subject string) []string {
	paths := []string{subject}
	for word := range strings.FieldsSeq(subject) {
		if word = strings.TrimRight(strings.Trim(word, "`'\"(),;:"), "."); strings.ContainsAny(word, `./\`) {
			paths = append(paths, word)
		}
	}
	return paths
}

// cleanPath drops "./", a Windows spelling, and lines given as ":10-20" or "#L10".
func cleanPath(name string) string {
	name = strings.TrimSpace(name)
	if i := strings.LastIndexAny(name, ":#"); i > 0 && strings.Trim(name[i+1:], "L0123456789-") == "" {
		name = name[:i]
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

// fileKey is the same for a file's absolute path, as models often write it, and its relative one.
func (m *Memory) fileKey(name string) cache.Key {
	if filepath.IsAbs(name) {
		for _, root := range []string{m.project.Root, m.project.Main} {
			name = strings.TrimPrefix(name, filepath.ToSlash(root)+"/")
		}
	}
	return cache.KeyOf(name)
}

// FileMatches are the active learnings that name some files, or folders above them.
type FileMatches struct {
	// Best are those within the limit, and More counts the others.
	Best []Entry
	More int
	// Files are those of the files that any of them is about.
	Files []string
}

// ForFiles looks files up by their paths in the project. Learnings whose Key is known are passed over.
func (m *Memory) ForFiles(files []string, limit int, known func(Key) bool) FileMatches {
	var found FileMatches
	about, count, met := candidatesFor(limit), 0, map[Key]bool{}
	for _, file := range files {
		before := count
		for name := file; name != path.Dir(name); name = path.Dir(name) {
			for _, doc := range m.labelled(m.fileKey(name)) {
				if r := m.row(doc); m.state(r) == Active && !met[r.key] && !known(r.key) && m.namesHere(doc, r, name) {
					met[r.key], count = true, count+1
					m.consider(about, doc, &r)
				}
			}
		}
		if count > before {
			found.Files = append(found.Files, file)
		}
	}
	chosen := m.choose(limit)
	for _, r := range about.best() {
		if !chosen.full() {
			chosen.offer(r.doc, r.row)
		}
	}
	found.Best = chosen.entries()
	found.More = count - len(chosen.elsewhere) - len(found.Best)
	return found
}

// namesHere is false where only a revision for other code names the file.
func (m *Memory) namesHere(doc int, r row, name string) bool {
	if !r.is(composite) {
		return true
	}
	l, _, _ := m.here(doc, r)
	return slices.ContainsFunc(filesOf(l), func(file string) bool { return m.fileKey(file) == m.fileKey(name) })
}
