//go:build clients && linux

package clients

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// binVariable names the folder with our program, and is set only inside the namespace.
const binVariable = "SO_CLIENTS_BIN"

func TestMain(m *testing.M) {
	if os.Getenv(binVariable) == "" {
		os.Exit(exitStatus(restartIsolated()))
	}
	if err := raiseLoopback(); err != nil {
		os.Exit(exitStatus(err))
	}
	os.Exit(m.Run())
}

func exitStatus(err error) int {
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, err)
	return 1
}

// restartIsolated builds the program, and runs the tests again with no network.
// The pid namespace ends every process that a client leaves behind.
func restartIsolated() error {
	if os.Getenv("SO_CLIENTS") == "" {
		return errors.New("set SO_CLIENTS to the folder in which npm installed the clients, or run .ci/clients")
	}
	bin, err := os.MkdirTemp("", "so-bin")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(bin) }()
	build := exec.Command("go", "build", "-o", filepath.Join(bin, "session-orchestrator"), "../../../cmd/session-orchestrator")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	args := []string{"--net", "--pid", "--fork", "--mount-proc", "--kill-child"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	tests := exec.Command("unshare", append(args, os.Args...)...)
	tests.Env = []string{binVariable + "=" + bin, "SO_CLIENTS=" + os.Getenv("SO_CLIENTS"), "PATH=" + os.Getenv("PATH")}
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	return tests.Run()
}

func raiseLoopback() error {
	links, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, link := range links {
		if link.Flags&net.FlagUp != 0 {
			return fmt.Errorf("not a new network namespace: %s is up", link.Name)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err == nil {
		request.SetUint16(unix.IFF_UP)
		err = unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
	}
	return errors.Join(err, unix.Close(socket))
}
