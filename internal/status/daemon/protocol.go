package daemon

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/status"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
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
	if update.Resets() {
		if _, err := d.File.SetAside(d.Now()); err != nil {
			return err
		}
	}
	return d.File.Apply(update, d.Now())
}

func readRequest(client io.Reader) (status.Update, error) {
	line, err := bufio.NewReader(io.LimitReader(client, maxRequest+1)).ReadBytes('\n')
	switch {
	case len(line) > maxRequest:
		return status.Update{}, fmt.Errorf("request is over the limit of %d bytes", maxRequest)
	case err != nil && !errors.Is(err, io.EOF):
		return status.Update{}, fmt.Errorf("no whole line came within %v", clientWait)
	}
	var request struct {
		Action string `json:"action"`
		status.Update
	}
	if err := json.Unmarshal(line, &request); err != nil {
		return status.Update{}, errors.New("invalid request: not a JSON object with the fields of an update")
	}
	if request.Action != "update" {
		return status.Update{}, errors.New("unsupported action")
	}
	return request.Update, request.Check()
}
