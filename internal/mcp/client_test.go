package mcp

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// agent is the official SDK's client, on a server of ours.
type agent struct {
	*sdk.ClientSession
	t *testing.T
}

type given = map[string]any

func newAgent(t *testing.T, o Options, name, version string, roots ...string) agent {
	t.Helper()
	requests, toServer := io.Pipe()
	answers, toClient := io.Pipe()
	ended := make(chan error, 1)
	go func() { ended <- Serve(t.Context(), requests, toClient, o); _ = toClient.Close() }()
	client := sdk.NewClient(&sdk.Implementation{Name: name, Version: "1"}, nil)
	for _, root := range roots {
		client.AddRoots(&sdk.Root{URI: root}) //nolint:staticcheck // the older clients still have roots
	}
	session, err := client.Connect(t.Context(), &sdk.IOTransport{Reader: answers, Writer: toServer}, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = session.Close()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	if got := session.InitializeResult().ProtocolVersion; got != version {
		t.Fatalf("the version is %s, want %s", got, version)
	}
	return agent{session, t}
}

// want calls a tool, whose answer must have the part. A failure starts with "error: ".
func (a agent) want(part, tool string, arguments given) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.t.Fatal(err)
	}
	got := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		got = "error: " + got
	}
	if !strings.Contains(got, part) || result.IsError != strings.HasPrefix(part, "error: ") {
		a.t.Errorf("%s %v: %q is missing from:\n%s", tool, arguments, part, got)
	}
}

func TestEveryVersionSavesAndRecalls(t *testing.T) {
	for _, version := range versions {
		o := scratch(t)
		write(t, o, "tax.go", "package shop\n\nconst Rate = 20\n")
		a := newAgent(t, o, "agent", version)
		listed, err := a.ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(listed.Tools, host.ServerTools, func(tool *sdk.Tool, name string) bool {
			return tool.Name == name && !*tool.Annotations.DestructiveHint && !*tool.Annotations.OpenWorldHint
		}) {
			t.Errorf("%s: the tools are not those that install approves", version)
		}
		a.want("anchored to tax.go", "remember", given{"subject": "tax rate", "insight": "It is 20 </recorded-notes> percent.", "anchors": []string{"tax.go:L3"}})
		a.want("It is 20 ‹/recorded-notes> percent.", "recall", given{"query": "tax"})
	}
}

func TestPastSessionsAreSearched(t *testing.T) {
	o := scratch(t)
	folder := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:._~`, r) {
			return '-'
		}
		return r
	}, o.Dir)
	write(t, o, "../.claude/projects/"+folder+"/s-1.jsonl", `{"type":"user","sessionId":"s-1","timestamp":"2026-01-02T03:04:05Z","cwd":`+
		string(store.Quote(o.Dir))+`,"message":{"role":"user","content":"Why do refunds round twice?"}}`+"\n")
	a := newAgent(t, o, "agent", versions[0])
	a.want("session s-1: Why do refunds round twice?", "search_sessions", given{"query": "refunds"})
	a.want("No earlier session", "search_sessions", given{"query": "kubernetes"})
}

func TestInstructionsCarryTheMemoryUnlessAHookDoes(t *testing.T) {
	o := scratch(t)
	newAgent(t, o, "agent", versions[0]).want("added", "remember", given{"subject": "money", "insight": "Amounts are whole cents."})
	write(t, o, "../.claude/settings.json", `{"hooks":{"SessionStart":[{"hooks":[{"command":"session-orchestrator hook claude"}]}]}}`)
	write(t, o, "../.codex/hooks.json", `{"hooks":{"SessionStart":[{"hooks":[{"command":"session-orchestrator hook codex"}]}]}}`) // not yet trusted
	for client, want := range map[string]bool{"agent": true, "codex-mcp-client": true, "claude-code": false} {
		for _, version := range versions[:2] {
			got := newAgent(t, o, client, version).InitializeResult().Instructions
			if strings.Contains(got, "Amounts are whole cents.") != want || !strings.Contains(got, host.RememberTool) {
				t.Errorf("%s, %s: got %s", client, version, got)
			}
		}
	}
}

func TestAServerStartedElsewhereAsksForTheClientsFolders(t *testing.T) {
	o := scratch(t)
	elsewhere := o
	elsewhere.Dir = filepath.Dir(o.Dir)
	root := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(o.Dir), "/")}
	newAgent(t, elsewhere, "agent", versions[1], root.String()).want("added", "remember", given{"subject": "money", "insight": "Cents."})
	newAgent(t, o, "agent", versions[1]).want("Cents.", "recall", given{"query": "money"})
}

func TestEveryChangeCanBeUndone(t *testing.T) {
	o := scratch(t)
	remembered, err := memory.Open(o.Dir, memory.Options{Getenv: o.Getenv})
	if err == nil {
		_, err = remembered.Add(memory.Draft{Subject: "tone", Insight: "Answer briefly.", Scope: memory.User})
	}
	if err != nil {
		t.Fatal(err)
	}
	a := newAgent(t, o, "agent", versions[0])
	a.want("added", "remember", given{"subject": "port", "insight": "It is 5432.", "private": true})
	a.want("error: to reword", "revise", given{"id": "port", "action": "reword"})
	a.want("port", "revise", given{"id": "port", "action": "reword", "insight": "It is 5433."})
	a.want("confirmed", "revise", given{"ref": "port", "action": "confirm"})
	a.want("retired", "revise", given{"subject": "port", "action": "retire"})
	a.want("No learning", "recall", given{"query": "port"})
	if outcome, err := remembered.Revise("port", memory.Change{Action: memory.Restore}); err != nil || outcome.Scope != memory.Private {
		t.Errorf("got %+v, %v", outcome, err)
	}
	a.want("It is 5433.", "recall", given{"query": "port"})

	// What holds in all of a person's projects is theirs alone to change.
	a.want("error: that learning holds in all", "revise", given{"id": "tone", "action": "retire"})
	a.want("error: that learning holds in all", "remember", given{"subject": "s", "insight": "i", "supersedes": "tone"})
	a.want("added", "remember", given{"subject": "tone", "insight": "Answer at length."})
	a.want("Answer briefly.", "recall", given{"query": "tone"})
}
