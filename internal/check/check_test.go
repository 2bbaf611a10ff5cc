package check

import (
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

func TestACollectorFailsAlone(t *testing.T) {
	home := t.TempDir()
	env := project.NewEnv("", home, "", time.Now(), func(name string) string {
		return map[string]string{"HOME": home, "USERPROFILE": home}[name]
	})
	result := Run(t.Context(), env, Options{History: func() memory.History { return memory.History{} }, Learnings: func() memory.Overview { panic("boom") }})
	banner := result.Banner(Verdict(result.Findings, 1000))
	if result.Completed || !strings.Contains(banner, "the check of the ledgers was stopped by a bug: boom") || !strings.Contains(banner, "Skills: none") {
		t.Errorf("completed is %v:\n%s", result.Completed, banner)
	}
	if result = Run(t.Context(), env, Options{}); !result.Completed {
		t.Errorf("without the bug: %v", result.Findings)
	}
}

func TestPins(t *testing.T) {
	for line, want := range map[string]string{
		"      - uses: actions/checkout@v4":                  "action-too-old",
		"uses: \"Actions/Checkout@4.2.2\"":                   "action-too-old",
		"\t-\tuses:\tactions/download-artifact@v6":           "action-too-old",
		"uses: actions/upload-artifact@v5#x":                 "action-too-old",
		"uses: actions/checkout@" + strings.Repeat("0", 40):  "action-sha-pin",
		"- {uses: actions/checkout@v4, name: x}":             "action-too-old",
		`"uses": "actions/checkout@v4"`:                      "action-too-old",
		"uses: actions/checkout@v5":                          "",
		"uses: actions/setup-node@v10":                       "",
		"uses: actions/checkout@main":                        "",
		"uses: actions/checkout@1a2b3c4":                     "",
		"# uses: actions/checkout@v1":                        "",
		"run: echo uses: actions/checkout@v1":                "",
		"uses: other/checkout@" + strings.Repeat("0", 40):    "",
		"uses: actions/checkout@v" + strings.Repeat("9", 30): "",
	} {
		got := ""
		if found := pinsIn("ci.yml", line); len(found) > 0 {
			got = found[0].ID
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}

func FuzzPins(f *testing.F) {
	f.Add("steps:\r\n- uses: 'actions/checkout@v3'\n")
	f.Fuzz(func(t *testing.T, text string) {
		if found := pinsIn("ci.yml", text); len(found) > strings.Count(text, "uses:") {
			t.Errorf("more findings than uses: %v", found)
		}
	})
}
