package mcp

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Codes of errors: JSON-RPC's, and the last MCP's own.
const (
	codeParse    = -32700
	codeRequest  = -32600
	codeMethod   = -32601
	codeParams   = -32602
	codeInternal = -32603
	codeVersion  = -32022
)

type rpcError struct {
	Code    int           `json:"code"`
	Message string        `json:"message"`
	Data    *versionFault `json:"data,omitempty"`
}

func refuse(code int, format string, args ...any) *rpcError {
	return &rpcError{Code: code, Message: fmt.Sprintf(format, args...)}
}

// response gives the id back as it was written.
func response(id store.Value, done *result, failed *rpcError) string {
	key, body := "result", any(done)
	if failed != nil {
		key, body = "error", failed
	}
	text, _ := store.Marshal(body) // both hold nothing but text and numbers
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%q:%s}`, strings.ToValidUTF8(string(id), "\uFFFD"), key, text)
}

// incoming is one line from the client: a JSON value, or why it is none.
type incoming struct {
	value store.Value
	fault *rpcError
}

// connection carries one message a line.
type connection struct {
	out   io.Writer
	lines <-chan incoming
	// readErr is why lines was closed, unless the input just ended.
	readErr error
	// held came while we waited for an answer.
	held  []incoming
	asked int
}

// connect reads from in until that ends, or until done is closed.
func connect(in io.Reader, out io.Writer, done <-chan struct{}) *connection {
	lines := make(chan incoming)
	c := &connection{out: out, lines: lines}
	go func() {
		defer close(lines)
		c.readErr = store.ScanLines(in, func(line store.Line) bool {
			var next incoming
			switch value, valid := store.ParseValue(line.Text); {
			case line.TooLong:
				next.fault = refuse(codeRequest, "the message is too long: the limit is %d bytes", store.MaxLine)
			case valid:
				next.value = value
			case strings.TrimSpace(string(line.Text)) == "":
				return true
			default:
				next.fault = refuse(codeParse, "line %d is not valid JSON", line.Number)
			}
			select {
			case lines <- next:
				return true
			case <-done:
				return false
			}
		})
	}()
	return c
}

func (c *connection) next() (next incoming, ok bool) {
	if len(c.held) > 0 {
		next, c.held = c.held[0], c.held[1:]
		return next, true
	}
	next, ok = <-c.lines
	return next, ok
}

func (c *connection) send(message string) error {
	_, err := io.WriteString(c.out, message+"\n")
	return err
}

// ask sends the client a request, and returns its result, or nothing if none comes soon.
func (c *connection) ask(method string) store.Value {
	const patience, maxHeld = 2 * time.Second, 100
	c.asked++
	id := store.Quote(fmt.Sprint("ask-", c.asked))
	if c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q}`, id, method)) != nil {
		return ""
	}
	for late := time.After(patience); len(c.held) < maxHeld; {
		select {
		case next, ok := <-c.lines:
			if !ok || next.value.Get("id") == id && next.value.Get("method") == "" {
				return next.value.Get("result")
			}
			c.held = append(c.held, next)
		case <-late:
			return ""
		}
	}
	return ""
}
