package install

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/jsonedit"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

// checkRoundTrip adds our entries to text twice, then removes them, reading the file anew each time.
func checkRoundTrip(t rapid.TB, h *host.Host, text string) {
	var undo edited
	allow, serves := []string{"permissions", "allow"}, h.Server != nil && strings.HasPrefix(h.Server.Entry(""), "{")
	edit := func(text string, change func(*editor) error) (string, error) {
		doc, err := jsonedit.Parse("settings.json", []byte(text))
		if err != nil {
			return "", err
		}
		e := newEditor(h, doc, "/opt/a b/tool", undo)
		err = change(&e)
		undo = e.undo
		return string(doc.Bytes()), err
	}
	add := func(e *editor) error {
		defer e.addStatusLine()
		if err := e.addHooks(); err != nil || !serves {
			return err
		}
		action, err := e.addServer()
		return errors.Join(err, e.addRules(allow, []string{"ours"}, action == Added))
	}
	added, err := edit(text, add)
	if err != nil || strings.Contains(text, "hook ") || strings.Contains(text, "status line") || strings.Contains(text, self.Name) {
		return // refused, or not without us to begin with
	}
	if again, err := edit(added, add); again != added {
		t.Fatalf("a second install gave %v:\n%s\nafter:\n%s", err, again, added)
	}
	removed, err := edit(added, func(e *editor) error {
		if n := e.countHooks(true); n != len(h.Events) {
			t.Fatalf("%d hooks are ours in:\n%s", n, added)
		}
		if serves {
			e.removeRules(e.root, "/", allow, []string{"ours"})
			e.removeServer()
		}
		e.removeHooks()
		e.removeStatusLine()
		return nil
	})
	if removed != text {
		t.Fatalf("uninstall gave %v:\n%q\nwant:\n%q", err, removed, text)
	}
}

func FuzzSettingsRoundTrip(f *testing.F) {
	for i, text := range []string{
		`{}`, "{ }\n", `{"hooks":null}`, `{"hooks":{"Stop":[ ],"stop":null},}`,
		"{\r\n\t// c\r\n\t\"hooks\": {\"SessionStart\": [{\"hooks\": [{\"command\": \"a && b\"}]}] /* d */ }\r\n}",
		`{"hooks":{"sessionStart":[{"command":"x"}]}}`, `{"hooks":{"Stop":[],"Stop":[/**/]},"hooks":{}}`,
	} {
		f.Add(text, uint8(i))
		f.Add(text, uint8(3))
	}
	hosts := editedHosts()
	f.Fuzz(func(t *testing.T, text string, index uint8) { checkRoundTrip(t, hosts[int(index)%len(hosts)], text) })
}

func TestAnyLayoutSurvivesInstallAndUninstall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := rapid.SampledFrom(editedHosts()).Draw(t, "host")
		gap := func() string {
			return rapid.SampledFrom([]string{"", "", " ", "\n  ", "\r\n\t", "\n\n", " // c\n", "/* c */", "/* c\n */ "}).Draw(t, "gap")
		}
		container := func(open, shut string, entries ...string) string {
			var kept []string
			for _, entry := range entries {
				if rapid.Bool().Draw(t, "kept") {
					kept = append(kept, gap()+entry+gap())
				}
			}
			if len(kept) > 0 && rapid.Bool().Draw(t, "trailing comma") {
				kept = append(kept, "")
			}
			return open + strings.Join(kept, ",") + gap() + shut
		}
		event := func(name string) string {
			return `"` + name + `":` + gap() + container("[", "]", `{"hooks":[{"command":"a && b"}]}`, `{"command":"c"}`)
		}
		hooks := container("{", "}", event(h.Events[0].Name), event("Other"), event(h.Events[2].Name), `"`+h.Events[1].Name+`":null`)
		checkRoundTrip(t, h, gap()+container("{", "}", `"z":1`, `"hooks":`+hooks, `"version":1`, `"statusLine":{}`, `"mcpServers":`+container("{", "}", `"a":{}`),
			`"permissions":`+container("{", "}", `"allow":`+container("[", "]", `"theirs"`, `"ours"`)))+gap())
	})
}

// editedHosts are those whose hooks are entries in a file of the user's.
func editedHosts() []*host.Host {
	return slices.DeleteFunc(slices.Clone(all.Hosts), func(h *host.Host) bool { return h.Hooks.Relay != nil })
}
