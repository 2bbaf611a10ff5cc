package imports

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Limits, far above real use.
const (
	maxEntries = 50_000 // of one source
	maxFiles   = 10_000 // in one folder, and those below it
	maxInsight = 64 << 10
)

// What is longer is cut.
const (
	maxSubject  = 200
	maxEvidence = 2000
)

// reader gathers one source's entries.
type reader struct {
	Found
	source  Source
	env     *project.Env
	project project.Project
	// names are those under which a tool that keeps all projects together has this one.
	names []string
	named bool
	// fence is the folder that no link may lead out of, if there is one.
	fence project.Project
	// file is the one being read, and changed its time.
	file    string
	changed time.Time
	// said has what each subject says, and used counts the uses of a subject or an origin.
	said map[[2]string]bool
	used map[string]int
}

func newReader(s Source, env *project.Env, projectName string) *reader {
	r := &reader{source: s, env: env, said: map[[2]string]bool{}, used: map[string]int{}, named: projectName != ""}
	r.Skipped = map[string]int{}
	r.project, _ = env.Project()
	if r.names = []string{filepath.Base(r.project.Root), filepath.Base(r.project.Main)}; r.named {
		r.names = []string{projectName}
	}
	return r
}

// begin fences in a path that a repository may have filled. The person's own folders may link to anywhere.
func (r *reader) begin(path string) {
	r.fence = project.Project{}
	for _, root := range []string{r.project.Root, r.project.Main} {
		if _, inside := project.At(root).Rel(root, path); inside {
			r.fence = project.Project{Root: root, Main: r.project.Main}
			return
		}
	}
	if folder, err := filepath.EvalSymlinks(path); err == nil && !r.source.Personal && store.IsFolder(folder) {
		r.fence = project.At(folder)
	}
}

// follow returns where a path leads, unless that is over the fence.
func (r *reader) follow(path string) (string, bool) {
	rel, inside := r.fence.Rel(r.fence.Root, path)
	if r.fence.Root == "" || !inside {
		return path, true
	}
	target, err := r.fence.Resolve(rel)
	return target, r.ok(err)
}

// ok keeps the reason for which a file could not be read.
func (r *reader) ok(err error) bool {
	if err != nil {
		r.Unread = append(r.Unread, err)
	}
	return err == nil
}

// open makes path the file being read, and returns where it is.
func (r *reader) open(path string) (string, bool) {
	r.file, r.changed = path, time.Time{}
	target, ok := r.follow(path)
	if info, err := os.Stat(target); err == nil {
		r.changed = info.ModTime()
	}
	return target, ok
}

func (r *reader) text(path string, limit int64) (string, bool) {
	target, ok := r.open(path)
	if !ok {
		return "", false
	}
	text, err := store.ReadText(target, limit)
	if strings.ContainsRune(text[:min(len(text), 64)], 0) {
		err = &store.FileError{Path: path, Err: errors.New("not a text file")}
	}
	return text, r.ok(err)
}

// each visits the files with one ending in a folder and below it, by their slash-separated names there. A file is itself.
func (r *reader) each(root, ending string, visit func(path, name string)) {
	target, ok := r.follow(root)
	if !ok {
		return
	}
	if !store.IsFolder(target) {
		visit(root, filepath.Base(root))
		return
	}
	var names []string
	seen := 0
	err := fs.WalkDir(os.DirFS(target), ".", func(name string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case err != nil:
			return err
		case seen > maxFiles:
			return fmt.Errorf("has over %d files, which is the limit", maxFiles)
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ending):
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		r.ok(&store.FileError{Path: root, Err: err})
		return
	}
	for _, name := range names {
		visit(filepath.Join(root, filepath.FromSlash(name)), name)
	}
}

func (r *reader) skip(reason string) { r.Skipped[reason]++ }

func (r *reader) fault(line int, format string, args ...any) {
	r.Faults = append(r.Faults, &store.FileError{Path: r.file, Line: line, Err: fmt.Errorf(format, args...)})
}

// ours reports whether an entry of the named project is to be taken. One of no project is.
func (r *reader) ours(name string) bool {
	parent, _, _ := strings.Cut(name, "/") // a worktree is PROJECT/WORKTREE
	if name == "" || slices.ContainsFunc(r.names, func(ours string) bool { return strings.EqualFold(ours, name) || strings.EqualFold(ours, parent) }) {
		return true
	}
	if r.skip("of another project"); len(r.Projects) < 100 && !slices.Contains(r.Projects, name) {
		r.Projects = append(r.Projects, name)
	}
	return false
}

// add takes an entry whose Origin is its id in the source. Without a subject or an id, its first words are that.
func (r *reader) add(e Entry) {
	e.Insight = cmp.Or(clean(e.Insight), clean(e.Subject))
	e.Subject = term.CutBytes(cmp.Or(oneLine(clean(e.Subject)), firstWords(e.Insight)), maxSubject)
	said := [2]string{strings.ToLower(e.Subject), strings.ReplaceAll(e.Insight, "`", "")}
	switch {
	case e.Subject == "":
		r.skip("without text")
	case len(e.Insight) > maxInsight:
		r.fault(0, "%q has %d bytes, and the limit is %d", e.Subject, len(e.Insight), maxInsight)
	case r.said[said]:
		r.skip("repeated")
	case len(r.Entries) == maxEntries:
		if r.skip("over the limit"); r.Skipped["over the limit"] == 1 {
			r.ok(&store.FileError{Path: r.file, Err: fmt.Errorf("has over %d entries, which is the limit", maxEntries)})
		}
	default:
		r.said[said] = true
		e.Origin = r.unique(r.source.Name + ":" + term.CutBytes(cmp.Or(oneLine(clean(e.Origin)), e.Subject), 2*maxSubject))
		e.Subject = r.unique(e.Subject)
		e.Evidence = term.CutBytes(joined("; ", "imported from "+e.Origin, clean(e.Evidence)), maxEvidence)
		e.Personal = e.Personal || r.source.Personal
		if e.Created = cmp.Or(e.Created, r.changed); e.Created.After(r.env.Now) {
			e.Created = r.env.Now
		}
		r.Entries = append(r.Entries, e)
	}
}

// unique numbers a name from its second use on. Two entries of one name would be taken for one learning.
func (r *reader) unique(name string) string {
	for {
		key := strings.ToLower(name)
		if r.used[key]++; r.used[key] == 1 {
			return name
		}
		name = fmt.Sprintf("%s (%d)", name, r.used[key])
	}
}

// clean comes before any cut, since half a secret no longer looks like one.
func clean(text string) string {
	return secret.Mask(strings.TrimSpace(strings.ToValidUTF8(term.Uncoloured(text), "\uFFFD")))
}

func oneLine(text string) string { return strings.Join(strings.Fields(term.Scrub(text)), " ") }

// firstWords is the start of a text, as a subject: its first sentence, or as much as makes a short line.
func firstWords(text string) string {
	const short = 60
	var start string
	for word := range strings.FieldsSeq(strings.NewReplacer("**", "", "`", "").Replace(term.Scrub(term.CutBytes(text, 4*maxSubject)))) {
		if start != "" && len(start)+len(word) >= short {
			break
		}
		if start = joined(" ", start, word); strings.HasSuffix(word, ".") && len(start) > short/3 {
			break
		}
	}
	return strings.TrimRight(start, ".,:;")
}

// joined leaves out what is empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// labelled is "label: a, b", or nothing without items.
func labelled(label string, items ...string) string {
	if list := joined(", ", items...); list != "" {
		return label + ": " + list
	}
	return ""
}
