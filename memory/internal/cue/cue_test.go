package cue

import (
	"slices"
	"strings"
	"testing"
)

func TestWhichLearningsAreAboutACommand(t *testing.T) {
	for _, c := range []struct {
		command, subject, body string
		want                   bool
	}{
		{"terraform apply -auto-approve", "state lock", "Run terraform apply with -lock-timeout.", true},
		{"terraform fmt", "state lock", "Run terraform apply with -lock-timeout.", false},
		{"terraform fmt", "terraform needs a profile", "", true},
		{"terraform fmt", "layout", "The folder beside terraform is generated.", false},
		{"npm run test", "", "`npm test` wants the database up", true},
		{"npm run build", "", "`npm run lint` is slow", false},
		{"npm install", "npm is pinned", "", false},
		{"git -C sub rebase main", "", "Never git rebase here.", true},
		{"git status", "git hooks", "Never git rebase here.", false},
		{"docker compose up -d", "", "docker compose up hangs", true},
		{"docker compose logs", "", "docker compose up hangs", false},
		{"timeout 60 npx --yes playwright test", "", "playwright test needs xvfb", true},
		{"python3 -m pytest tests/a.py", "", "Under pytest the clock is frozen.", true},
		{"uv run pytest", "", "Use pytest -p no:cacheprovider", true},
		{"./scripts/deploy.sh prod", "", "`scripts/deploy.sh` asks for a token", true},
		{"./scripts/deploy.sh prod", "", "deploy.sh wipes the bucket", true},
		{"bash scripts/deploy.sh", "", "./scripts/deploy.sh wipes the bucket", true},
		{"bash scripts/seed.sh", "", "./scripts/deploy.sh wipes the bucket", false},
		{"bash -lc pytest", "", "Use pytest -p no:cacheprovider", true},
		{"cargo +nightly clippy", "", "cargo clippy is pinned", true},
		{"node tools/gen.js", "", "node tools/gen.js rewrites the schema", true},
		{"make", "", "Make sure that it is built.", false},
		{"make -j4", "", "`make` alone skips the docs", true},
		{"go test ./...", "", "Let it go. Test it later.", false},
		{"sed -i s/a/b/ x", "", "sed -i differs on macOS", true},
		{"sed -n 1p x", "sed", "sed -i differs on macOS", false},
		{"./migrate up", "", "./migrate up locks the table", true},
		{"./migrate", "how to migrate", "We migrate at night.", false},
		{"git status", "", "Look at git status first.", false},
		{"git status", "git status is slow", "", true},
		{"ls", "ls", "`ls`", false},
		{"sudo", "sudo", "", false},
	} {
		commands := Commands(strings.Fields(c.command))
		if got := slices.ContainsFunc(commands, func(command Command) bool { return command.In(c.subject, c.body) }); got != c.want {
			t.Errorf("%q, as %q, in %q %q: %v", c.command, commands, c.subject, c.body, got)
		}
	}
}

func TestWhichLearningsQuoteAFailure(t *testing.T) {
	noise := strings.Repeat("ok   the parser takes a long header\n", 30)
	for _, c := range []struct {
		output, text string
		want         bool
	}{
		{"Error: database is locked", "When the database is locked, stop the daemon.", true},
		{"Error: database is locked", "The database has a table that is locked at night.", false},
		{"\x1b[31mlisten tcp :8081: bind: address already in use\x1b[0m", "bind: address already in use means the mock is up", true},
		{"pool has 12 of 12 connections busy", "It says: pool has 5 of 5 connections busy", true},
		{noise + "error TS2589: too deep\n" + noise, "TS2589 comes from the router's types", true},
		{"error[E0502]: cannot borrow `a`", "E0502 in the parser: clone the token", true},
		{"error[E0308]: mismatched types", "error[E0502] in the parser: clone the token", false},
		{"ModuleNotFoundError: No module named 'yaml'", "ModuleNotFoundError: No module named 'yaml' means no venv", true},
		{"ModuleNotFoundError: No module named 'toml'", "ModuleNotFoundError: No module named 'yaml' means no venv", false},
		{"org.openqa.StaleElementException: x", "org.openqa.StaleElementException after a reload", true},
		{"Segmentation fault (core dumped)", `A "segmentation fault" here is the old driver`, true},
		{"sh: vitest: command not found", "vitest: command not found until you install", true},
		{"sh: jest: command not found", `"vitest: command not found" until you install`, false},
		{"open b.txt: no such file or directory", "open a.txt: no such file or directory means no fixture", false},
		{"Exit code 1\nTypeError: x", `It ends with "exit code 1" and a TypeError`, false},
		{noise + "FAIL other\n1\n2\n3", "the parser takes a long header", false},
		{"at run (src/app.ts)", "`src/app.ts` starts it", false},
		{"", "", false},
	} {
		if got := FailureIn(c.output).QuotedIn(c.text); got != c.want {
			t.Errorf("%.60q in %q: %v", c.output, c.text, got)
		}
	}
}

func FuzzCues(f *testing.F) {
	f.Add("sudo -E npx x run - '' \xff", "`x run` Error E_1 .Error")
	f.Fuzz(func(t *testing.T, line, text string) {
		for _, command := range Commands(strings.Fields(line)) {
			if command.In(text, "") && strings.TrimSpace(text) == "" {
				t.Errorf("nothing is about %q", command)
			}
		}
		if failure := FailureIn(line); failure.QuotedIn(text) && failure.String() == "" {
			t.Errorf("%q quotes nothing", text)
		}
	})
}
