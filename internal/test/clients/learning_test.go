//go:build clients && linux

package clients

import (
	"regexp"
	"strings"
	"testing"
)

const (
	shippingCode = "package shop\n\nfunc Shipping(cents int) int {\n\tif cents >= 5000 {\n\t\treturn 0\n\t}\n\treturn 495\n}\n"
	insight      = "Shipping is free from 50 euros."
	codexModel   = "gpt-6.3-astra"
)

// editing is the model's turns that change one line of a file, with the client's own tool.
func editing(r *rig, c client, name, from, to string) []turn {
	if c.name == codex.name {
		return []turn{{tool: "apply_patch", input: "*** Begin Patch\n*** Update File: " + name + "\n@@\n-" + from + "\n+" + to + "\n*** End Patch\n"}}
	}
	return []turn{
		{tool: "Read", input: object{"file_path": r.path(name)}},
		{tool: "Edit", input: object{"file_path": r.path(name), "old_string": from, "new_string": to}},
	}
}

func TestLearningLivesAndGoesStale(t *testing.T) {
	each(t, []client{claude, codex}, func(t *testing.T, r *rig, c client) {
		r.env = append(r.env, "DO_NOT_TRACK=1")
		r.write("shipping.go", shippingCode)
		if c.name == codex.name {
			// Only a model of its own catalogue gets apply_patch.
			r.write("~/.codex/config.toml", strings.Replace(r.read("~/.codex/config.toml"), "mock-model", codexModel, 1))
			c.ready = "Ask Codex"
		}

		// The model saves with the program that the start context names, which is not on its PATH.
		r.headless(c, turn{from: func(request string) turn {
			named := regexp.MustCompile(`/[\w/-]+/session-orchestrator memory add`).FindString(request)
			return c.shell(named + ` --subject free-shipping --insight '` + insight + `' --anchor shipping.go:L3-L8`)
		}})
		wantContains(t, r.read(".orchestrator/metrics/learnings.jsonl"), insight)

		second := r.open(c)
		screen := second.play()
		wantContains(t, screen, "free-shipping (0.5", "1 session ever")
		wantLacks(t, screen, "stale")
		wantContains(t, r.model.heard(), insight)
		second.quit()

		r.write("shipping.go", strings.Replace(shippingCode, "5000", "7500", 1))
		third := r.open(c)
		if screen := third.play(); !regexp.MustCompile(`free-shipping.*stale: changed`).MatchString(screen) {
			t.Errorf("not marked stale:\n%s", screen)
		}
		third.quit()

		// With no learning in the start context, only the edit can bring it.
		r.write("AGENTS.md", "## Session Config\nlearnings-surface-top-n: 0\n")
		turns := editing(r, c, "shipping.go", "\treturn 495", "\treturn 595")
		before, first := "", turns[0]
		turns[0] = turn{from: func(request string) turn { before = request; return first }}
		r.headless(c, turns...)
		wantLacks(t, before, insight)
		wantContains(t, r.model.heard(), insight)
		wantContains(t, r.read("shipping.go"), "595")
		wantContains(t, r.read(".orchestrator/metrics/sessions.jsonl"), `"files_edited":["shipping.go"]`)
	})
}
