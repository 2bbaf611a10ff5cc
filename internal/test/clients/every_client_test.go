//go:build clients && linux

package clients

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each client, on a terminal and in its default mode, gets what the one before it saved and did, and saves for the next.
func TestOneMemoryFollowsThePersonThroughEveryClient(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "DO_NOT_TRACK=1")
	clients := everyClient()
	for _, c := range clients {
		r.install(c)
	}
	subject := func(c client) string { return "port-of-" + c.name }
	fact := func(c client) string { return "Staging for " + c.name + " listens on 5433." }
	script := func(c client, atStart *string) string {
		return r.model.script(turn{from: func(request string) turn {
			*atStart = request
			return saving(c, subject(c), fact(c)).from(request)
		}}) + " Plant the next row of quinces"
	}
	before := clients[len(clients)-1]
	request := script(before, new(""))
	r.run(before.path(), before.headless(request)...)
	for _, c := range clients {
		var atStart string
		prompt := script(c, &atStart)
		s := r.open(c)
		s.say(prompt)
		s.Await(subject(before) + " (0.5") // a toast may be gone by the end of the turn
		s.Await(done(prompt))
		s.quit()
		if !strings.Contains(atStart, fact(before)) || !strings.Contains(atStart, "Request: "+request) {
			t.Errorf("%s did not get the learning and the request of %s:\n%s", c.name, before.name, excerpt(atStart))
		}
		before, request = c, prompt
	}
	found, sessions := r.run(program(), "past", "search", "--json", "quinces"), r.read(".orchestrator/metrics/sessions.jsonl")
	for _, c := range clients {
		wantContains(t, found, `"host":"`+c.name+`"`)
		wantContains(t, sessions, `"status":"completed","platform":"`+c.name+`"`)
	}
	wantLacks(t, r.run(program(), "past", "prompts"), "recorded-notes", "Staging")
	wantLacks(t, r.run(program(), "check", "--json"), "transcript-format", `"hooks-`)
}

func TestAToolCallRecallsAndOutlivesTheProgram(t *testing.T) {
	for _, c := range []client{opencode, copilot, qwen, pi} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			own := r.path("~/it's $bin/session-orchestrator")
			must(t, os.Mkdir(filepath.Dir(own), 0o700))
			must(t, os.Symlink(program(), own))
			r.run(own, "install", c.name)
			r.write("shipping.go", shippingCode)
			r.run(own, "memory", "add", "--subject", "free-shipping", "--insight", insight, "--anchor", "shipping.go:L3-L8")
			r.write("AGENTS.md", "## Session Config\nlearnings-surface-top-n: 0\n") // so only the tool call can bring it
			// Copilot runs these too.
			hook := []object{{"hooks": []object{{"type": "command", "command": program() + " hook claude"}}}}
			r.write(".claude/settings.json", encode(object{"hooks": object{"SessionStart": hook, "PreToolUse": hook}}))

			r.headless(c, c.shell("cat shipping.go"))
			for _, once := range []string{insight, "Only without those tools"} {
				if n := strings.Count(r.model.heard(), once); n != 1 {
					t.Errorf("the model got %q %d times:\n%s", once, n, excerpt(r.model.heard()))
				}
			}

			must(t, errors.Join(os.Remove(own), os.RemoveAll(r.path(".claude"))))
			const linger = "; sleep 1" // on a busy machine Qwen Code can lose the output of a command that ends at once
			r.headless(c, c.shell("echo $((6*7))-missing"+linger))
			wantContains(t, r.model.heard(), "42-missing")
			must(t, os.WriteFile(own, []byte("#!/bin/sh\necho '{torn'\nkill -SEGV $$\n"), 0o700))
			r.headless(c, c.shell("echo $((6*7))-crashing"+linger))
			wantContains(t, r.model.heard(), "42-crashing")
		})
	}
}
