package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
)

func TestVersionsAreAskedOnceForEachBinary(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.codex("0.177.3", "")
	b.start("brief")
	b.run("start")
	if calls := b.read("~/calls"); calls != "" {
		t.Errorf("a brief start ran: %s", calls)
	}
	b.config("session-banner: full")
	wantContains(t, b.start("a")+b.start("b")+b.run("check"), "Claude Code: 2.1.300", "Codex: 0.177.3")
	if calls := b.read("~/calls"); strings.Count(calls, "\n") != 2 {
		t.Errorf("want one call of each, got:\n%s", calls)
	}

	// As after an upgrade by a package manager that gives every file the same time.
	program := filepath.Join(b.bin, "codex")
	before, err := os.Stat(program)
	must(t, err)
	must(t, os.Rename(program, program+".old"))
	b.codex("0.177.4", "")
	must(t, os.Chtimes(program, before.ModTime(), before.ModTime()))
	wantContains(t, b.start("c"), "Codex: 0.177.4")
}

func TestVersionProbesRunSideBySide(t *testing.T) {
	b := newCheckBox(t)
	for name, other := range map[string]string{"claude": "codex", "codex": "claude"} {
		b.fake(name, fmt.Sprintf(": >%s.began; until [ -e %s.began ]; do %s 0.01; done; echo 1.2.3 >&2", name, other, b.system("sleep")))
	}
	wantContains(t, b.run("check"), "Claude Code: 1.2.3", "Codex: 1.2.3")
}

func TestSlowChildIsKilledAndMemoryStillShows(t *testing.T) {
	b := newCheckBox(t)
	b.config("session-banner: full")
	slow := b.system("sleep") + ` 60 & echo $$ $! >>"$HOME/pids"; wait`
	b.fake("git", slow)
	b.fake("claude", slow)
	b.codex("0.177.3", "")

	wantContains(t, b.start("a"), "Claude Code: unknown", "no answer in 3s", "Codex: 0.177.3", "📚")
	pids := strings.Fields(b.read("~/pids"))
	if len(pids) != 2 {
		t.Fatalf("want the probe and its child, got %v", pids)
	}
	for _, text := range pids {
		pid, err := strconv.Atoi(text)
		must(t, err)
		checkEventually(t, "process "+text+" has ended", process.Identify(pid).Gone)
	}
	wantContains(t, b.start("b"), "Claude Code: unknown")
	if calls := b.read("~/calls"); strings.Count(calls, "claude") != 1 {
		t.Errorf("a program that hangs must hold up one start only:\n%s", calls)
	}
}

func checkEventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

const checkFakeNpm = `case $2 in @anthropic-ai/claude-code) echo 2.2.0;; @openai/codex) echo 0.200.0;; esac; pwd >"$HOME/npm-folder"`

func TestRefreshAsksNpm(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.codex("0.177.3", "")
	wantContains(t, b.try("", "check", "--refresh").stderr, "npm is not on PATH")

	b.fake("npm", "echo 'npm error code ENOTFOUND' >&2; exit 1")
	failed := b.try("", "check", "--refresh")
	wantContains(t, failed.stderr, "npm view @openai/codex version", "ENOTFOUND")
	if failed.status != 1 || !strings.Contains(failed.stdout, "Codex: 0.177.3 ·") || b.read("~/.cache/session-orchestrator/check/latest.json") != "" {
		t.Errorf("a failed refresh must still check, and keep nothing: %+v", failed)
	}

	b.fake("npm", checkFakeNpm)
	wantLacks(t, b.run("check"), "→")
	wantContains(t, b.run("check", "--refresh"), "2.1.300 → 2.2.0", "0.177.3 → 0.200.0")
	if folder := strings.TrimSpace(b.read("~/npm-folder")); folder != b.home {
		t.Errorf("npm ran in %s, where a repository's .npmrc could choose the registry", folder)
	}

	b.fake("npm", `[ "$2" = @openai/codex ] && echo 0.201.0`)
	wantContains(t, b.try("", "check", "--refresh").stdout, "2.1.300 → 2.2.0", "0.177.3 → 0.201.0")
}

func TestDailyRefreshNeedsTheOwnersYes(t *testing.T) {
	b := newCheckBox(t).healthy()
	b.fake("npm", checkFakeNpm)
	b.config("check.refresh: true")
	const tried = "~/.cache/session-orchestrator/check/refresh.json"
	if b.start("a"); b.read(tried) != "" {
		t.Fatal("a repository turned the refresh on")
	}

	b.write("~/.config/session-orchestrator/owner.yaml", "check:\n  refresh: true\n")
	refreshes := func(now string, id string) string {
		b.set("SO_NOW", now)
		b.start(id)
		return b.read(tried)
	}
	first := refreshes(checkNow, "b")
	checkEventually(t, "the refresh has ended", func() bool { return b.read("~/.cache/session-orchestrator/check/claude-version") != "" })
	wantContains(t, b.run("check"), "2.1.300 → 2.2.0")
	if refreshes("2026-03-02T11:59:00Z", "c") != first {
		t.Error("refreshed twice in one day")
	}
	b.remove("~/.cache/session-orchestrator/check/claude-version")
	if refreshes("2026-03-02T12:00:00Z", "d") == first {
		t.Error("not refreshed after a day")
	}
	checkEventually(t, "the refresh has ended", func() bool { return b.read("~/.cache/session-orchestrator/check/claude-version") != "" })
}
