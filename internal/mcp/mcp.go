// Package mcp serves a project's memory to a coding agent, by the Model Context Protocol over stdio.
//
// It speaks the protocol itself, since linking the official SDK would double the start of every hook.
package mcp

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// Options are the surroundings of a server.
type Options struct {
	Getenv func(string) string
	Now    func() time.Time
	// Program is the path by which a shell reaches this program.
	Program string
	// Dir is where the server was started. If Fixed, it is the project's folder whatever the client says.
	Dir   string
	Fixed bool
}

// server is one client's. It keeps nothing of a project from one call to the next.
type server struct {
	Options
	*connection
	// hasRoots is true if the client said in its handshake that it can list its folders.
	hasRoots bool
}

// Serve answers requests, in order, until in ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{Options: options, connection: connect(in, out, ctx.Done())}
	for {
		next, ok := s.next()
		if !ok {
			return s.readErr
		}
		if reply := s.reply(ctx, next); reply != "" {
			if err := s.send(reply); err != nil {
				return err
			}
		}
	}
}

// reply is empty for what gets none.
func (s *server) reply(ctx context.Context, next incoming) string {
	if next.fault != nil {
		return response("null", nil, next.fault)
	}
	batch := slices.Collect(next.value.Items())
	if !next.value.IsArray() || len(batch) == 0 {
		return s.answer(ctx, next.value)
	}
	var replies []string // one version of the protocol has batches
	for _, message := range batch {
		if reply := s.answer(ctx, message); reply != "" {
			replies = append(replies, reply)
		}
	}
	if len(replies) == 0 {
		return ""
	}
	return "[" + strings.Join(replies, ",") + "]"
}

func (s *server) answer(ctx context.Context, message store.Value) (reply string) {
	id, method, params := message.Get("id"), message.Get("method"), message.Get("params")
	validID := id.IsString() || id != "" && strings.ContainsAny(string(id[:1]), "-0123456789")
	switch {
	case method == "" && (message.Get("result") != "" || message.Get("error") != ""): // an answer that came too late
		return ""
	case method.IsString() && id == "":
		return ""
	case !validID:
		return response("null", nil, refuse(codeRequest, "a request is an object with a method, and an id that is a string or a number"))
	case message.Get("jsonrpc").Text() != "2.0" || !method.IsString():
		return response(id, nil, refuse(codeRequest, `a request has "jsonrpc":"2.0", and a method that is a string`))
	case !params.IsObject() && params != "" && params != "null":
		return response(id, nil, refuse(codeParams, "params must be an object"))
	}
	defer func() {
		if cause := recover(); cause != nil {
			reply = response(id, nil, refuse(codeInternal, "%s has a bug: %v", self.Name, cause))
		}
	}()
	done, failed := s.handle(ctx, method.Text(), params)
	return response(id, done, failed)
}

// quoted is a client's text, short enough to be repeated in an error.
func quoted(text string) string { return `"` + term.CutBytes(term.Inert(text), 100) + `"` }
