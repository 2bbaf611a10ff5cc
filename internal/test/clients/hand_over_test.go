//go:build clients && linux

package clients

import (
	"fmt"
	"testing"
)

// In these seven sessions each client follows each other one. In the last four, the model searches and must find all three.
func TestASessionIsHandedOverToEachOtherClient(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "DO_NOT_TRACK=1")
	r.write("check.sh", "exit 0\n")
	for _, c := range []client{claude, codex, gemini} {
		r.install(c)
	}
	var request, answer string
	for i, c := range []client{claude, codex, gemini, claude, gemini, codex, claude} {
		var atStart string
		search := c.shell(program() + " past search --json quince | grep -o '\"host\":\"[a-z]*\"' | sort -u | tr -d '\\n'")
		prompt := r.model.script(
			turn{from: func(heard string) turn { atStart = heard; return search }},
			c.shell("sh check.sh"),
			turn{text: fmt.Sprintf("Row %d is planted.", i)},
		) + fmt.Sprintf(" Plant row %d of the quince orchard", i)
		r.run(c.path(), c.headless(prompt)...)
		if i > 0 {
			wantContains(t, atStart, "Request: "+request+"\nLast answer: "+answer+"\nLast test or build: `sh check.sh` passed\n", "on branch main\n")
		}
		if i >= 3 {
			wantContains(t, r.model.heard(), `"host":"claude""host":"codex""host":"gemini"`)
		}
		request, answer = prompt, fmt.Sprintf("Row %d is planted.", i)
	}
	wantLacks(t, r.run(program(), "past", "prompts"), "recorded-notes", "Hand-over", "planted")
	wantLacks(t, r.run(program(), "check", "--json"), "transcript-format")
}

func TestASetUpFixLearnsItself(t *testing.T) {
	each(t, []client{claude, codex, gemini}, func(t *testing.T, r *rig, c client) {
		r.env = append(r.env, "DO_NOT_TRACK=1")
		r.write("scripts/test.sh", "exit 0\n")
		r.headless(c, c.shell("./test.sh"), c.shell("ls scripts"), c.shell("sh scripts/test.sh"))
		wantContains(t, r.run(program(), "memory", "list"), "setup-fix", "`./test.sh` fails here, `sh scripts/test.sh` works")
	})
}
