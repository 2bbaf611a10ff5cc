package imports

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// notesIndex lists the other files in a folder of notes, and may hold facts itself.
const notesIndex = "MEMORY.md"

// hostNotes is the memory that a host's own model keeps.
func hostNotes(h *host.Host) Source {
	notes := h.Notes
	places := func(env *project.Env) []string {
		paths := firstOf(notes.Folders(h, env)...)
		if found, _ := env.Project(); notes.File != "" {
			paths = append(paths, project.Under(h.Folder(env), notes.File), project.Under(found.Root, notes.File))
		}
		return paths
	}
	read := func(r *reader, path string) {
		roots := []string{filepath.Join(path, "memory")}
		if notes.File != "" && len(existing([]string{filepath.Join(path, notesIndex)})) == 0 {
			roots = append(roots, filepath.Join(path, notes.File))
		}
		if roots = existing(roots); len(roots) == 0 {
			roots = []string{path}
		}
		for _, root := range roots {
			r.each(root, ".md", func(file, name string) { readNote(r, notes, file, name) })
		}
	}
	return Source{Name: h.Name, Title: h.Title, Personal: true, places: places, read: read}
}

func readNote(r *reader, notes *host.Notes, file, name string) {
	p, ok := r.page(file)
	switch base := filepath.Base(file); {
	case !ok:
	case strings.EqualFold(base, notes.File), notes.Heading != "" && len(p.under(notes.Heading)) > 0:
		for _, s := range p.under(notes.Heading) { // the rest of that file is instructions
			for _, item := range s.items() {
				r.add(Entry{Insight: item, Origin: name + "#" + firstWords(item)})
			}
		}
	case strings.EqualFold(base, notesIndex):
		for _, s := range p.sections {
			for _, item := range s.items() {
				if !pointsToNote(item, filepath.Dir(file)) {
					subject := joined(": ", strings.Join(s.trail, ": "), firstWords(item))
					r.add(Entry{Subject: subject, Insight: item, Origin: name + "#" + subject})
				}
			}
		}
	default:
		like := Entry{Subject: cmp.Or(p.front["name"], stem(name)), Evidence: p.front["description"], Origin: name}
		like.Created, _ = store.ParseTime(cmp.Or(p.front["created"], p.front["modified"]))
		if strings.EqualFold(p.front["type"], "feedback") {
			like.Type = "convention"
		}
		if first := &p.sections[0]; len(p.sections) == 1 && first.text() == "" {
			first.lines = []string{p.front["description"]}
		}
		r.addPage(like, p, 0)
	}
}

// pointsToNote reports whether a line of the index only says what another file of notes holds.
func pointsToNote(item, folder string) bool {
	const hint = 150
	before, after, _ := strings.Cut(item, "](")
	target, rest, _ := strings.Cut(after, ")")
	target, _, _ = strings.Cut(target, "#")
	if !strings.EqualFold(filepath.Ext(target), ".md") || strings.Contains(target, "://") || !filepath.IsLocal(target) {
		return false
	}
	if strings.HasPrefix(strings.TrimLeft(before, "*"), "[") && !strings.Contains(target, "/") {
		return true
	}
	return len(before)+len(rest) < hint && len(firstOf(filepath.Join(folder, target))) > 0
}
