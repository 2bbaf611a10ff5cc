package profile

import (
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

func TestFirstPrint(t *testing.T) {
	for text, want := range map[string]int{
		"echo hi": 1,
		"# it's a comment\r\n  neofetch 2>/dev/null":     2,
		"printf 'a > b | c'; true >/dev/null":            1,
		"if true; then\necho a\nfi\necho b":              4,
		"f() {\necho a\n}\necho b":                       4,
		"function f() {\necho a\n}\nfortune":             4,
		"function f\necho a\nend\necho b":                4,
		"cat >f <<-'END'\necho a\n\tEND\necho b":         4,
		"cat <<END\nwelcome\nEND":                        1,
		"alias a='\necho a\n'\necho b":                   4,
		"case $- in\n*i*) ;;\n*) return;;\nesac\necho a": 0,
		"[ -z \"$PS1\" ] && return\necho a":              0,
		"[[ $- == *i* ]] &&\n  echo a":                   0,
		"if status is-interactive\necho a\nend":          0,
		"echo a >&2\necho b >>log\necho c | sh":          0,
		"x=$(\necho a\necho b\n)":                        0,
		"printf -v x %s a":                               0,
		"echo=1":                                         0,
	} {
		if got, _ := firstPrint(text); got != want {
			t.Errorf("%q prints at line %d, want %d", text, got, want)
		}
	}
}

func FuzzFirstPrint(f *testing.F) {
	f.Add("f() { cat <<E\nE\n}\necho 'a' \\\n")
	f.Fuzz(func(t *testing.T, text string) {
		if line, command := firstPrint(text); line > len(store.SplitLines(text)) || (line > 0) != (strings.TrimSpace(command) != "") {
			t.Errorf("line %d, command %q", line, command)
		}
	})
}
