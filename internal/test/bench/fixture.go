//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

const (
	anchored     = 15
	sessionCount = 100
	sourceFiles  = 100
	ledgerFile   = ".orchestrator/metrics/learnings.jsonl"
	sessionsFile = ".orchestrator/metrics/sessions.jsonl"
)

// fixture is a scratch home with our hooks installed, and a project that gives every phase work.
type fixture struct {
	program, home, repo string
	random              *rand.Rand
	size
	// rounds counts the processes measured in it, started the sessions, and saved the learnings added.
	rounds, started, saved int
}

// size is what a fixture holds when it is new.
type size struct{ learnings, sessions, transcripts, files int }

// worn reports whether measuring has made the fixture a tenth larger than its size says. One with transcripts or many files is too dear to replace.
func (f *fixture) worn() bool {
	return f.transcripts+f.files == 0 && (f.saved > max(10, f.learnings/10) || f.started > max(10, f.sessions/10, f.learnings/10))
}

func (b *bench) newFixture(size size) (*fixture, error) {
	base, err := os.MkdirTemp(b.dir, strconv.Itoa(size.learnings)+"-")
	if err != nil {
		return nil, err
	}
	f := &fixture{size: size, program: b.program, home: filepath.Join(base, "home"), repo: filepath.Join(base, "repo"), random: rand.New(rand.NewPCG(1, 2))}
	err = errors.Join(
		os.MkdirAll(filepath.Join(f.home, ".claude"), 0o700),
		f.write("CLAUDE.md", "# Project\n\n"+f.paragraphs(8)+"## Session Config\n\npersistence: true\nlearnings-surface-top-n: 15\n"),
		f.write(".claude/STATE.md", "---\nstatus: idle\nbranch: main\n---\n## Open Questions\n- [ ] "+f.words(12)+"?\n"),
		f.write(".orchestrator/steering/product.md", f.paragraphs(3)),
		f.write(".orchestrator/peers/USER.md", "## Style\n"+f.words(8)+"\n"),
		f.writeSources(), f.git("init", "-q", "-b", "main"), f.git("add", "src", "CLAUDE.md"), f.git("commit", "-qm", "Begin"),
		f.writeSessions(), f.writeTranscripts(), f.writeLearnings(size.learnings-anchored),
	)
	for i := 0; i < anchored && err == nil; i++ {
		// These fill the start: each is anchored, or names a file and a function that are then watched.
		args := []string{"memory", "add", "--subject", fmt.Sprintf("anchored-%d", i), "--insight", f.insight(i), "--confidence", "1"}
		if i%3 != 0 {
			args = append(args, "--anchor", sourceName(i)+":L3-L7")
		}
		err = f.run(args...)
	}
	if err = errors.Join(err, f.run("install", "claude"), f.run("claims", "init"), f.recordClaims(10)); err != nil {
		return nil, err
	}
	// One session builds every index.
	read, err := during("PreToolUse", reading("lib/file7.go"))(f)
	return f, errors.Join(err, run(read), run(f.hook("UserPromptSubmit", prompt)))
}

// insight names a file and a function that exist, as most real ones do.
func (f *fixture) insight(i int) string {
	return fmt.Sprintf("Step1Of%d in %s %s", i%sourceFiles, sourceName(i%sourceFiles), f.words(22))
}

func (f *fixture) save() *exec.Cmd {
	f.saved++
	return f.command(f.program, "memory", "add", "--json", "--subject", fmt.Sprintf("saved-%d", f.saved), "--insight", f.insight(f.saved))
}

func (f *fixture) git(args ...string) error {
	return run(f.command("git", append([]string{"-c", "user.name=bench", "-c", "user.email=bench@example.invalid"}, args...)...))
}

func (f *fixture) write(name, content string) error {
	return store.WriteVolatile(filepath.Join(f.repo, name), store.Shared, []byte(content))
}

func (f *fixture) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = f.repo
	cmd.Env = []string{
		"HOME=" + f.home, "PATH=/usr/local/bin:/usr/bin:/bin", "CLAUDE_PID=" + strconv.Itoa(os.Getpid()),
		"CLAUDE_CODE_ENTRYPOINT=sdk-cli", "AI_AGENT=claude-code_2-1-358_harness",
	}
	return cmd
}

func (f *fixture) run(args ...string) error { return run(f.command(f.program, args...)) }

func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%.80s: %w\n%s", strings.Join(cmd.Args[1:], " "), err, output)
	}
	return nil
}

// words draws from about 8,000 made-up words, a few of them common and most rare, as in real text.
func (f *fixture) words(count int) string {
	syllables := strings.Fields("ba de fi go ku la me ni po ru sa te vi wo zu ran mel tor bin dak")
	words := make([]string, count)
	for i := range words {
		n := int(math.Pow(8000, f.random.Float64()))
		words[i] = syllables[n%20] + syllables[n/20%20] + syllables[n/400%20]
	}
	return strings.Join(words, " ")
}

func (f *fixture) paragraphs(count int) string {
	var text strings.Builder
	for range count {
		text.WriteString(f.words(50) + ".\n\n")
	}
	return text.String()
}

func sourceName(i int) string { return fmt.Sprintf("src/part%d.go", i) }

// writeSources gives each file ten functions of five lines, the first at line 3 and one every six.
func (f *fixture) writeSources() (err error) {
	for i := range sourceFiles {
		var source strings.Builder
		source.WriteString("package src\n")
		for j := range 10 {
			fmt.Fprintf(&source, "\nfunc Step%dOf%d(n int) int {\n\t// %s\n\tlimit := %d\n\treturn min(n, limit)\n}\n", j, i, f.words(8), 10*i+j)
		}
		err = errors.Join(err, f.write(sourceName(i), source.String()))
		// Copies under other names, since git takes long to store so many different files.
		other := []byte(strings.ReplaceAll(source.String(), "Step", "Other"))
		for j := 0; j < f.files/sourceFiles && err == nil; j++ {
			folder := filepath.Join(f.repo, "src", fmt.Sprint("more", j))
			err = errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, fmt.Sprintf("other%d.go", i)), other, 0o600))
		}
	}
	return err
}

func (f *fixture) writeSessions() error {
	return store.Replace(filepath.Join(f.repo, sessionsFile), store.Shared, func(file io.Writer) error {
		ledger := bufio.NewWriter(file)
		for i := range f.sessions {
			began := time.Now().Add(time.Duration(i-f.sessions) * 2 * time.Hour)
			fmt.Fprintf(ledger, `{"schema_version":2,"session_id":"earlier-%d","session_type":"unknown","started_at":%q,"completed_at":%q,`+
				`"total_waves":0,"waves":[],"agent_summary":{"complete":0,"partial":0,"failed":0,"spiral":0},"total_agents":0,"total_files_changed":1,`+
				`"status":"completed","platform":"claude","branch":"main","files_edited":[%q]}`+"\n",
				i, store.FormatTime(began), store.FormatTime(began.Add(time.Hour)), sourceName(i%sourceFiles))
		}
		return ledger.Flush()
	})
}

func (f *fixture) session() string { return fmt.Sprintf("bench-%d", f.started) }

func (f *fixture) transcript() string {
	return filepath.Join(f.home, ".claude", "projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(f.repo, "-"), f.session()+".jsonl")
}

// converse adds rows to the session's transcript. Each is a role, and the content of its message in JSON.
func (f *fixture) converse(rows ...[2]string) error {
	var lines [][]byte
	for _, row := range rows {
		lines = append(lines, fmt.Appendf(nil, `{"type":%q,"uuid":"%x","sessionId":%q,"cwd":%q,"gitBranch":"main","timestamp":%q,"message":{"role":%[1]q,"content":%[6]s}}`,
			row[0], f.random.Uint64(), f.session(), f.repo, store.FormatTime(time.Now()), row[1]))
	}
	return store.AppendLines(f.transcript(), store.Private, lines...)
}

// work is a turn in which a file is edited and the tests pass.
func (f *fixture) work() error {
	edit := fmt.Sprintf(`{"file_path":%q}`, filepath.Join(f.repo, sourceName(99)))
	result := [2]string{"user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"t","content":%q}]`, f.words(300))}
	return errors.Join(f.converse(
		[2]string{"user", strconv.Quote("Make " + f.words(30))},
		[2]string{"assistant", `[{"type":"tool_use","id":"t","name":"Edit","input":` + edit + `}]`}, result,
		[2]string{"assistant", `[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"go test ./..."}}]`}, result,
		[2]string{"assistant", fmt.Sprintf(`[{"type":"text","text":%q}]`, f.words(80))},
	), run(f.hook("PostToolUse", `,"tool_name":"Edit","tool_use_id":"t","tool_input":`+edit)))
}

// writeLearnings streams them: a child's peak memory is reported as at least our own.
func (f *fixture) writeLearnings(count int) error {
	return store.Replace(filepath.Join(f.repo, ledgerFile), store.Shared, func(file io.Writer) error {
		ledger := bufio.NewWriter(file)
		for i := range count {
			created := time.Now().Add(-time.Duration(f.random.IntN(40*24)) * time.Hour)
			fmt.Fprintf(ledger, `{"id":"%08x-0000-4000-8000-%012x","type":"convention","subject":"%s-%d","insight":%q,"evidence":"","confidence":0.%d,`+
				`"source_session":"s","created_at":%q,"expires_at":%q,"file_paths":["lib/file%d.go"]}`+"\n",
				f.random.Uint32(), i, strings.ReplaceAll(f.words(2), " ", "-"), i, f.words(16), 35+f.random.IntN(60),
				store.FormatTime(created), store.FormatTime(created.AddDate(0, 0, 90)), i/3)
		}
		return ledger.Flush()
	})
}

// claim is one entry for claims record --from-file.
type claim struct {
	Doc       string `json:"doc"`
	DocQuote  string `json:"docQuote"`
	CodeFile  string `json:"codeFile"`
	CodeRange string `json:"codeRange"`
	Enforce   bool   `json:"enforce"`
}

// writeClaims writes documents of ten sentences, each about one function, and claims.json for them.
func (f *fixture) writeClaims(count int) (err error) {
	var claims []claim
	for i := range count / 10 {
		name, text := fmt.Sprintf("docs/part%d.md", i), "# A part\n"
		for j := range 10 {
			sentence := fmt.Sprintf("Step %d of part %d stops at %d.", j, i, 10*i+j)
			text += "\n" + sentence + " " + f.words(20) + ".\n"
			claims = append(claims, claim{name, sentence, sourceName(i % sourceFiles), fmt.Sprintf("L%d:L%d", 3+6*j, 7+6*j), true})
		}
		err = errors.Join(err, f.write(name, text))
	}
	list, marshalErr := store.Marshal(claims)
	return errors.Join(err, marshalErr, f.write("claims.json", string(list)))
}

func (f *fixture) recordClaims(count int) error {
	if err := f.writeClaims(count); err != nil {
		return err
	}
	return f.run("claims", "record", "--from-file", "claims.json")
}
