package project

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// tree makes files under a new folder. Content that starts with "-> " makes a link.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	for name, content := range files {
		path := filepath.Join(root, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func noEnv(string) string { return "" }

func TestFind(t *testing.T) {
	base := tree(t, map[string]string{
		"main/.git/HEAD": "ref: refs/heads/trunk\n", "main/sub/.orchestrator/x": "",
		"main/.git/worktrees/w/commondir": "../..\n", "main/.git/worktrees/w/gitdir": "../../../../linked/.git\n",
		"main/.git/worktrees/w/HEAD": "ref: refs/heads/feat/a\n", "linked/.git": "gitdir: ../main/.git/worktrees/w\n",
		"forged/.git":     "gitdir: ../main/.git/worktrees/w\n",
		"notes/AGENTS.md": "## Session Config\n", "notes/deep/x": "", "bare/CLAUDE.md": "# No section\n",
	})
	for _, test := range []struct{ from, root, main, branch string }{
		{"main/sub", "main", "main", "trunk"},
		{"linked", "linked", "main", "feat/a"},
		{"forged", "forged", "forged", "feat/a"},
		{"notes/deep", "notes", "notes", ""},
	} {
		found, _ := Find(filepath.Join(base, test.from), noEnv)
		if found.Root != filepath.Join(base, test.root) || found.Main != filepath.Join(base, test.main) || found.Branch() != test.branch {
			t.Errorf("from %s: %+v on %q", test.from, found, found.Branch())
		}
	}
	if found, ok := Find(filepath.Join(base, "bare"), noEnv); ok {
		t.Errorf("found %+v where there is no project", found)
	}
}

func TestResolveStaysInside(t *testing.T) {
	base := tree(t, map[string]string{
		"secret": "", "p/.git/config": "", "p/a/file": "",
		"p/inward": "-> a", "p/outward": "-> ..", "p/dangling": "-> ../nowhere", "p/git": "-> .git",
	})
	for rel, allowed := range map[string]bool{
		"a/file": true, "inward/file": true, "new/file": true,
		"../secret": false, "a/../../secret": false, filepath.Join(base, "secret"): false,
		"outward/secret": false, "outward/new": false, "dangling": false, ".git/config": false, "git/config": false,
	} {
		if path, err := At(filepath.Join(base, "p")).Resolve(rel); (err == nil) != allowed {
			t.Errorf("%s: got %q, %v", rel, path, err)
		}
	}
}

func TestUnsetHomeGivesNoFolders(t *testing.T) {
	if dirs := UserDirs(noEnv); dirs != (Dirs{}) {
		t.Errorf("got %+v", dirs)
	}
}

func TestConfig(t *testing.T) {
	const section = "## Session Config\n"
	off := func(c *Config) { c.Persistence = false }
	hidden := func(c *Config) { c.MemoryBanner = false }
	same := func(*Config) {}
	for text, change := range map[string]func(*Config){
		section + "Persistence: False":                                                         off,
		section + "persistence:false":                                                          off,
		section + "- **persistence**: `no`  # why":                                             off,
		section + "* **persistence:** 'off'":                                                   off,
		section + "```yaml\n# comment\npersistence: false\n```":                                off,
		"\ufeff## session config \r\npersistence: false\r\n":                                   off,
		section + "1. persistence = false.":                                                    off,
		section + "persistence：`false` (for now)":                                              off,
		section + "persistence:\n  false":                                                      off,
		"## ⚙️ Session Config\npersistence: false":                                             off,
		section + "Telemetry:\n  is set up in main.go":                                         same,
		section + "memory.banner.enabled: false":                                               hidden,
		section + "memory: {banner: {enabled: no}}":                                            hidden,
		"memory:\n  other: 1\n" + section + "memory: # c\n    banner:\n        enabled: false": hidden,
		section + "database:\n  persistence: false":                                            same,
		section + "a: 1\n# no memory in this project\npersistence: false":                      off,
		section + "- a: 1\n# Memory\n- persistence: false":                                     off,
		section + "\n# No memory here, please\n# At all\npersistence: false":                   off,
		section + "a: 1\n\n# Memory off\npersistence: false":                                   off,
		section + "a: 1\n\n# privacy\n\npersistence: false":                                    off,
		section + "memory:\n  # Too loud\n  banner: off":                                       hidden,
		section + "a: 1\n\n# Other\n\nOf the database:\n\npersistence: false":                  same,
		section + "a: 1\n\n# my-app\n\nIt stores things.\npersistence: false":                  same,
		section + "<!--\npersistence: false\n-->":                                              same,
		section + "```\n" + section + "persistence: false\n```":                                same,
		section + "learnings-surface-top-n: \"6 (deep: 18)\"":                                  func(c *Config) { c.SurfaceTopN = 6 },
		section + "evolve:\n  decay:\n    enabled: false":                                      func(c *Config) { c.Decay = false },
		section + "check:\n  ignore:\n  - one\n  - two\nwaves: five":                           func(c *Config) { c.Ignore = []string{"one", "two"} },
	} {
		want := DefaultConfig()
		want.File = "AGENTS.md"
		change(&want)
		got := At(tree(t, map[string]string{"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": text})).Config("claude")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

func TestBadValueIsNamedAndSpoilsNoOther(t *testing.T) {
	got := At(tree(t, map[string]string{"CLAUDE.md": "## Session Config\nlearning-expiry-days: soon\npersistence: off\n"})).Config("")
	want := `CLAUDE.md:2: learning-expiry-days is "soon", but must be a whole number`
	if got.Persistence || len(got.Problems) != 1 || !strings.HasPrefix(got.Problems[0].Error(), want) {
		t.Errorf("got %+v", got)
	}
}

func TestKeysUnderWhatMayBeAHeadingAreNamed(t *testing.T) {
	got := At(tree(t, map[string]string{"CLAUDE.md": "## Session Config\n\n# Other\nwaves: 2\npersistence: false\n"})).Config("")
	want := "CLAUDE.md:5: persistence does not count, since the heading on line 3 ends"
	if !got.Persistence || len(got.Problems) != 1 || !strings.HasPrefix(got.Problems[0].Error(), want) {
		t.Errorf("got %+v", got)
	}
}

func FuzzSessionConfig(f *testing.F) {
	f.Add("## Session Config\n- **memory:** {banner: {enabled: no}, a: [1, 2]}\n```\nevolve:\n\tdecay-floor-factor: 2\n<!--")
	f.Fuzz(func(t *testing.T, text string) {
		config := DefaultConfig()
		settings, _ := parseInstructions("CLAUDE.md", text)
		for _, found := range settings {
			_ = config.set(found.key, found.value)
		}
		if config.SurfaceTopN < 0 || config.ExpiryDays < 1 || !(config.HalfLifeDays > 0) || !(config.FloorFactor >= 0 && config.FloorFactor <= 1) {
			t.Errorf("out of range: %+v", config)
		}
	})
}

func TestOwnerTurnsFleetOnOnlyForARealTrue(t *testing.T) {
	for _, test := range []struct {
		text    string
		fleet   bool
		problem string
	}{
		{"telemetry: {enabled: true}", true, ""},
		{"owner: {language: fr}\nTelemetry:\n  Enabled: True", true, ""},
		{"telemetry:\n  enabled: no", false, ""},
		{"telemetry:\n  enabled: \"true\"", false, "owner.yaml:2: telemetry.enabled"},
		{"telemetry: true", false, "owner.yaml:1: telemetry must hold"},
		{"telemetry:\n  enabled: true\n bad", false, "not valid YAML"},
	} {
		owner := Dirs{Config: tree(t, map[string]string{"owner.yaml": test.text})}.Owner()
		problems := errors.Join(owner.Problems...)
		if owner.Fleet != test.fleet || (problems == nil) != (test.problem == "") || problems != nil && !strings.Contains(problems.Error(), test.problem) {
			t.Errorf("%q: fleet %v, %v", test.text, owner.Fleet, problems)
		}
	}
}

const sampleState = `---
Status: "Paused"
branch: main
issues:
  - 12
  - status: closed
current-wave: 2
total-waves: 5
---
## Current Wave
<!-- kept by a tool -->

Port the parser
## What Not To Retry
- **Regex parsing** (s-1, 2026-01-02)
  - why: it backtracks
    on long lines
## Open Questions
- [x] Settled? → Antwort: yes
- [ ] Keep the old flag? (source: s-1, prio: high)
`

func TestHandover(t *testing.T) {
	want := Handover{
		File: ".codex/STATE.md", Branch: "main", Status: "paused", Wave: "2", TotalWaves: "5", Task: "Port the parser",
		DeadEnds:  []string{"Regex parsing (s-1, 2026-01-02) — why: it backtracks on long lines"},
		Questions: []string{"Keep the old flag? (source: s-1, prio: high)"},
	}
	for branch, want := range map[string]Handover{"main": want, "other": {}} {
		found, _ := Find(tree(t, map[string]string{
			".git/HEAD": "ref: refs/heads/" + branch, ".claude/STATE.md": "not this host's",
			".codex/STATE.md": "\ufeff" + strings.ReplaceAll(sampleState, "\n", "\r\n"),
		}), noEnv)
		got, err := found.Handover("codex", noEnv)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("on %s: %v\n%s", branch, err, diff)
		}
	}
}

func TestHandoverWrittenByHand(t *testing.T) {
	got := parseHandover("## ⛔ What not to retry\n1. Regex parsing\n2) Forking\n## ❓ Open Questions:\n10. Which port?\n")
	want := Handover{DeadEnds: []string{"Regex parsing", "Forking"}, Questions: []string{"Which port?"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzHandover(f *testing.F) {
	f.Add(sampleState)
	f.Fuzz(func(t *testing.T, text string) {
		if got := parseHandover(text); len(got.DeadEnds) > maxDeadEnds || len(got.Questions) > maxQuestions {
			t.Errorf("got %+v", got)
		}
	})
}
