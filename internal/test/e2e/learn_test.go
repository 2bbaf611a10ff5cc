package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/test/e2e/terminal"
)

const learnLedger = ".orchestrator/metrics/learnings.jsonl"

type learnRecord struct {
	ID, Subject, Insight, Freshness, State, Scope string
	Confidence                                    float64
}

func (s *sandbox) learn(subject string, more ...string) (id string) {
	s.t.Helper()
	return strings.TrimSpace(s.run(append([]string{"memory", "add", "--subject", subject, "--insight", "About " + subject + "."}, more...)...))
}

// learned returns all learnings by subject, and fails if a line cannot be read.
func (s *sandbox) learned() map[string]learnRecord {
	s.t.Helper()
	got := s.try("", "memory", "list", "--all", "--json")
	var records []learnRecord
	if err := json.Unmarshal([]byte(got.stdout), &records); err != nil || got.stderr != "" {
		s.t.Fatalf("%v\n%s", err, got.stderr)
	}
	bySubject := map[string]learnRecord{}
	for _, r := range records {
		bySubject[r.Subject] = r
	}
	return bySubject
}

// wantIndexTrue fails unless the index that is kept answers as one that is built anew.
func (s *sandbox) wantIndexTrue() {
	s.t.Helper()
	anew := *s
	anew.env = append(slices.Clone(s.env), "XDG_CACHE_HOME="+os.DevNull)
	for _, command := range []string{"list --all", "search about --limit 99"} {
		args := strings.Fields("memory " + command)
		if kept, built := s.run(args...), anew.run(args...); kept != built {
			s.t.Errorf("%s gives:\n%s\nand with no cache:\n%s", command, kept, built)
		}
	}
}

func TestLearnFiftyWritersAtOnceLoseNothing(t *testing.T) {
	s := newSandbox(t)
	s.git("commit", "-q", "--allow-empty", "-m", "start")
	s.git("worktree", "add", "-q", "../tree")
	tree := *s
	tree.dir = s.path("../tree")
	var writers sync.WaitGroup
	for i := range 50 {
		at, flags := []*sandbox{s, &tree}[i%2], [][]string{nil, nil, nil, {"--private"}, {"--user"}}[i%5]
		writers.Go(func() { at.learn(fmt.Sprint("own ", i), flags...) })
		if i%15 == 0 { // these rewrite the files, and the caches, while the others append
			writers.Go(func() { at.learn("common") })
			writers.Go(func() { at.run("memory", "sweep") })
			writers.Go(func() { at.run("memory", "forget", at.learn(fmt.Sprint("brief ", i))) })
			writers.Go(func() {
				at.try(fmt.Sprintf(`{"hook_event_name":"SessionStart","session_id":"%d","cwd":%q}`, i, at.dir), "hook", "claude")
			})
		}
	}
	writers.Wait()
	s.wantIndexTrue()
	tree.wantIndexTrue()
	if status := s.git("status", "--porcelain"); status != "" || strings.Count(s.read(learnLedger), `"subject"`) != 31 {
		t.Errorf("git sees:\n%s\nand the ledger has:\n%s", status, s.read(learnLedger))
	}
	s.git("clean", "-qfdx")
	if got := s.learned(); len(got) != 51 || got["common"].Confidence != 0.95 {
		t.Errorf("%d learnings, and the common one has confidence %v", len(got), got["common"].Confidence)
	}
}

func TestLearnWriterKilledAtAnyPoint(t *testing.T) {
	if _, err := exec.LookPath("strace"); err != nil {
		t.Skip("needs strace")
	}
	before := `{"id":"a","subject":"a","confidence":0.9}` + "\n" + `{"id":"b","subject":"b","confidence":0.9,"expires_at":"2001-01-01"}` + "\n" +
		`{"id":"c","subject":"large","insight":"` + strings.Repeat("About enough for an index. ", 400) + `","confidence":0.9}` + "\n"
	for _, command := range []string{"add --subject c --insight c", "edit a --insight new", "forget c", "sweep"} {
		s, kills := newSandbox(t), 0
		if s.command("strace", "-o", os.DevNull, "true").Run() != nil {
			t.Skip("strace is not allowed here")
		}
		for _, call := range []string{"flock", "write", "fsync", "/^rename", "utimensat"} {
			for nth := 1; ; nth++ {
				for _, folder := range []string{".orchestrator", ".git/session-orchestrator", "~/.cache"} {
					must(t, os.RemoveAll(s.path(folder)))
				}
				s.write(learnLedger, before)
				args := []string{"-f", "-o", os.DevNull, "-e", fmt.Sprintf("inject=%s:signal=KILL:when=%d", call, nth), "session-orchestrator", "memory"}
				if s.command("strace", append(args, strings.Fields(command)...)...).Run() == nil {
					break
				}
				if kills++; nth > 20 {
					t.Fatalf("%s never ends", command)
				}
				s.learn("next") // neither the lock nor a torn line is in its way
				s.wantIndexTrue()
				got := s.learned()
				if a := got["a"]; a.Insight != "" && !strings.Contains(s.read(learnLedger), `"insight":"new"`) || got["large"].ID == "" && strings.Contains(s.read(learnLedger), "large") {
					t.Errorf("%s, killed at %s %d: the ledger did not catch up", command, call, nth)
				}
				if got["a"].ID != "a" || got["next"].ID == "" || !strings.Contains(s.read(learnLedger)+s.read(".orchestrator/metrics/learnings-archive.jsonl"), `"id":"b"`) {
					t.Errorf("%s, killed at %s %d, left:\n%s", command, call, nth, s.read(learnLedger))
				}
			}
		}
		if kills < 4 {
			t.Errorf("%s was killed only %d times", command, kills)
		}
	}
}

func TestLearnStoresNoSecret(t *testing.T) {
	const commit = "3f786850e387550fdab836ed7e6dc881de23001b"
	body := strings.Repeat("aB3dE6gH9", 4)
	text := "Deploy with sk-" + "ant-" + body + " to postgres://app:s3cr3tpw@db since " + commit +
		"\n-----BEGIN " + "PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----\nand then rest."
	s := newSandbox(t)
	s.write("deploy.txt", text)
	s.hook("claude", "SessionStart", fields{"source": "startup"})
	id := strings.TrimSpace(s.run("memory", "add", "--subject", text, "--insight", text, "--evidence", text, "--anchor", "deploy.txt:1-5"))
	s.run("memory", "confirm", id, "--insight", text+" Again.")
	s.hook("claude", "UserPromptSubmit", fields{"prompt": text})
	s.hook("claude", "SessionEnd", fields{"reason": "other"})
	wantContains(t, s.read(learnLedger), "Deploy with [REDACTED] to postgres://app:[REDACTED]@db since "+commit, "and then rest. Again.")
	for _, folder := range []string{s.home, s.path(".orchestrator")} {
		must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				wantLacks(t, s.read(path), body, "s3cr3tpw")
			}
			return err
		}))
	}
}

func TestLearnNeedsNoHomeAndOutlivesAWorktree(t *testing.T) {
	s := newSandbox(t)
	s.git("commit", "-q", "--allow-empty", "-m", "start")
	s.git("worktree", "add", "-q", "../tree")
	s.write("../no-home", "a file, so nothing can be made under it")
	s.dir, s.env = s.path("../tree"), append(s.env, "HOME="+s.path("../no-home"), "CODEX_SESSION_ID=thread-1")
	s.run("memory", "confirm", s.learn("from the worktree"))
	wantContains(t, s.read(learnLedger), "from the worktree", `"source_session":"thread-1"`)
	if _, err := os.Stat(s.path("../tree/.orchestrator")); err == nil {
		t.Error("the worktree has a folder of its own")
	}
}

func TestLearnRefusesWhatIsNoLedger(t *testing.T) {
	needsUnix(t, "links, modes and FIFOs")
	link := func(name, to string) func(*sandbox) {
		return func(s *sandbox) {
			must(s.t, os.RemoveAll(s.path(name)))
			must(s.t, os.Symlink(s.path(to), s.path(name)))
		}
	}
	for name, c := range map[string]struct {
		prepare func(*sandbox)
		want    string
	}{
		"ledger outside": {link(learnLedger, "~/outside/precious"), "leads outside the project"},
		"folder outside": {link(".orchestrator/metrics", "~/outside"), "leads outside the project"},
		"lock outside":   {link(learnLedger+".lock", "~/outside/new"), "not a regular file"},
		"device":         {link(learnLedger, "/dev/zero"), "leads outside the project"},
		"huge":           {func(s *sandbox) { must(s.t, os.Truncate(s.path(learnLedger), 1<<30)) }, "the limit is 256 MiB"},
		"FIFO": {func(s *sandbox) {
			must(s.t, os.Remove(s.path(learnLedger)))
			must(s.t, s.command("mkfifo", learnLedger).Run())
		}, "not a regular file"},
		"read-only": {func(s *sandbox) {
			if os.Getuid() == 0 {
				s.t.Skip("root writes anything")
			}
			must(s.t, os.Chmod(s.path(learnLedger), 0o444))
		}, "permission denied"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.write("~/outside/precious", "mine\n")
			s.write(learnLedger, `{"id":"a","subject":"a","confidence":0.9,"expires_at":"2001-01-01"}`+"\n")
			c.prepare(s)
			for _, command := range []string{"add --subject s --insight i", "confirm a", "forget a", "sweep", "share"} {
				if got := s.try("", strings.Fields("memory "+command)...); got.status != 1 || !strings.Contains(got.stderr, c.want) {
					t.Errorf("%s: %+v", command, got)
				}
			}
			if entries, _ := os.ReadDir(s.path("~/outside")); len(entries) != 1 || s.read("~/outside/precious") != "mine\n" {
				t.Errorf("written outside: %v", entries)
			}
		})
	}
}

func TestLearnReviewOnATerminal(t *testing.T) {
	s := newSandbox(t)
	s.write("k.go", "package k\n\nconst Shelves = 12\n\nconst Hours = 8\n")
	s.write("gone.go", "package gone\n")
	s.learn("kept", "--confidence", "0.9", "--anchor", "k.go:3")
	s.learn("reanchored", "--confidence", "0.8", "--anchor", "gone.go")
	s.write(learnLedger, s.read(learnLedger)+
		`{"id":"r","subject":"reworded","insight":"Old.","confidence":0.7,"expires_at":"2001-01-01"}`+"\n"+
		`{"id":"d","subject":"dropped\u001b[2J","confidence":0.6,"expires_at":"2001-01-01"}`+"\n"+
		`{"id":"l","subject":"left","confidence":0.5,"expires_at":"2001-01-01"}`+"\n")
	s.write("k.go", strings.Replace(s.read("k.go"), "12", "16", 1))
	must(t, os.Remove(s.path("gone.go")))

	screen := s.terminal(terminal.Options{Columns: 80, Rows: 40}, "memory", "review")
	choose := func(question, answer string) {
		screen.Await(question)
		for _, option := range []string{"Skip", "Keep", "Re-anchor", "Reword", "Drop"} {
			if screen.Await("> " + option); option == answer {
				break
			}
			screen.Press(terminal.Down)
		}
		screen.Press(terminal.Enter)
	}
	reply := func(question, text string) {
		screen.Await(question)
		screen.Press("\x15" + text)
		screen.Await("> " + text)
		screen.Press(terminal.Enter)
	}
	screen.Await("const Shelves = 16")
	choose("1 of 5: kept", "Keep")
	choose("missing: gone.go", "Re-anchor")
	reply("Where is the code?", "k.go:99")
	screen.Await("ends at line 5")
	choose("2 of 5", "Re-anchor")
	reply("Where is the code?", "k.go:5")
	choose("3 of 5", "Reword")
	reply("What is true now?", "New.")
	choose("4 of 5", "Drop")
	screen.Await("5 of 5")
	screen.Press(terminal.CtrlC)
	t.Log(screen.Await("settled 4 of 5 learnings"))

	got := s.learned()
	if screen.Wait() != 0 || got["kept"].Freshness != "unchanged" || got["reanchored"].Freshness != "unchanged" || got["reworded"].Insight != "New." ||
		got["reworded"].State != "active" || got["dropped\x1b[2J"].State != "doubted" || got["left"].State != "expired" {
		t.Errorf("%+v", got)
	}
}

func TestLearnSnapshotOpensWhole(t *testing.T) {
	s := newSandbox(t)
	must(t, os.CopyFS(s.path(".orchestrator/metrics"), os.DirFS("testdata/snapshots/v1/learn")))
	s.env = append(s.env, "SO_NOW=2026-03-02T09:00:00Z")
	// The layout is new, so that it is the stored hashes of tokens which decide.
	s.write("kiln.go", "package kiln\n\n// New.\nfunc Cool(load int) int { return load * 3 }\n")
	s.write("fire.py", "def fire(kiln):\n  if kiln:\n    kiln.light('gas')\n")
	got := s.learned()
	for subject, want := range map[string]string{
		"cooling": "active moved", "firing": "active unchanged", "cents": "active unanchored", "floats": "doubted unanchored",
	} {
		if r := got[subject]; r.State+" "+r.Freshness != want || r.Insight == "" || len(got) != 4 {
			t.Errorf("%s is %+v, one of %d", subject, r, len(got))
		}
	}
	wantContains(t, s.run("memory", "banner"), "last cleanup 1 day ago")
	wantContains(t, s.run("memory", "stats", "--json"), `"sessions":2,"abandoned":1,`, `"problems":[]`)
	wantContains(t, s.run("memory", "context"), "Last session: 2026-03-03 11:00 UTC", "in claude, on branch main; edited kiln.go, fire.py")
	var archived learnRecord
	must(t, json.Unmarshal([]byte(s.read(".orchestrator/metrics/learnings-archive.jsonl")), &archived))
	wantContains(t, s.run("memory", "forget", archived.ID), "forgotten")
}

func TestLearnSecondSnapshotOpensWhole(t *testing.T) {
	s := newSandbox(t)
	for from, to := range map[string]string{
		"metrics": ".orchestrator/metrics", "waiting": ".orchestrator/journal", "journal": ".git/session-orchestrator",
		"user": "~/.local/share/session-orchestrator", "code": ".",
	} {
		must(t, os.CopyFS(s.path(to), os.DirFS("testdata/snapshots/v2/learn/"+from)))
	}
	s.env = append(s.env, "SO_NOW=2026-03-10T09:00:00Z")
	want := []string{
		"answers: Keep them short. 0.5 active unanchored user", "laptop: Docker needs sudo. 0.5 active unanchored private",
		"limit: It is twelve. 0.5 active unchanged project", "packages: Use pnpm. 0.65 active unanchored project",
		"rule: Never push to main. 0.5 active unanchored project", "sandboxed: It waited. 0.5 active unanchored private",
		"vanished: Only the journal has it. 0.5 active unanchored project",
	}
	for _, when := range []string{"as stored", "after a start"} {
		var got []string
		for _, r := range s.learned() {
			got = append(got, fmt.Sprintf("%s: %s %v %s %s %s", r.Subject, r.Insight, r.Confidence, r.State, r.Freshness, r.Scope))
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s:\n%s", when, strings.Join(got, "\n"))
		}
		wantContains(t, s.hook("claude", "SessionStart", fields{"session_id": when}).Person, "memory\n  • rule")
	}
	wantContains(t, s.run("memory", "history", "packages"), "Use pnpm.", "Use yarn.")
	wantContains(t, s.run("memory", "history", "limit"), "It is sixteen.")
	wantContains(t, s.run("memory", "restore", "idle"), "confidence 0.5")
	wantContains(t, s.run("memory", "stats", "--json"), `"problems":[]`)
}
