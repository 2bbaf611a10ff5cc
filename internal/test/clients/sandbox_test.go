//go:build clients && linux

package clients

import "testing"

// Codex's sandbox lets a command write only in the session's folder, and never in git's.
func TestSaveFromASandboxReachesTheMainCheckout(t *testing.T) {
	each(t, []client{codex}, func(t *testing.T, r *rig, c client) {
		r.env = append(r.env, "DO_NOT_TRACK=1")
		r.write("web/app.js", "")
		r.run("git", "add", "-A")
		r.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "start")
		r.run("git", "worktree", "add", "-q", "../tree")
		main, saved := r.project, []string{}
		for place, dir := range map[string]string{"a subfolder": r.path("web"), "a worktree": r.path("~/tree")} {
			shared, private := "Saved from "+place+".", "Kept private in "+place+"."
			r.project, saved = dir, append(saved, shared, private)
			r.headless(c, c.shell(program()+` memory add --subject '`+place+`' --insight '`+shared+`' && `+
				program()+` memory add --private --subject '`+place+`' --insight '`+private+`' && echo waiting: $(ls -d .orchestrator*journal .orchestrator/journal 2>/dev/null)`))
			wantContains(t, r.model.heard(), "waiting: .orchestrator") // or the sandbox was not on
			if status := r.run("git", "status", "--porcelain"); status != "" {
				t.Errorf("git sees in %s:\n%s", place, status)
			}
		}
		r.project = main
		r.run("git", "worktree", "remove", "--force", "../tree")
		r.write("AGENTS.md", "## Session Config\npast.enabled: false\n") // so that no hand-over repeats the commands
		request := ""
		r.headless(c, turn{from: func(first string) turn { request = first; return c.shell("true") }})
		wantContains(t, request, saved...)
		wantContains(t, r.read(".orchestrator/metrics/learnings.jsonl"), "Saved from a subfolder.", "Saved from a worktree.")
		wantLacks(t, r.read(".orchestrator/metrics/learnings.jsonl"), "Kept private")
	})
}
