package anywhere

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

func TestPackCounts(t *testing.T) {
	const (
		user     = "config/anywhere-agents/config.yaml"
		manifest = ".agent-config/repo/bootstrap/packs.yaml"
		locked   = `{"packs":{"agent-style":{"source_url":"bundled:aa"},"aa-core-skills":{"source_url":"bundled:aa"}}}`
		oneGap   = "⚠ 1 user-level pack(s) not deployed"
	)
	type files map[string]string
	for name, c := range map[string]struct {
		files      files
		host, want string
	}{
		"defaults are deployed":      {files: files{user: "packs: [agent-style, aa-core-skills]"}},
		"Codex has no core skills":   {files: files{user: "rule_packs: [aa-core-skills]"}, host: "codex", want: oneGap},
		"an empty list clears":       {files: files{user: "packs: [agent-style]", "agent-config.yaml": "packs:"}, want: oneGap},
		"no key changes nothing":     {files: files{user: "packs: [agent-style]", "agent-config.yaml": "other: 1"}},
		"the first duplicate counts": {files: files{user: "packs: [agent-style, {name: agent-style, source: x}]"}},
		"the local file replaces": {want: oneGap, files: files{
			user: "packs: [{name: a, source: u, ref: v1}]", "agent-config.yaml": "packs: [{name: a, source: u, ref: v1}]",
			"agent-config.local.yaml": "packs: [{name: a, source: {repo: u, ref: v2}, ref: v1}]",
		}},
		"the manifest stands in for the lock": {files: files{
			user: "packs: [{name: agent-style, source: 'https://EXAMPLE.org/Style.git/', ref: v1}]", lockFile: `{"packs":{}}`,
			manifest: "packs: [{name: agent-style, source: 'https://example.org/Style', default-ref: v1}, {name: aa-core-skills}]",
		}},
		"no identity": {
			files: files{lockFile: `{"packs":{}}`}, host: "codex",
			want: "pack checks unavailable (no identity recorded for bundled default 'agent-style')",
		},
		"a nameless row spoils only the gaps": {
			files: files{"agent-config.yaml": "packs:\n- ref: v1", lockFile: `{"packs":{"a":{"resolved_commit":"1","latest_known_head":"2"},"b":{"resolved_commit":"1"}}}`},
			want:  "pack checks unavailable (agent-config.yaml:2: a pack has no name)ℹ 1 pack update(s) available",
		},
		"a bad lock spoils only the updates": {
			files: files{user: "packs: [a]", "agent-config.yaml": "packs: []", lockFile: `{"packs":[]}`},
			want:  "pack checks unavailable (" + lockFile + ":1: a JSON array does not belong here)" + oneGap,
		},
		"a wrong type": {files: files{"agent-config.yaml": "packs: a"}, want: "pack checks unavailable (agent-config.yaml:1: packs must be a list)"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			if c.files[lockFile] == "" {
				c.files[lockFile] = locked
			}
			for name, content := range c.files {
				path := filepath.Join(root, name)
				if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			variables := map[string]string{"XDG_CONFIG_HOME": filepath.Join(root, "config"), "AGENT_CONFIG_HOST": c.host}
			env := project.NewEnv("", root, "", time.Time{}, func(name string) string { return variables[name] })
			var got strings.Builder
			for _, found := range (Root{project.At(root), Consumer}).Packs(env) {
				got.WriteString(found.Text)
			}
			if got.String() != c.want {
				t.Errorf("got  %s\nwant %s", &got, c.want)
			}
		})
	}
}

func TestNormalURL(t *testing.T) {
	for address, want := range map[string]string{
		"git@github.com:Me/Pack.git":     "https://github.com/me/pack",
		"ssh://git@github.com/Me/Pack":   "https://github.com/me/pack",
		"http://GitHub.com/Me/Pack.git/": "https://github.com/me/pack",
		"https://EXAMPLE.org/Pack.git/":  "https://example.org/Pack",
		"::Not a URL.git":                "::Not a URL.git",
	} {
		if got := normalURL(address); got != want {
			t.Errorf("%s gives %s, want %s", address, got, want)
		}
	}
}

func FuzzPackList(f *testing.F) {
	f.Add("base: &b {url: 'git@github.com:a/b'}\npacks:\n- a\n- {name: b, source: *b}\n")
	f.Fuzz(func(t *testing.T, text string) {
		list, err := parsePackList("packs.yaml", text)
		if err != nil && !strings.HasPrefix(err.Error(), "packs.yaml") {
			t.Errorf("the error names no file: %v", err)
		}
		for _, found := range list.packs {
			if found.name == "" || found.url != "" && found.ref == "" {
				t.Errorf("accepted %+v", found)
			}
		}
	})
}
