package claude

import (
	"strings"
	"testing"
)

// These are the folders that Claude Code made for such paths.
func TestProjectKey(t *testing.T) {
	for root, want := range map[string]string{
		"/home/u/my_app é 😀.x":                              "-home-u-my-app------x",
		"/home/u/cafe\u0301":                                "-home-u-cafe-",
		"/tmp/orchard/" + strings.Repeat("long_", 45) + "é": ("-tmp-orchard-" + strings.Repeat("long-", 45))[:200] + "-ytdbfz",
	} {
		if got := projectKey(root); got != want {
			t.Errorf("%s gives %s, want %s", root, got, want)
		}
	}
}
