package install

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// scratchHome is a person's home folder.
type scratchHome struct {
	t    *testing.T
	root string
}

func homeWith(t *testing.T, files map[string]string) scratchHome {
	t.Helper()
	h := scratchHome{t, t.TempDir()}
	for name, content := range files {
		h.write(name, content)
	}
	return h
}

func (h scratchHome) write(name, content string) {
	h.t.Helper()
	path := filepath.Join(h.root, filepath.FromSlash(name))
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
		h.t.Fatal("cannot write", name)
	}
}

func (h scratchHome) env(program string) *project.Env {
	return project.NewEnv("", h.root, program, time.Now(), func(name string) string {
		return map[string]string{"HOME": h.root}[name]
	})
}

// files leaves out backups.
func (h scratchHome) files() map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(h.root), ".", func(name string, _ fs.DirEntry, _ error) error {
		if content, err := os.ReadFile(filepath.Join(h.root, name)); err == nil && !strings.Contains(name, ".bak-") {
			files[name] = string(content)
		}
		return nil
	})
	return files
}

func (h scratchHome) change(program string, change func(*Installer) (Result, error)) (Result, error) {
	h.t.Helper()
	in, err := Open(h.env(program), false)
	if err != nil {
		h.t.Fatal(err)
	}
	result, err := change(in)
	if err := in.Close(); err != nil {
		h.t.Fatal(err)
	}
	return result, err
}

func (h scratchHome) install(to *host.Host, program string, declined Declined) Result {
	h.t.Helper()
	result, err := h.change(program, func(in *Installer) (Result, error) { return in.Add(to, declined) })
	if err != nil {
		h.t.Fatal(err)
	}
	return result
}

func (h scratchHome) uninstall(from *host.Host) {
	h.t.Helper()
	if _, err := h.change("/opt/tool", func(in *Installer) (Result, error) { return in.Remove(from) }); err != nil {
		h.t.Fatal(err)
	}
}

func (h scratchHome) wantFiles(want map[string]string) {
	h.t.Helper()
	if diff := cmp.Diff(want, h.files()); diff != "" {
		h.t.Error(diff)
	}
}

func TestTheServerComesAndGoesToTheByte(t *testing.T) {
	homes := []map[string]string{{}, {
		".claude.json":             "{\n  \"numStartups\": 3,\n  \"mcpServers\": {}\n}",
		".claude/settings.json":    "{\r\n\t\"permissions\": {\"allow\": [\"Bash(ls)\", \"mcp__session-orchestrator__recall\"]}\r\n}\r\n",
		".codex/config.toml":       "model = \"m\"\r\n\r\n[mcp_servers.other]\r\ncommand = \"\"\"\r\n[mcp_servers.session-orchestrator.x]\"\"\" # no line end",
		".gemini/settings.json":    "{\n  // mine\n  \"mcpServers\": {\"other\": {\"command\": \"x\"},},\n}\n",
		".cursor/permissions.json": `{"mcpAllowlist": []}`,
	}, {
		".claude/settings.json": `{"permissions": null}`, ".codex/config.toml": "\n\n", ".cursor/mcp.json": "", ".cursor/cli-config.json": "{}",
	}}
	for _, h := range all.Hosts {
		if h.Server == nil {
			continue
		}
		for _, before := range homes {
			home := homeWith(t, before)
			home.install(h, "/old/tool", Declined{})
			home.install(h, "/opt/tool", Declined{})
			if _, ok := h.ToolName(home.env(""), host.RememberTool); !ok {
				t.Errorf("%s does not have the server", h.Name)
			}
			installed := home.files()
			for name, content := range installed {
				if strings.Contains(content, "/old/tool") && filepath.Base(name) != "install.json" {
					t.Errorf("%s still has the old program:\n%s", name, content)
				}
			}
			if home.install(h, "/opt/tool", Declined{}).Changed() || !maps.Equal(installed, home.files()) {
				t.Errorf("a second install changed %s", h.Name)
			}
			home.uninstall(h)
			home.wantFiles(before)
		}
	}
}

func TestDecliningTakesTheServerOut(t *testing.T) {
	for _, h := range all.Hosts {
		home := homeWith(t, nil)
		home.install(h, "/opt/tool", Declined{})
		home.install(h, "/opt/tool", Declined{Server: true})
		for name, content := range home.files() {
			if strings.HasSuffix(name, ".toml") || strings.HasSuffix(name, ".json") && (strings.Contains(content, `"mcp"`) || strings.Contains(content, host.SessionsTool)) {
				t.Errorf("%s is left:\n%s", name, content)
			}
		}
		home.uninstall(h)
		home.wantFiles(map[string]string{})
	}
}

func TestWhatAHostAddsAfterOurTableStays(t *testing.T) {
	const before, later = "model = \"m\"\n", "\n# trusted\n[projects.\"/p\"]\ntrust_level = \"trusted\"\n"
	codex, home := all.Named("codex"), homeWith(t, map[string]string{".codex/config.toml": before})
	home.install(codex, "/opt/tool", Declined{})
	home.write(".codex/config.toml", home.files()[".codex/config.toml"]+"\n[mcp_servers.\"session-orchestrator\".env]\nA = \"b\"\n"+later)
	home.uninstall(codex)
	home.wantFiles(map[string]string{".codex/config.toml": before + later})
}

func TestAnotherServerOfOurNameIsNotApproved(t *testing.T) {
	before := map[string]string{".claude.json": `{"mcpServers":{"session-orchestrator":{"command":"node","args":["theirs.js"]}}}`}
	claude, home := all.Named("claude"), homeWith(t, before)
	if home.install(claude, "/opt/tool", Declined{}).Approved() || strings.Contains(home.files()[".claude/settings.json"], "permissions") {
		t.Error("it was approved")
	}
	home.uninstall(claude)
	home.wantFiles(before)
}

func TestAFileOfServersThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for content, cause := range map[string]string{"a = 1\nb = \n": "line 2", "mcp_servers = { x = { command = 'x' } }\n": "cannot be edited"} {
		home := homeWith(t, map[string]string{".codex/config.toml": content})
		result, err := home.change("/opt/tool", func(in *Installer) (Result, error) { return in.Add(all.Named("codex"), Declined{}) })
		files := home.files()
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(result.Snippet, "/opt/tool") ||
			files[".codex/config.toml"] != content || files[".codex/hooks.json"] == "" {
			t.Errorf("%q gave %v, and the snippet %q", content, err, result.Snippet)
		}
	}
}

func FuzzServerTableRoundTrip(f *testing.F) {
	for _, text := range []string{"", "a = 1", "# c\r\n", "[a]\n\n\n", "a = '''\n[b]\n'''\n[[c]]\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const header = "[mcp_servers.session-orchestrator]"
		s := &settings{parsed: []byte(text), editor: editor{Host: all.Named("codex"), ours: aliases{"/opt/tool"}, undo: edited{Program: "/opt/tool"}}}
		if action, _ := s.setServerTable(header, true); action != Added {
			return
		}
		s.parsed = s.text
		if _, err := s.setServerTable(header, false); err != nil || string(s.text) != text {
			t.Errorf("got %q, %v", s.text, err)
		}
	})
}
