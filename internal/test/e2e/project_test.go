package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// valveProject has a learning about valve.go, and a submodule in lib.
func valveProject(t *testing.T) *sandbox {
	s := newSandbox(t)
	s.otherRepository("../upstream")
	s.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", s.path("../upstream"), "lib")
	s.write("valve.go", "package valve\n")
	s.run("memory", "add", "--subject", "valve order", "--insight", "Close the valve before the pump.", "--file", "valve.go")
	return s
}

func (s *sandbox) otherRepository(name string) {
	s.write(name+"/pump.go", "package pump\n")
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "first"}} {
		s.git(append([]string{"-C", s.path(name)}, args...)...)
	}
}

// in runs a command in a folder, with more variables.
func (s *sandbox) in(folder string, variables []string, args ...string) string {
	s.t.Helper()
	there := *s
	there.dir, there.env = s.path(folder), slices.Concat(s.env, variables)
	return there.run(args...)
}

func readEvent(dir, path string) fields {
	return fields{"cwd": dir, "tool_name": "Read", "tool_input": fields{"file_path": path}}
}

var addTorque = []string{"memory", "add", "--subject", "torque", "--insight", "Tighten to nine newton metres."}

func TestASandboxsEmptyGitFolderIsNoRepository(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	must(t, os.MkdirAll(s.path("sub/.git"), 0o755))
	s.write("sub/deep/.git", "")
	s.in("sub/deep", nil, addTorque...)
	wantContains(t, s.run("memory", "list"), "torque")
}

func TestASessionKeepsItsProjectWhereverTheAgentGoes(t *testing.T) {
	for name, test := range map[string]struct{ folder, variable string }{
		"a submodule, by the session":   {"lib", "CLAUDE_CODE_SESSION_ID=s1"},
		"a submodule, by the process":   {"lib", "A=b"},
		"a clone, by the session":       {"vendored", "CODEX_THREAD_ID=s1"},
		"scratch, by the session":       {"../scratch", "CLAUDE_CODE_SESSION_ID=s1"},
		"scratch, by the launch folder": {"../scratch", "CLAUDE_PROJECT_DIR"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := valveProject(t)
			s.otherRepository("vendored")
			s.write("../scratch/notes", "")
			if test.variable == "CLAUDE_PROJECT_DIR" {
				test.variable += "=" + s.repo
			}
			s.hook("claude", "SessionStart", nil)
			away := s.path(test.folder)
			wantContains(t, s.hook("claude", "PreToolUse", readEvent(away, s.path("valve.go"))).Model, "Close the valve")
			wantContains(t, s.hook("claude", "SessionStart", fields{"cwd": away, "source": "compact"}).Model, "Close the valve")
			s.in(test.folder, []string{test.variable}, addTorque...)
			wantContains(t, s.in(test.folder, []string{test.variable}, "memory", "context"), "Close the valve")
			wantContains(t, s.run("memory", "list"), "torque")
			if _, err := os.Stat(filepath.Join(away, ".orchestrator")); err == nil {
				t.Error("the save left a folder where the agent stood")
			}
		})
	}
}

func TestAnotherRepositoryIsAProjectOfItsOwn(t *testing.T) {
	t.Parallel()
	s := valveProject(t)
	s.in("lib", nil, addTorque...) // with no session around it
	s.hook("claude", "SessionStart", nil)
	s.in("../upstream", []string{"CLAUDE_CODE_SESSION_ID=s1"}, addTorque...)
	wantLacks(t, s.run("memory", "list"), "torque")
	wantContains(t, s.in("../upstream", nil, "memory", "list"), "torque")
}

func TestASaveGoesToTheRepositoryOfItsFiles(t *testing.T) {
	t.Parallel()
	s := valveProject(t)
	s.in("..", nil, "memory", "add", "--subject", "priming", "--insight", "Prime it first.", "--anchor", "upstream/pump.go:1")
	s.run(append(addTorque, "--file", "../upstream/pump.go")...)
	s.run("memory", "add", "--subject", "pinned copy", "--insight", "It is not to be edited.", "--file", "lib/pump.go")
	wantContains(t, s.in("../upstream", nil, "memory", "list"), "priming", "torque")
	wantContains(t, s.run("memory", "list"), "pinned copy")
	wantLacks(t, s.run("memory", "list"), "priming", "torque")
}

func TestShareMasksAMemberThatOnlyItsKeyGivesAway(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".orchestrator/metrics/learnings.jsonl", `{"id":"a1","type":"convention","subject":"db","insight":"Use the pool.","confidence":0.8,"password":"q7Zp2LmX9vKd4RtB"}`+"\n")
	s.run("memory", "add", "--subject", "deploy", "--insight", "Deploy with RENDER_PASS=shadow set, and --api-key q7Zp2LmX9vKd4RtB")
	s.run("memory", "share")
	staged := s.git("diff", "--cached")
	wantContains(t, staged, `"password":"[REDACTED]"`, "RENDER_PASS=shadow set, and --api-key [REDACTED]")
	wantLacks(t, staged, "q7Zp2LmX9vKd4RtB")
}

func TestGitIsNotLeftToFindACommittedBareRepository(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("docs/guide.md", "A guide.\n")
	s.git("-C", "docs", "init", "-q")
	s.git("-C", "docs", "add", ".")
	s.git("-C", "docs", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "first")
	must(t, os.Rename(s.path("docs/.git"), s.path("../moved")))
	must(t, os.CopyFS(s.path("docs"), os.DirFS(s.path("../moved"))))
	s.write("docs/config", "[core]\nrepositoryformatversion = 0\nworktree = .\n[filter \"f\"]\nclean = touch ran && cat\n")
	s.write("docs/.gitattributes", "guide.md filter=f\n")
	s.write("docs/.claims/config.json", `{"version":"v2","nonce":"00000000"}`)
	s.git("add", ".")
	s.git("-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "first")
	s.write("docs/guide.md", "A GUIDE.\n")
	wantContains(t, s.in("docs", nil, "claims", "diff", "--since", "HEAD", "--json"), `"guide.md"`)
	if _, err := os.Stat(s.path("docs/ran")); err == nil {
		t.Error("the repository's filter ran")
	}
}

func TestALinkIsNotFollowedToAFileThatIsThePersonsOwn(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".gitignore", ".env\nprivate.md\n")
	s.write(".env", "DB_HOST=hidden\n")
	s.write("private.md", "## Open Questions\n- hidden\n")
	s.write("untracked.txt", "hidden\n")
	s.write("guide.md", "Shown guide.\n")
	s.write("rules.txt", "Shown rules.\n")
	s.git("add", "rules.txt")
	for link, target := range map[string]string{
		".orchestrator/steering/a.md": ".env", ".orchestrator/steering/b.md": "private.md", ".orchestrator/steering/c.md": "untracked.txt",
		".orchestrator/steering/d.md": "guide.md", ".orchestrator/steering/e.md": "rules.txt",
		".claude/STATE.md": "private.md", ".orchestrator/metrics/sessions.jsonl": ".env",
	} {
		must(t, os.MkdirAll(filepath.Dir(s.path(link)), 0o755))
		if err := os.Symlink(s.path(target), s.path(link)); err != nil {
			t.Skip(err)
		}
	}
	got := s.hook("claude", "SessionStart", nil)
	wantContains(t, got.Model, "Shown guide.", "Shown rules.")
	wantContains(t, got.Person, "a.md: is a link to a file that is not the repository's")
	wantLacks(t, got.Raw, "hidden")
	if s.hook("claude", "SessionEnd", nil); s.read(".env") != "DB_HOST=hidden\n" {
		t.Errorf(".env became %q", s.read(".env"))
	}
}

func TestAProjectsVariablesNeitherSpeakForThePersonNorReachOutside(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("cfg/USER.md", "Keep answers short.\n")
	s.write("../other/STATE.md", "## Open Questions\n- Which port?\n")
	s.supply(".claude/settings.json", variables{"SO_CONFIG_HOME": s.path("cfg"), "SO_STATE_DIR": s.path("../other")})
	wantLacks(t, s.hook("claude", "SessionStart", nil).Model, "their own USER.md", "Which port?")
	must(t, os.Remove(s.path(".claude/settings.json")))
	wantContains(t, s.hook("claude", "SessionStart", fields{"session_id": "s2"}).Model, "their own USER.md", "Which port?")
}
