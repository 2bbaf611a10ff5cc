package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
)

// SocketPath returns where clients look for the daemon.
func SocketPath(getenv func(string) string) string {
	const name = "agent-status.sock"
	if folder := getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(folder) {
		return filepath.Join(folder, status.FolderName, name)
	}
	if runtime.GOOS == "windows" {
		return filepath.Join(getenv("TEMP"), status.FolderName, name)
	}
	return filepath.Join(fmt.Sprintf("/tmp/%s-%d", status.FolderName, os.Getuid()), name)
}

func lockPath(file status.File) string { return filepath.Join(file.Folder(), "daemon.lock") }

// Tidy removes the socket that a killed daemon of file left, and its folder. A running daemon keeps both.
func Tidy(file status.File, socket string) {
	if _, err := os.Lstat(lockPath(file)); err != nil {
		return // none of ours has run
	}
	release, err := store.Lock(lockPath(file), store.Private, 0)
	if err != nil {
		return
	}
	defer release()
	// What cannot be removed does no harm, and goes at the next boot.
	_ = os.Remove(socket)
	_ = os.Remove(filepath.Dir(socket))
}

// listen holds a lock until release, so that of two daemons that start at once only one removes an old socket.
func (d Daemon) listen() (listener net.Listener, release func(), err error) {
	if d.File.Folder() == "" {
		return nil, nil, status.ErrNowhere
	}
	release, err = store.Lock(lockPath(d.File), store.Private, 0)
	if errors.Is(err, store.ErrBusy) {
		err = d.alreadyRunning()
	}
	if err != nil {
		return nil, nil, err
	}
	if listener, err = d.bind(); err != nil {
		release()
		return nil, nil, err
	}
	return listener, release, nil
}

func (d Daemon) alreadyRunning() error {
	return &term.Problem{What: "a status daemon is already running, for " + d.Socket, Next: "one is enough; stop that one to start another"}
}

func (d Daemon) bind() (net.Listener, error) {
	const longestPath = 107 // sun_path in sockaddr_un; macOS has room for 103
	if len(d.Socket) > longestPath {
		return nil, &term.Problem{What: d.Socket + " is too long a path for a socket", Next: "set XDG_RUNTIME_DIR to a shorter one"}
	}
	if err := makePrivate(filepath.Dir(d.Socket)); err != nil {
		return nil, err
	}
	// Agent Status Indicator's own daemon takes no lock.
	if other, err := net.DialTimeout("unix", d.Socket, time.Second); err == nil {
		_ = other.Close()
		return nil, d.alreadyRunning()
	}
	if err := store.Remove(d.Socket); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", d.Socket)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(d.Socket, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// makePrivate shuts others out before the socket exists. Under /tmp one of them could have made the folder.
func makePrivate(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(folder)
	if err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 || !ownedByUser(info) {
		return &term.Problem{What: folder + " is not a folder of your own", Next: "remove it, or set XDG_RUNTIME_DIR"}
	}
	return os.Chmod(folder, 0o700)
}
