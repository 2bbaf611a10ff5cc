package install

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

func testEnv(home string) *project.Env {
	getenv := func(name string) string { return map[string]string{"HOME": home}[name] }
	return project.NewEnv("", home, "/opt/bin/session-orchestrator", time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC), getenv)
}

func shellWords(t *testing.T, command string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	output, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '<%s>' "+command).Output()
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	return string(output)
}

func TestWindowsPathStaysOneWord(t *testing.T) {
	const program = `C:\Users\a b\bin\tool.exe`
	claude := all.Named("claude")
	if got := shellWords(t, claude.Call(program, "windows")+claude.HookArguments()); got != "<C:/Users/a b/bin/tool.exe><hook><claude>" {
		t.Errorf("Git Bash would get %s", got)
	}
	for _, name := range []string{"codex", "gemini", "cursor"} {
		if got := all.Named(name).Call(program, "windows"); got != `& 'C:\Users\a b\bin\tool.exe'` {
			t.Errorf("%s: %s", name, got)
		}
	}
	if got := all.Named("codex").Call(`C:\O'Neil’s\t.exe`, "windows"); got != `& 'C:\O''Neil’’s\t.exe'` {
		t.Errorf("quotes are not doubled: %s", got)
	}
}

func TestGeminiFindsNoVariableInThePath(t *testing.T) {
	call := all.Named("gemini").Call("/a/$HOME/${b}/tool", "linux")
	if strings.Contains(call, "$HOME") || strings.Contains(call, "${") || shellWords(t, call) != "</a/$HOME/${b}/tool>" {
		t.Errorf("got %s", call)
	}
}

func TestWhichCommandsAreOurs(t *testing.T) {
	for command, want := range map[string]bool{
		"session-orchestrator hook claude":                   true,
		`"$HOME/go/bin/session-orchestrator" hook claude`:    true,
		`& "C:\bin\Session-Orchestrator.exe" hook claude`:    true,
		"/opt/renamed hook claude":                           true,
		"session-orchestrator hook codex":                    false,
		"other-tool hook claude":                             false,
		"/opt/session-orchestrator/run hook claude":          false,
		"my-session-orchestrator hook claude":                false,
		"date;/bin/session-orchestrator hook claude":         false,
		"A=1 /bin/session-orchestrator hook claude":          false,
		"session-orchestrator hook claude | tee log":         false,
		`& 'a'; & 'C:\bin\session-orchestrator' hook claude`: false,
	} {
		if _, got := (aliases{"/opt/renamed"}).run(command, " hook claude"); got != want {
			t.Errorf("%s: ours is %v", command, got)
		}
	}
}

func FuzzEveryCallIsRecognised(f *testing.F) {
	f.Add(`/a b (x) é'q/$x’"\tool`)
	hosts := all.Hosts
	slashed := strings.NewReplacer(`\`, "/").Replace
	f.Fuzz(func(t *testing.T, program string) {
		aliases{}.run(program+" hook claude", " hook claude") // any command may be in a file
		for _, goos := range []string{"linux", "windows"} {
			for _, h := range hosts {
				command := h.Call(program, goos) + h.HookArguments()
				if got, _ := (aliases{}).run(command, h.HookArguments()); slashed(got) != slashed(program) {
					t.Errorf("%s is read as %q", command, got)
				}
			}
		}
	})
}

func TestProgramOfGoRunIsRefused(t *testing.T) {
	for program, refused := range map[string]bool{
		"/tmp/go-build123/b001/exe/session-orchestrator":                    true,
		"/cache/ab/" + strings.Repeat("ab", 32) + "-d/session-orchestrator": true,
		"/home/u/go/bin/session-orchestrator":                               false,
		"/home/u/go-build/session-orchestrator":                             false,
	} {
		if err := CheckProgram(program); (err != nil) != refused {
			t.Errorf("%s: %v", program, err)
		}
	}
}
