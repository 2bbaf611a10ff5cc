package daemon

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
)

const (
	maxRequest = 65536
	clientWait = 500 * time.Millisecond
)

type reply struct {
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"`
}

// serve answers a connection's one request. Any failure to reach the client is the client's loss alone.
func (d Daemon) serve(client net.Conn) {
	defer client.Close()
	_ = client.SetDeadline(time.Now().Add(clientWait))
	answer := reply{OK: true}
	if err := d.handle(client); err != nil {
		answer = reply{Error: err.Error()}
	}
	line, _ := store.Marshal(answer)
	_ = client.SetDeadline(time.Now().Add(clientWait))
	_, _ = client.Write(append(line, '\n'))
	// Closing on unread input would reset the connection before the client has its answer.
	if unix, ok := client.(*net.UnixConn); ok && unix.CloseWrite() == nil {
		_, _ = io.Copy(io.Discard, client)
	}
}

func (d Daemon) handle(client io.Reader) error {
	update, err := readRequest(client)
	if err != nil {
		return err
	}
	return d.File.Apply(update, d.Now(), d.Warn)
}

func readRequest(client io.Reader) (status.Update, error) {
	line, err := bufio.NewReader(io.LimitReader(client, maxRequest+1)).ReadBytes('\n')
	switch {
	case len(line) > maxRequest:
		return status.Update{}, fmt.Errorf("request is over the limit of %d bytes", maxRequest)
	case err != nil && !errors.Is(err, io.EOF):
		return status.Update{}, fmt.Errorf("no whole line came within %v", clientWait)
	}
	return parseRequest(line)
}

func parseRequest(line []byte) (u status.Update, err error) {
	text, _ := store.Decode(line)
	request, _ := store.ParseValue(text)
	if !request.IsObject() {
		return u, errors.New("invalid request: not a JSON object")
	}
	if request.Get("action").Text() != "update" {
		return u, errors.New("unsupported action")
	}
	u.Agent, u.State = word(request.Get("agent")), status.State(word(request.Get("state")))
	err = store.Fields{
		"message": &u.Message, "session": &u.Session, "event": &u.Event, "turn_id": &u.Turn, "observed_at": &u.ObservedAt,
	}.Decode(request)
	if err != nil {
		err = fmt.Errorf("invalid request: %w", err)
	}
	return u, cmp.Or(u.Check(), err)
}

// word returns a string's text and any other value as it was written, so that a refusal can name it.
func word(value store.Value) string {
	if value.IsString() {
		return value.Text()
	}
	return string(value)
}
