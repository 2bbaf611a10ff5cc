package mcp

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// scratch returns a server's surroundings in a new project.
func scratch(t testing.TB) Options {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	o := Options{Now: time.Now, Program: "session-orchestrator", Dir: filepath.Join(home, "shop"), Getenv: func(name string) string {
		return map[string]string{"HOME": home}[name]
	}}
	write(t, o, ".orchestrator/keep", "")
	return o
}

func write(t testing.TB, o Options, name, content string) {
	t.Helper()
	path := filepath.Join(o.Dir, filepath.FromSlash(name))
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
		t.Fatal("cannot write", name)
	}
}

func exchange(t *testing.T, o Options, lines ...string) []string {
	t.Helper()
	var out bytes.Buffer
	if err := Serve(t.Context(), strings.NewReader(strings.Join(lines, "\n")), &out, o); err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
}

func request(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
}

func modern(version string) string {
	return fmt.Sprintf(`{"_meta":{"%sprotocolVersion":%q,"%[1]sclientCapabilities":{}}}`, metaKey, version)
}

const ping, pong = `{"jsonrpc":"2.0","id":"last","method":"ping"}`, `{"jsonrpc":"2.0","id":"last","result":{}}`

// exchanges have a message, and a part of its answer, or nothing where it gets none.
var exchanges = [][2]string{
	{`{"jsonrpc":"2.0","id":0,"method":"ping"}` + "\r", `"id":0,"result":{}`},
	{`{"jsonrpc":"2.0","id":12345678901234567890,"method":"ping"}`, `"id":12345678901234567890,`},
	{`{"jsonrpc":"2.0","method":"notifications/cancelled","params":7}`, ""},
	{`{"jsonrpc":"2.0","id":3,"result":{}}`, ""},
	{"  ", ""},
	{`{"jsonrpc":`, `"id":null,"error":{"code":-32700`},
	{strings.Repeat("[", 100_000), `"code":-32700`},
	{`"text"`, `"id":null,"error":{"code":-32600`},
	{`[]`, `"code":-32600`},
	{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `"id":null,"error":{"code":-32600`},
	{`{"jsonrpc":"1.0","id":1,"method":"ping"}`, `"id":1,"error":{"code":-32600`},
	{`{"jsonrpc":"2.0","id":1}`, `"id":1,"error":{"code":-32600`},
	{`[` + ping + `,{"jsonrpc":"2.0","method":"x"}]`, "[" + pong + "]"},
	{request("prompts/list", "{}"), `"code":-32601`},
	{request("tools/call", "[]"), `"code":-32602`},
	{request("tools/call", `{"name":"forget"}`), `"code":-32602`},
	{request("tools/call", `{"name":"recall","arguments":"x"}`), `"code":-32602`},
	{request("tools/call", `{"name":"recall"}`), `query is missing`},
	{request("tools/call", `{"name":"recall","arguments":{"query":"x","limit":"3"}}`), `No learning matches`},
	{request("tools/call", `{"name":"remember","arguments":{"subject":5,"insight":"x"}}`), `subject must be a string"}],"isError":true`},
	{request("tools/call", `{"name":"remember","arguments":{"subject":"s","insight":"x","scope":"user"}}`), `has no argument \"scope\"`},
	{request("tools/call", `{"name":"remember","arguments":{"subject":"s","insight":"x","anchors":"../outside"}}`), `"isError":true`},
	{request("tools/call", `{"name":"revise","arguments":{"id":"a","action":"forget"}}`), `action must be confirm, reword or retire`},
	{request("initialize", `{"protocolVersion":"2024-11-05"}`), `"protocolVersion":"2024-11-05"`},
	{request("initialize", `{"protocolVersion":"1999"}`), `"protocolVersion":"2025-11-25"`},
	{request("server/discover", modern(versions[0])), `"resultType":"complete","supportedVersions":["2026-07-28"`},
	{request("tools/list", modern(versions[0])), `"ttlMs":0,"cacheScope":"private"`},
	{request("tools/list", modern("2099-01-01")), `"requested":"2099-01-01"`},
	{request("tools/list", `{"_meta":{"`+metaKey+`protocolVersion":"2026-07-28"}}`), `"code":-32602`},
}

func TestEachMessageGetsItsAnswerAndTheServerGoesOn(t *testing.T) {
	o := scratch(t)
	for _, test := range append(exchanges, [2]string{strings.Repeat("x", store.MaxLine+1), "the limit is"}) {
		got := exchange(t, o, test[0], ping)
		if last := len(got) - 1; got[last] != pong || last != min(1, len(test[1])) || !strings.Contains(got[0], test[1]) {
			t.Errorf("%.200s\ngot %.500q, want %s", test[0], got, test[1])
		}
	}
}

func TestACallNamesItsProject(t *testing.T) {
	o := scratch(t)
	shop := o.Dir
	o.Dir = filepath.Dir(shop)
	const save = `{"name":"remember","arguments":{"subject":"s","insight":"i"},"_meta":{"sessionId":"s-7","x-codex-turn-metadata":{"workspaces":{%s}}}}`
	got := exchange(t, o, request("tools/call", fmt.Sprintf(save, "")), request("tools/call", fmt.Sprintf(save, store.Quote(shop)+":{}")))
	ledger, _ := os.ReadFile(filepath.Join(shop, ".orchestrator", "metrics", "learnings.jsonl"))
	if !strings.Contains(got[0], "not in a project") || !strings.Contains(string(ledger), `"source_session":"s-7"`) {
		t.Errorf("got %q, and the ledger %s", got, ledger)
	}
}

func TestASaveReachesOnlyRepositoriesBelowTheSession(t *testing.T) {
	o := scratch(t)
	for folder, reached := range map[string]bool{"api": true, "../other": false} {
		write(t, o, folder+"/.git/HEAD", "ref: refs/heads/main\n")
		write(t, o, folder+"/a.txt", "text\n")
		got := exchange(t, o, request("tools/call", `{"name":"remember","arguments":{"subject":"s","insight":"i","anchors":["`+folder+`/a.txt"]}}`))
		if _, err := os.Stat(filepath.Join(o.Dir, folder, ".orchestrator")); (err == nil) != reached {
			t.Errorf("%s: got %s", folder, got)
		}
	}
}

func FuzzRequests(f *testing.F) {
	for _, test := range exchanges {
		f.Add(test[0][:min(len(test[0]), 500)])
	}
	o := scratch(f)
	f.Fuzz(func(t *testing.T, text string) {
		got := exchange(t, o, ping, text, ping)
		for _, line := range got {
			if _, valid := store.ParseValue([]byte(line)); !valid || strings.Contains(line, fmt.Sprint(`"code":`, codeInternal)) {
				t.Errorf("got %q", line)
			}
		}
		if got[len(got)-1] != pong {
			t.Errorf("the server stopped after %q", got)
		}
	})
}
