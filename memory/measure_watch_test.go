//go:build measure

package memory_test

import (
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/memory"
)

var (
	repository = flag.String("repository", "", "a git repository, which is only read")
	from       = flag.String("from", "", "the commit at which the learnings are saved; they are judged at HEAD")
)

// history is a clone, and what git alone says of the names in it.
type history struct {
	t    *testing.T
	root string
	// before and after are the files at the two commits, and renames are in the order they were made.
	before, after           []string
	renames                 [][2]string
	wordsBefore, wordsAfter map[string]bool
}

func (h *history) git(args ...string) string {
	output, err := exec.Command("git", append([]string{"-C", h.root, "-c", "core.quotePath=false"}, args...)...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || failed.ExitCode() != 1) { // 1 is no match
		h.t.Fatalf("git %v: %v; name a repository and a commit with -repository and -from", args, err)
	}
	return strings.TrimSpace(string(output))
}

func cloneHistory(t *testing.T) *history {
	h := &history{t: t, root: t.TempDir()}
	h.git("clone", "-q", "--no-checkout", "--shared", *repository, ".")
	h.before = strings.Split(h.git("ls-tree", "-r", "--name-only", *from), "\n")
	h.after = strings.Split(h.git("ls-tree", "-r", "--name-only", "origin/HEAD"), "\n")
	h.wordsBefore, h.wordsAfter = h.wordsAt(*from), h.wordsAt("origin/HEAD")
	for line := range strings.Lines(h.git("log", "--reverse", "--topo-order", "--format=", "--name-status", "--diff-filter=R", *from+"..origin/HEAD")) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 {
			h.renames = append(h.renames, [2]string{fields[1], fields[2]})
		}
	}
	return h
}

// drafts are the learnings of -data, or else the messages of the 300 commits up to -from.
func (h *history) drafts() (drafts []memory.Draft) {
	if *data == "" {
		for message := range strings.SplitSeq(h.git("log", "-z", "--no-merges", "--max-count=300", "--format=%B", *from), "\x00") {
			drafts = append(drafts, memory.Draft{Insight: message})
		}
	} else {
		for _, line := range linesOf(h.t, "learnings.jsonl") {
			var l struct{ Insight string }
			if err := json.Unmarshal([]byte(line), &l); err != nil {
				h.t.Fatal(err)
			}
			drafts = append(drafts, memory.Draft{Insight: l.Insight})
		}
	}
	for i := range drafts {
		drafts[i].Subject = fmt.Sprint(i)
	}
	return slices.DeleteFunc(drafts, func(d memory.Draft) bool { return strings.TrimSpace(d.Insight) == "" })
}

// wordsAt returns the words of a commit's source files, without the lines that are comments.
func (h *history) wordsAt(commit string) map[string]bool {
	words := map[string]bool{}
	source := h.git("grep", "-hvE", `^\s*(//|/?\*|# )`, commit, "--", "*.go", "*.py", "*.ts", "*.tsx", "*.js", "*.rs")
	for word := range strings.FieldsFuncSeq(source, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		words[word] = true
	}
	return words
}

// survives is also true of a file that became a folder of its name.
func (h *history) survives(file string) bool {
	for _, rename := range h.renames {
		if rename[0] == file && !slices.Contains(h.after, file) {
			file = rename[1]
		}
	}
	folder := strings.TrimSuffix(file, path.Ext(file)) + "/"
	return slices.ContainsFunc(h.after, func(now string) bool { return now == file || strings.HasPrefix(now, folder) })
}

// truth takes the plainest names of a text, files with an extension and identifiers with a joint, and says which are gone.
func (h *history) truth(text string) (named int, gone []string) {
	identifier := regexp.MustCompile(`^[A-Za-z][a-z0-9]+[A-Z]\w*$|^[A-Za-z0-9]+_\w+$`)
	for _, word := range regexp.MustCompile(`[\w./-]*\w`).FindAllString(text, -1) {
		files := slices.DeleteFunc(slices.Clone(h.before), func(file string) bool { return path.Ext(word) == "" || !strings.HasSuffix("/"+file, "/"+word) })
		if len(files) > 0 {
			if named++; !slices.ContainsFunc(files, h.survives) {
				gone = append(gone, word)
			}
			continue
		}
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("./-", r) }) {
			if identifier.MatchString(part) && h.wordsBefore[part] {
				if named++; !h.wordsAfter[part] {
					gone = append(gone, part)
				}
			}
		}
	}
	return named, gone
}

func TestMeasureWatching(t *testing.T) {
	h, saved := cloneHistory(t), time.Now()
	drafts := h.drafts()
	h.git("checkout", "-q", "--detach", *from)
	if _, err := storeAt(h.root, saved).Save(drafts, memory.SaveOptions{}); err != nil {
		t.Fatal(err)
	}
	h.git("checkout", "-q", "--detach", "origin/HEAD")
	view := storeAt(h.root, saved.AddDate(1, 0, 0)).Read()
	defer view.Close()
	var marked, served share
	for _, entry := range view.List(true) {
		named, gone := h.truth(entry.Insight)
		right := entry.State == memory.Active && entry.Stale() == (gone != nil)
		switch {
		case named == 0:
			continue
		case gone != nil:
			marked.count(right)
		default:
			served.count(right)
		}
		if !right {
			t.Logf("git says that %v are gone, and we say %s%s %v", gone, entry.State, entry.Mark(), entry.Gone())
		}
	}
	t.Logf("of %d learnings: %d of the %d whose code is gone are stale (%.0f%%), and %d of the %d whose code stands are served unmarked (%.0f%%)",
		len(drafts), marked.held, marked.of, marked.percent(), served.held, served.of, served.percent())
	if marked.percent() < 90 || served.percent() < 92 {
		t.Error("the aims are 90% and 92%")
	}
}
