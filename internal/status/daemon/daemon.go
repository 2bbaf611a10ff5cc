// Package daemon serves Agent Status Indicator's socket, and keeps the state file true between hooks.
package daemon

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/status"
)

const (
	refreshEvery = 500 * time.Millisecond
	// acceptPause lets clients time out when they have taken every file descriptor.
	acceptPause = 50 * time.Millisecond
)

// Daemon is the one server of a state file.
type Daemon struct {
	File   status.File
	Socket string
	Now    func() time.Time
	// Listening is called once the socket takes requests.
	Listening func()
	// Warn is told of a problem with the file when it begins, and not again while it lasts.
	Warn func(error)
}

// Run serves until ctx is done, and then removes the socket.
func (d Daemon) Run(ctx context.Context) error {
	listener, release, err := d.listen()
	if err != nil {
		return err
	}
	defer release()
	d.Listening()

	var work sync.WaitGroup
	work.Go(func() { d.accept(listener, &work) })
	d.keepTrue(ctx)
	err = listener.Close()
	work.Wait()
	return err
}

func (d Daemon) accept(listener net.Listener, work *sync.WaitGroup) {
	for {
		client, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(acceptPause)
		default:
			work.Go(func() { d.serve(client) })
		}
	}
}

func (d Daemon) keepTrue(ctx context.Context) {
	tick := time.NewTicker(refreshEvery)
	defer tick.Stop()
	for problem := ""; ; {
		if _, err := d.File.Refresh(d.Now()); err == nil {
			problem = ""
		} else if err.Error() != problem {
			problem = err.Error()
			d.Warn(err)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}
