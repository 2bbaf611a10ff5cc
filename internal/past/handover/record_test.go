package handover

import (
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

func TestSubstantial(t *testing.T) {
	for request, want := range map[string]bool{
		"Fix login bug": true, "run the tests": true, "/review the refund code": true, "修复登录页面的错误": true, "/tmp/log shows a panic": true,
		"yes": false, "ok thanks, looks good to me!": false, "commit and push": false, "continue where we left off": false, "2": false,
		"/clear": false, "/rename refund work today": false, "好的": false,
	} {
		if Substantial(request) != want {
			t.Errorf("%q: want %v", request, want)
		}
	}
}

func TestWhatCountsAsWork(t *testing.T) {
	ask := func(text string) transcript.Entry { return transcript.Entry{Kind: transcript.Prompt, Text: text} }
	run := func(text string) transcript.Entry {
		return transcript.Entry{Kind: transcript.Result, Text: text, Outcome: transcript.Succeeded}
	}
	edit := func(path string) transcript.Entry {
		return transcript.Entry{Kind: transcript.Result, Files: []string{path}, Outcome: transcript.Succeeded}
	}
	answer := transcript.Entry{Kind: transcript.Answer, Text: "Done."}
	checkout := project.At(t.TempDir())
	for name, test := range map[string]struct {
		entries []transcript.Entry
		want    bool
	}{
		"an edit":                       {[]transcript.Entry{ask("why?"), edit("a.go"), answer}, true},
		"an edit outside the checkout":  {[]transcript.Entry{ask("Note my name down"), edit("../notes.md"), answer}, false},
		"an edit by the shell":          {[]transcript.Entry{ask("Rename parse to read"), run("git grep -l parse | xargs sed -i s/parse/read/"), answer}, true},
		"a commit":                      {[]transcript.Entry{ask("Commit the refund work alone"), run("git commit -m refund a.go"), answer}, true},
		"an order that builds":          {[]transcript.Entry{ask("Make a release build"), run("cargo build --release"), answer}, true},
		"an order that was cut short":   {[]transcript.Entry{ask("Can you port the parser?")}, true},
		"a question that was cut short": {[]transcript.Entry{ask("Where is the parser?")}, false},
		"a question that runs tests":    {[]transcript.Entry{ask("can you check that the tests pass?"), run("go test ./..."), answer}, false},
		"a look around":                 {[]transcript.Entry{ask("List the open files"), run("ls"), run("git status"), run("rg x | head"), answer}, false},
		"a discussion":                  {[]transcript.Entry{ask("Plan the refund feature"), ask("Leave shipping costs out"), ask("Sum up the plan"), answer}, true},
	} {
		r := Record{Dir: checkout.Root}
		r.take(checkout, time.Time{}, func(visit func(transcript.Entry) bool) {
			for _, e := range test.entries {
				visit(e)
			}
		})
		if r.worked() != test.want {
			t.Errorf("%s: want %v", name, test.want)
		}
	}
}

func TestTheVerdictOnATestOrBuild(t *testing.T) {
	for _, test := range []struct {
		command, output string
		outcome         transcript.Outcome
		want            string
	}{
		{"cd web && CI=1 npm run test:unit", "", transcript.Succeeded, "passed"},
		{"./gradlew :app:assemble", "", transcript.Failed, "failed"},
		{"uv run python -m pytest -x 2>&1 | tail", "1 failed, 3 passed", transcript.Succeeded, "failed, going by its output"},
		{"bun test | tail", " 12 pass\n 0 fail", transcript.Succeeded, "passed, going by its output"},
		{"make; echo done", "done", transcript.Succeeded, "showed no failure, but its exit status was hidden"},
		{"go test ./... | grep FAIL", "", transcript.Failed, "showed no failure, but its exit status was hidden"},
		{"go test ./...", "", transcript.Unfinished, ""},
		{"git commit -m 'make test pass'", "", transcript.Succeeded, ""},
		{"cat > run.sh <<EOF\nmake test\nEOF", "", transcript.Succeeded, ""},
		{"grep -r test build", "", transcript.Failed, ""},
		{"npm install test", "", transcript.Succeeded, ""},
	} {
		var r Record
		if r.ran(transcript.Entry{Text: test.command, Output: test.output, Outcome: test.outcome}); r.verdict != test.want {
			t.Errorf("%s: got %q", test.command, r.verdict)
		}
	}
}
