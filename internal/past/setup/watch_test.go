package setup

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// play takes calls written as "COMMAND", "COMMAND ! OUTPUT" for a failure, "COMMAND = OUTPUT" or "EDIT".
// The watch is stored and read again after each, as it is between hooks.
func play(checkout project.Project, calls ...string) (fixes []Fix) {
	var watch Watch
	for _, text := range calls {
		call := transcript.Entry{Outcome: transcript.Succeeded, In: checkout.Root}
		if command, output, failed := strings.Cut(text, " ! "); failed {
			call.Text, call.Output, call.Outcome = command, output, transcript.Failed
		} else if text != "EDIT" {
			call.Text, call.Output, _ = strings.Cut(text, " = ")
		}
		fixes = append(fixes, watch.Take(call, checkout)...)
		watch = Decode(watch.Encode())
	}
	return fixes
}

const (
	noTarget = "make test ! make: *** No rule to make target 'test'.  Stop."
	noScript = `npm test ! npm error Missing script: "test"`
	noPytest = "pytest -q ! bash: line 1: pytest: command not found"
)

func TestFixesThatAreLearned(t *testing.T) {
	checkout := project.At(t.TempDir())
	for _, calls := range [][]string{
		{noTarget, "make check"},
		{noTarget, "cat Makefile", "ls -la", "git status", "go test ./..."},
		{noTarget, "make -C api test"},
		{noScript, "npm run test:unit"},
		{noScript, "cd web && npm test"},
		{noScript, "npx vitest run"},
		{noPytest, "python3 -m pytest -q"},
		{noPytest, "uv run pytest"},
		{noPytest, ".venv/bin/pytest -q"},
		{noPytest, "source .venv/bin/activate && pytest -q"},
		{"python gen.py ! zsh: command not found: python", "python3 gen.py"},
		{"python --bad gen.py ! /bin/sh: 1: python: not found", "python3 --bad gen.py"},
		{"python gen.py ! 'python' is not recognized as an internal or external command,", "py gen.py"},
		{"yarn build ! bash: yarn: command not found", "npm run build"},
		{"yarn install ! bash: yarn: command not found", "npm install"},
		{"docker-compose up -d ! bash: docker-compose: command not found", "docker compose up -d"},
		{"timeout 60 go test ./... ! (eval):1: command not found: timeout", "go test ./..."},
		{"rg -n total src ! bash: rg: command not found", "grep -rn total src"},
		{"./test.sh ! bash: ./test.sh: No such file or directory", "./scripts/test.sh"},
		{"make test ! make: pytest: No such file or directory\nmake: *** [test] Error 127", "python3 -m pytest"},
		{"wrap bun run test ! error: unrecognized subcommand 'bun'", "bun run test"},
		{"npm lint ! Unknown command: \"lint\"", "npm run lint"},
		{`pnpm migrate !  ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "migrate" not found`, "pnpm db:migrate"},
		{"python manage.py migrate ! python: can't open file '/p/manage.py': [Errno 2] No such file or directory", "python src/manage.py migrate"},
		{"python3 -m pytest ! /usr/bin/python3: No module named pytest", "python3 -m unittest"},
		{"python3 gen.py ! Traceback (most recent call last):\nModuleNotFoundError: No module named 'yaml'", "uv run python gen.py"},
		{"node build.js ! Error: Cannot find module '/p/build.js'", "node scripts/build.js"},
		{"pytest --cov=app tests ! pytest: error: unrecognized arguments: --cov=app", "pytest tests"},
		{"go test --verbose ./... ! flag provided but not defined: -verbose", "go test -v ./..."},
		{"grep -P a+ f.txt ! grep: invalid option -- P", "grep -E a+ f.txt"},
		{"go test ./... ! go: go.mod file not found in current directory or any parent directory", "cd api && go test ./..."},
		{"cd frontend && npm test ! bash: line 1: cd: frontend: No such file or directory", "cd web && npm test"},
		{"pytest tests/ ! ERROR: file or directory not found: tests/", "pytest test/"},
		{noTarget, "make unit"},
		{"yarn install ! bash: yarn: command not found", "npm ci"},
		{"yarn migrate ! bash: yarn: command not found", "npm run migrate"},
		{"python --version ! bash: python: command not found", "python3 --version"},
		{"pytest ! " + strings.Repeat("collecting\n", 20) + "E   ModuleNotFoundError: No module named 'shop'", "python -m pytest"},
		{"cargo test --nocapture ! error: unexpected argument '--nocapture' found", "cargo test -- --nocapture"},
		{"npm test -- --runInBand ! CACError: Unknown option `--runInBand`", "npm test"},
		{"npx vitest --runInBand ! CACError: Unknown option `--runInBand`", "npx vitest run"},
		{"npm test ! npm ERR! enoent ENOENT: no such file or directory, open '/p/package.json'", "npm --prefix web test"},
		{"cd frontend && npm test ! sh: 1: cd: can't cd to frontend", "cd web && npm test"},
		{"go test ./pkg/... ! pattern ./pkg/...: lstat ./pkg/: no such file or directory", "go test ./internal/..."},
	} {
		fails, _, _ := strings.Cut(calls[0], " ! ")
		works := calls[len(calls)-1]
		got := play(checkout, calls...)
		if len(got) != 1 || got[0].Fails != fails || got[0].Works != works {
			t.Errorf("%q: got %+v", calls, got)
			continue
		}
		mistake := MistakeOf(got[0].Mistake.Origin())
		_, again := mistake.MadeBy(Parse("cd "+filepath.ToSlash(checkout.Root)+" && "+fails+" 2>&1 | tail -5", checkout.Root, checkout))
		if _, byFix := mistake.MadeBy(Parse(works, checkout.Root, checkout)); !again || byFix {
			t.Errorf("%q: %+v is made again: %v; by its fix: %v", calls, mistake, again, byFix)
		}
	}
}

func TestAFailureBehindAPipeCounts(t *testing.T) {
	got := play(project.At(t.TempDir()), "pytest 2>&1 | tail -5 = \x1b[31mbash: pytest: command not found\x1b[0m", "uv run pytest 2>&1 | tail -5 = 3 passed")
	if want := "`pytest` fails here (bash: pytest: command not found). `uv run pytest` works."; len(got) != 1 || got[0].Insight() != want {
		t.Errorf("got %+v", got)
	}
}

func TestWhatIsNoFix(t *testing.T) {
	checkout := project.At(t.TempDir())
	for why, calls := range map[string][]string{
		"a failing test":                {"go test ./... ! --- FAIL: TestTotal", "go test ./shop"},
		"a test that names a lack":      {"go test ./... ! x_test.go:9: open a.json: no such file or directory", "go test ./shop"},
		"a fault in the code's imports": {"npx jest a ! Cannot find module './total' from 'a.test.js'", "npx jest b"},
		"other tests than the broken":   {"pytest a.py ! " + strings.Repeat("collecting\n", 20) + "E   ModuleNotFoundError: No module named 'shop'", "pytest b.py"},
		"another file of npm's":         {"npm test ! npm ERR! enoent ENOENT: no such file or directory, open '/p/a.tgz'", "cd web && npm test"},
		"a test's file, and other code": {"go test ./... ! x_test.go:9: open a.json: no such file or directory", "cd api && go test ./..."},
		"another script":                {"yarn migrate ! bash: yarn: command not found", "npm run seed"},
		"a plain retry":                 {noTarget, "make test"},
		"a retry with other output":     {noTarget, "make test 2>&1 | tail"},
		"an edit between":               {noTarget, "EDIT", "make check"},
		"an edit by the shell":          {noTarget, "echo 'check:' >> Makefile", "make check"},
		"an edit by sed":                {noTarget, "sed -i s/a/b/ Makefile", "make check"},
		"an install between":            {noPytest, "pip install pytest", "python -m pytest -q"},
		"an install in the same line":   {noPytest, "pip install pytest && python -m pytest -q"},
		"another job":                   {noTarget, "make build"},
		"another variant":               {`npm run test:e2e ! Missing script: "test:e2e"`, "npm run test:unit"},
		"another request":               {"lint run --all --new --out=x ! unknown flag: --out", "lint run"},
		"another program":               {"foo --all ! bash: foo: command not found", "bar --all"},
		"a look around":                 {noTarget, "ls", "cat Makefile", "make --help", "grep test Makefile"},
		"a file that is not there":      {"cat a.txt ! cat: a.txt: No such file or directory", "cat docs/a.txt"},
		"a second failure":              {noTarget, "make check ! FAIL"},
		"a failure behind a pipe":       {noTarget, "make check | tail = 2 failed"},
		"a script that was there":       {noScript, "npm test -- a ! 1 failing", "npm run test:unit"},
		"another project":               {"cd /elsewhere && " + noTarget, "cd /elsewhere && make check"},
		"a secret":                      {noPytest, "API_TOKEN=hunter2hunter2 uv run pytest"},
		"too long ago":                  {noTarget, "ls", "ls", "ls", "ls", "ls", "ls", "ls", "ls", "make check"},
	} {
		if got := play(checkout, calls...); got != nil {
			t.Errorf("%s: got %+v", why, got)
		}
	}
}

func FuzzWatch(f *testing.F) {
	f.Add(noTarget, `cd "a b" && X=1 make check 2>&1 | tee log; cat <<EOF`)
	f.Add(`'' "" ! : command not found: `, "npx -- $(x) \\\n # y")
	checkout := project.At(f.TempDir())
	f.Fuzz(func(t *testing.T, first, second string) {
		for _, fix := range play(checkout, first, second) {
			if fix.Fails == fix.Works || fix.Works == "" {
				t.Errorf("got %+v", fix)
			}
		}
	})
}
