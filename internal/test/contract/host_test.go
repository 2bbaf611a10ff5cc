// Package contract holds the code to what the host contract promises.
package contract

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

// madeUp has its own words for everything.
var madeUp = host.Host{
	Name: "zeta", Title: "Zeta Shell", Home: host.Home{Default: ".zeta"},
	Events: []host.On{{Name: "hello", Kind: host.Start}, {Name: "ask", Kind: host.Prompt}, {Name: "bye", Kind: host.End}},
	Inspect: func(event *host.Event, payload store.Value, _ func(string) string) {
		event.SessionID, event.Model = payload.Get("chat").Text(), payload.Get("brain").Text()
	},
	Answer: func(_ host.Event, reply host.Reply) string {
		return host.Line(store.Fields{"show": &reply.Message, "tell": &reply.Context})
	},
	Hears: []host.Kind{host.Start, host.Prompt},
	Hooks: host.Hooks{File: "zeta.json", Unit: time.Second},
}

func TestAMadeUpHostWorksEverywhere(t *testing.T) {
	known := all.Hosts
	all.Hosts = append(slices.Clone(known), &madeUp)
	t.Cleanup(func() { all.Hosts = known })

	home := t.TempDir()
	repo, settings := filepath.Join(home, "repo"), filepath.Join(home, ".zeta", "zeta.json")
	const own = "{\n\t\"theme\": \"dark\" // mine\n}\n"
	for path, text := range map[string]string{
		filepath.Join(repo, ".git", "HEAD"): "ref: refs/heads/main\n",
		filepath.Join(repo, "AGENTS.md"):    "## Session Config\n\nsession-banner: full\n",
		settings:                            own,
	} {
		if err := store.WriteFile(path, store.Shared, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(command, input string, wants ...string) {
		t.Helper()
		var out strings.Builder
		status := cli.Run(ui.Process{
			Args: append([]string{"session-orchestrator"}, strings.Fields(command)...), In: strings.NewReader(input), Out: &out, Err: &out, Now: time.Now, Dir: repo,
			Getenv: func(name string) string { return map[string]string{"HOME": home, "USERPROFILE": home}[name] },
		})
		if status != 0 || slices.ContainsFunc(wants, func(want string) bool { return !strings.Contains(out.String(), want) }) {
			t.Errorf("%s exits with %d, and should say %q:\n%s", command, status, wants, &out)
		}
	}

	expect("check", "", "Zeta Shell (missing)", "install zeta")
	expect("install zeta --dry-run", "", "Zeta Shell", "would be added")
	expect("install zeta --json", "", `"added"`)
	expect("check", "", "Zeta Shell (never ran)")
	expect("memory add --subject pool-size --insight ten-connections", "")
	expect("hook zeta", `{"hook_event_name":"hello","chat":"c1","brain":"zeta-9"}`, `"show":`, "zeta-9 · Zeta Shell", "3 hooks", `"tell":`, "ten-connections")
	expect("hook zeta", `{"hook_event_name":"ask","chat":"c1"}`)
	expect("check", "", "Zeta Shell (working)")
	expect("status --json", "", `"zeta:c1"`, `"working"`)
	expect("status get zeta", "", `"working"`)
	expect("hook zeta", `{"hook_event_name":"bye","chat":"c1"}`)
	expect("status", "", "No agent sessions")
	expect("uninstall", "", "Zeta Shell", "removed")
	if text, err := store.ReadText(settings, store.MaxConfig); text != own {
		t.Errorf("uninstall left %q, %v", text, err)
	}
}
