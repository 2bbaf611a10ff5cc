//go:build history

package memory_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/memory"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/edit"
)

var (
	histories = flag.Int("histories", 200, "how many seeded histories to run")
	firstSeed = flag.Int("first", 0, "the seed of the first")
)

const (
	historySteps = 24
	privateMark  = "PRIVATE"
)

// A fact is what the model knows of one learning.
type fact struct {
	id      string
	private bool
	// loose is for one that the model cannot predict: it is anchored, or a sweep has met it.
	loose bool
	// words are all its insights in order, and wrote has each clone's share of them.
	words []string
	wrote [2][]string
	// confidence is the latest that was set, by the clone weigher.
	confidence float64
	weigher    int
	forgotBy   [2]bool
}

// A world is two clones, each with its main checkout and at times a worktree.
type world struct {
	*testing.T
	random *rand.Rand
	dir    string
	now    time.Time
	facts  []*fact
	log    []string
	// sweeps is true in some histories only, since clones then need a second round to agree.
	sweeps   bool
	worktree [2]bool
	// clone and at are where the next step is taken.
	clone int
	at    string
}

// Two clones and their worktrees change their memory and use git at random. Nothing written is lost,
// nothing forgotten is served again, nothing private reaches a commit, and clones that have merged agree.
func TestGitLosesNothing(t *testing.T) {
	template := t.TempDir()
	t.Setenv("HOME", template)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(template, "config"))
	w := &world{T: t, at: template}
	w.write("config", "[user]\nname = Test\nemail = test@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n[core]\nfsync = none\n")
	w.must("init", "-q", "--template=", "-b", "main", "repo")
	w.must("-C", "repo", "commit", "-q", "--allow-empty", "-m", "start")
	w.must("-C", "repo", "branch", "topic")
	for seed := *firstSeed; seed < *firstSeed+*histories; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			dir, err := filepath.EvalSymlinks(t.TempDir())
			w := &world{T: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), dir: dir, now: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC), sweeps: seed%4 == 3}
			w.check(err)
			for clone := range 2 {
				w.check(os.CopyFS(w.root(clone), os.DirFS(filepath.Join(template, "repo"))))
			}
			w.run()
		})
	}
}

func (w *world) run() {
	if w.random.IntN(2) == 0 { // the team shares already
		w.goTo(0, false)
		w.add()
		w.share()
		w.commit()
		w.goTo(1, false)
		w.pull()
	}
	for range historySteps {
		clone := w.random.IntN(2)
		w.goTo(clone, w.worktree[clone] && w.random.IntN(3) == 0)
		if w.random.IntN(2) == 0 {
			w.pick(w.add, w.add, w.add, w.edit, w.edit, w.confirm, w.confirm, w.retire, w.forget, w.share, w.share, w.session, w.sweep)
		} else {
			w.pick(w.commit, w.commit, w.commit, w.pull, w.pull, w.merge, w.rebase, w.checkout, w.stash, w.reset, w.clean, w.toggleWorktree, w.toggleWorktree)
		}
		w.verify()
	}
	w.converge()
}

func (w *world) pick(steps ...func()) { steps[w.random.IntN(len(steps))]() }

func (w *world) either(a, b string) string { return []string{a, b}[w.random.IntN(2)] }

func (w *world) root(clone int) string { return filepath.Join(w.dir, string(rune('a'+clone))) }

func (w *world) goTo(clone int, worktree bool) {
	if w.clone, w.at, w.now = clone, w.root(clone), w.now.Add(time.Minute); worktree {
		w.at += "-tree"
	}
}

func (w *world) say(format string, args ...any) {
	w.log = append(w.log, filepath.Base(w.at)+": "+fmt.Sprintf(format, args...))
}

func (w *world) fail(format string, args ...any) {
	w.Helper()
	w.Fatalf("in %s, %s, after:\n%s", filepath.Base(w.at), fmt.Sprintf(format, args...), strings.Join(w.log, "\n"))
}

func (w *world) check(err error) {
	if w.Helper(); err != nil {
		w.fail("%v", err)
	}
}

func (w *world) write(name, text string) {
	w.check(os.WriteFile(filepath.Join(w.at, name), []byte(text), 0o600))
}

// git may refuse, as it does people, but no file of ours may conflict.
func (w *world) git(args ...string) (output string, ok bool) {
	cmd := exec.Command("git", args...)
	cmd.Dir = w.at
	combined, err := cmd.CombinedOutput()
	w.say("git %s: %v", strings.Join(args, " "), err == nil)
	if output = string(combined); strings.Contains(output, "CONFLICT") && args[0] != "stash" {
		w.fail("%s", output)
	}
	return output, err == nil
}

func (w *world) must(args ...string) string {
	output, ok := w.git(args...)
	if !ok {
		w.fail("%s", output)
	}
	return output
}

func (w *world) commit() {
	w.must("add", "-A")
	w.git("commit", "-qm", "work")
}

func (w *world) pull() {
	if _, ok := w.git("pull", "--no-edit", "--autostash", w.either("--no-rebase", "--rebase"), w.root(1-w.clone), "main"); !ok {
		w.git("rebase", "--abort")
	}
}

func (w *world) merge()    { w.git("merge", "--no-edit", "--autostash", w.either("main", "topic")) }
func (w *world) checkout() { w.git("checkout", "-q", w.either("-f", "-q"), w.either("main", "topic")) }
func (w *world) reset()    { w.git("reset", "-q", "--hard", w.either("HEAD", "HEAD^")) }
func (w *world) clean()    { w.must("clean", "-qfdx") }

func (w *world) rebase() {
	if _, ok := w.git("rebase", "--autostash", w.either("main", "topic")); !ok {
		w.git("rebase", "--abort")
	}
}

// stash can conflict on its way back to a branch that has no ledger at all, and the person then throws it away.
func (w *world) stash() {
	if w.random.IntN(3) > 0 {
		w.git("stash", "-q", w.either("--all", "--include-untracked"))
	} else if _, ok := w.git("stash", "pop"); !ok {
		w.must("reset", "-q", "--hard")
	}
}

func (w *world) toggleWorktree() {
	w.goTo(w.clone, false)
	if w.worktree[w.clone] = !w.worktree[w.clone]; w.worktree[w.clone] {
		w.must("worktree", "add", "-q", "--detach", w.at+"-tree", w.either("main", "topic"))
	} else {
		w.must("worktree", "remove", "--force", w.at+"-tree")
	}
}

func (w *world) store(cached bool) *memory.Store {
	variables := map[string]string{}
	if cached {
		variables["XDG_CACHE_HOME"] = filepath.Join(w.dir, "cache")
	}
	s, err := memory.Open(w.at, memory.Options{Now: func() time.Time { return w.now }, Getenv: func(name string) string { return variables[name] }})
	w.check(err)
	return s
}

func (w *world) add() {
	number := len(w.facts)
	f := &fact{private: w.random.IntN(4) == 0, loose: w.random.IntN(6) == 0}
	draft := memory.Draft{Subject: fmt.Sprint("subject ", number), Insight: w.wording(f)}
	if f.private {
		draft.Scope = memory.Private
	}
	if f.loose {
		draft.Anchors = []string{fmt.Sprint("code", number, ".txt")}
		w.write(draft.Anchors[0], draft.Subject)
	}
	outcomes, err := w.store(true).Save([]memory.Draft{draft}, memory.SaveOptions{})
	w.say("add %s", draft.Insight)
	w.check(err)
	f.id, f.confidence, f.weigher, w.facts = outcomes[0].ID, outcomes[0].Confidence, w.clone, append(w.facts, f)
}

func (w *world) wording(f *fact) string {
	text := fmt.Sprintf("words-%d.", len(w.log))
	if f.private {
		text += privateMark
	}
	f.words, f.wrote[w.clone] = append(f.words, text), append(f.wrote[w.clone], text)
	return text
}

// revise changes one of the learnings that this checkout has, if it has any.
func (w *world) revise(action memory.Action) {
	served := w.served(true)
	known := slices.DeleteFunc(slices.Clone(w.facts), func(f *fact) bool { return served[f.id].ID == "" })
	if len(known) == 0 {
		return
	}
	f, change := known[w.random.IntN(len(known))], memory.Change{Action: action, DropGone: action == memory.Confirm}
	if action == memory.Edit {
		change.Insight = w.wording(f)
	}
	outcome, err := w.store(true).Revise(f.id, change)
	w.say("%s %s %s", action, f.words[0], change.Insight)
	w.check(err)
	if f.forgotBy[w.clone] = action == memory.Forget; action != memory.Edit {
		f.confidence, f.weigher = outcome.Confidence, w.clone
	}
}

func (w *world) edit()    { w.revise(memory.Edit) }
func (w *world) confirm() { w.revise(memory.Confirm) }
func (w *world) retire()  { w.revise(memory.Retire) }
func (w *world) forget()  { w.revise(memory.Forget) }

func (w *world) share() {
	_, err := w.store(true).Share(w.Context())
	w.say("share")
	w.check(err)
}

func (w *world) session() {
	w.say("session")
	w.check(w.store(true).TakeIn(true))
}

func (w *world) sweep() {
	if !w.sweeps {
		return
	}
	sweep, err := w.store(true).Sweep(false)
	w.say("sweep %v", sweep.Archived)
	w.check(err)
	for _, f := range w.facts {
		f.loose = f.loose || slices.ContainsFunc(sweep.Archived, func(a edit.Archived) bool { return a.ID == f.id && a.Reason != "merged" })
	}
}

type answer struct {
	ID, Insight string
	Confidence  float64
}

func (w *world) served(cached bool) map[string]answer {
	view := w.store(cached).Read()
	defer view.Close()
	if damage := view.Damage(); damage.Lost() {
		w.fail("damage: %v", damage.All())
	}
	all := map[string]answer{}
	for _, e := range view.List(true) {
		all[e.ID] = answer{e.ID, e.Insight, e.Confidence}
	}
	return all
}

func (w *world) verify() {
	served, view := w.served(true), w.store(true).Read()
	defer view.Close()
	for _, f := range w.facts {
		got, wrote := served[f.id], f.wrote[w.clone]
		if f.forgotBy[w.clone] && got.ID != "" {
			w.fail("%s was forgotten, and is served", f.words[0])
		}
		if f.forgotBy != [2]bool{} || len(wrote) == 0 && f.weigher != w.clone {
			continue
		}
		revisions, err := view.Revisions(f.id)
		for _, words := range wrote {
			if !slices.ContainsFunc(revisions, func(e memory.Entry) bool { return e.Insight == words }) {
				w.fail("%s is lost: %v", words, err)
			}
		}
		if !f.loose && (got.ID == "" || f.weigher == w.clone && got.Confidence != f.confidence ||
			len(wrote) > 0 && slices.Index(f.words, got.Insight) < slices.Index(f.words, wrote[len(wrote)-1])) {
			w.fail("%+v is served, which is older than %+v", got, *f)
		}
	}
}

// converge has each clone share on its main branch, and then both merge.
func (w *world) converge() {
	for clone := range 2 {
		w.goTo(clone, false)
		w.must("checkout", "-qf", "--ignore-other-worktrees", "main")
	}
	for round := range 2 {
		if round > 0 && !w.sweeps {
			break
		}
		for clone := range 2 {
			w.goTo(clone, false)
			w.share()
			w.commit()
		}
		for clone := range 2 {
			w.goTo(clone, false)
			w.must("pull", "--no-edit", "--no-rebase", w.root(1-clone), "main")
		}
	}
	var inUse [2]map[string]answer
	for clone := range 2 {
		w.goTo(clone, false)
		w.verify()
		if strings.Contains(w.must("cat-file", "--batch-all-objects", "--batch"), privateMark) {
			w.fail("git has a private learning")
		}
		if inUse[clone] = w.served(true); !maps.Equal(inUse[clone], w.served(false)) {
			w.fail("the cache changes an answer")
		}
		for _, f := range w.facts {
			got, want := inUse[clone][f.id], answer{f.id, f.words[len(f.words)-1], f.confidence}
			if f.forgotBy != [2]bool{} || f.private && len(f.wrote[clone]) == 0 {
				want = answer{}
			}
			if got != want && (!f.loose || want.ID == "") {
				w.fail("%+v is served, and not %+v", got, want)
			}
			if f.private || got.Confidence == 0 {
				delete(inUse[clone], f.id)
			}
		}
	}
	if !maps.Equal(inUse[0], inUse[1]) {
		w.fail("the clones disagree:\n%v\n%v", inUse[0], inUse[1])
	}
}
