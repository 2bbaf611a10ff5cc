package mcp

import (
	"context"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// versions are those of the protocol that we speak, newest first. The first has
// no handshake: each request carries what the others say once, in initialize.
var versions = []string{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

// metaKey starts the protocol's own keys in a _meta.
const metaKey = "io.modelcontextprotocol/"

// result has the fields of every method's.
type result struct {
	ResultType        string          `json:"resultType,omitempty"`
	ProtocolVersion   string          `json:"protocolVersion,omitempty"`
	SupportedVersions []string        `json:"supportedVersions,omitempty"`
	Capabilities      *capabilities   `json:"capabilities,omitempty"`
	ServerInfo        *implementation `json:"serverInfo,omitempty"`
	Instructions      string          `json:"instructions,omitempty"`
	Tools             []listing       `json:"tools,omitempty"`
	Content           []content       `json:"content,omitempty"`
	IsError           bool            `json:"isError,omitempty"`
	TTL               *int            `json:"ttlMs,omitempty"`
	CacheScope        string          `json:"cacheScope,omitempty"`

	Meta map[string]*implementation `json:"_meta,omitempty"`
}

type capabilities struct {
	Tools struct{} `json:"tools"`
}

type implementation struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type content struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type versionFault struct {
	Supported []string `json:"supported"`
	Requested string   `json:"requested"`
}

func (s *server) handle(ctx context.Context, method string, params store.Value) (done *result, failed *rpcError) {
	meta, us := params.Get("_meta"), &implementation{self.Name, self.Version()}
	version := meta.Get(metaKey + "protocolVersion")
	switch {
	case version == "":
	case !slices.Contains(versions, version.Text()):
		failed = refuse(codeVersion, "the protocol version %s is not supported", quoted(version.Text()))
		failed.Data = &versionFault{versions, version.Text()}
		return nil, failed
	case !meta.Get(metaKey + "clientCapabilities").IsObject():
		return nil, refuse(codeParams, "_meta lacks %sclientCapabilities", metaKey)
	}
	switch method {
	case "initialize":
		s.hasRoots = params.Get("capabilities").Get("roots").IsObject()
		done = &result{ProtocolVersion: versions[1], Capabilities: &capabilities{}, ServerInfo: us, Instructions: s.instructions(ctx, params.Get("clientInfo"))}
		if wanted := params.Get("protocolVersion").Text(); slices.Contains(versions[1:], wanted) {
			done.ProtocolVersion = wanted
		}
		return done, nil
	case "ping":
		return &result{}, nil
	case "server/discover":
		done = &result{SupportedVersions: versions, Capabilities: &capabilities{}, Instructions: s.instructions(ctx, meta.Get(metaKey+"clientInfo"))}
	case "tools/list":
		done = &result{Tools: listings()}
	case "tools/call":
		if done, failed = s.call(params); failed != nil {
			return nil, failed
		}
	default:
		return nil, refuse(codeMethod, "there is no method %s", quoted(method))
	}
	if version != "" || done.SupportedVersions != nil {
		done.ResultType, done.Meta = "complete", map[string]*implementation{metaKey + "serverInfo": us}
		if done.Content == nil {
			done.TTL, done.CacheScope = new(0), "private"
		}
	}
	return done, nil
}

// call gives a tool's own failure as a result, for the model to read and mend.
func (s *server) call(params store.Value) (*result, *rpcError) {
	name, given := params.Get("name").Text(), params.Get("arguments")
	i := slices.IndexFunc(tools, func(t tool) bool { return t.name == name })
	switch {
	case i < 0:
		return nil, refuse(codeParams, "there is no tool %s", quoted(name))
	case !given.IsObject() && given != "" && given != "null":
		return nil, refuse(codeParams, "arguments must be an object")
	}
	text, err := s.run(tools[i], given, params.Get("_meta"))
	if err != nil {
		text = term.CutBytes(term.Inert(secret.Mask(err.Error())), 2000)
	}
	return &result{Content: []content{{"text", text}}, IsError: err != nil}, nil
}

func (s *server) run(t tool, given, meta store.Value) (string, error) {
	args, err := t.check(given)
	if err != nil {
		return "", err
	}
	env, sessionID := s.locate(meta)
	followFiles(env, append(args.texts("anchors"), args.texts("files")...))
	if _, ok := env.Project(); !ok {
		if env = s.inRoots(); env == nil {
			return "", &term.Problem{
				What: "the server was started in " + s.Dir + ", which is not in a project, so there is no memory",
				Next: "the person can add --dir PROJECT to its arguments, or make this folder one with: git init",
			}
		}
	}
	return t.run(call{arguments: args, env: env, sessionID: sessionID})
}
