// Package wrapper runs `codex exec --json`, and mirrors its events in the status.
package wrapper

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
)

// The exit statuses that a shell gives.
const (
	notFound   = 127
	signalBase = 128
)

// drainWait is how long output is awaited from what Codex left running when it ended.
const drainWait = 2 * time.Second

// agent is the one host whose headless runs can be mirrored.
const agent = "codex"

// Command is one run of Codex.
type Command struct {
	Args     []string
	Project  string
	In       io.Reader
	Out, Err io.Writer
	// Report stores an update. Codex runs on whatever becomes of that.
	Report func(status.Update)
}

// Run returns Codex's exit status, and an error only when it could not be started.
func (c Command) Run() (int, error) {
	m := &mirror{
		report:  c.Report,
		session: status.SessionID(agent, "exec:"+strconv.Itoa(os.Getpid())),
		run:     status.Run{Project: c.Project, Process: process.Identify(os.Getpid())},
	}
	codex := exec.Command(agent, append([]string{"exec", "--json"}, c.Args...)...)
	codex.Stdin, codex.Stderr = c.In, c.Err

	signals := catchSignals()
	defer signal.Stop(signals)
	output, err := start(codex)
	if err != nil {
		return notFound, &term.Problem{What: fmt.Sprintf("cannot run codex: %v", err), Next: "install Codex, or put it on PATH", Err: err}
	}
	m.set(status.Working, "codex exec")

	ended := make(chan struct{})
	go func() {
		_ = codex.Wait() // the status is read below
		close(ended)
		_ = output.SetReadDeadline(time.Now().Add(drainWait))
	}()
	go c.forward(signals, codex.Process, ended)
	relay(c.Out, output, m, ended)
	<-ended
	code := exitStatus(codex.ProcessState)
	m.finish(code)
	return code, nil
}

// catchSignals lets the outcome be stored however the run ends. With SIGPIPE
// caught, a reader that has gone is a failed write.
func catchSignals() chan os.Signal {
	signals := make(chan os.Signal, 4)
	for _, each := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE} {
		if !signal.Ignored(each) { // as under nohup
			signal.Notify(signals, each)
		}
	}
	return signals
}

func start(codex *exec.Cmd) (output *os.File, err error) {
	output, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	codex.Stdout = input
	if err := codex.Start(); err != nil {
		return nil, errors.Join(err, output.Close())
	}
	return output, nil
}

// relay passes on each chunk as it comes, and only then looks at it.
func relay(out io.Writer, output *os.File, m *mirror, ended <-chan struct{}) {
	defer output.Close()
	for chunk := make([]byte, 64<<10); ; {
		select {
		case <-ended: // the time that our own reader took does not count
			_ = output.SetReadDeadline(time.Now().Add(drainWait))
		default:
		}
		n, readErr := output.Read(chunk)
		_, writeErr := out.Write(chunk[:n])
		m.read(chunk[:n])
		if readErr != nil || writeErr != nil {
			return
		}
	}
}

func (c Command) forward(signals <-chan os.Signal, codex *os.Process, ended <-chan struct{}) {
	for {
		select {
		case <-ended:
			return
		case received := <-signals:
			// A terminal has sent its Ctrl-C to Codex already, and a second one would cut its clean-up short.
			if received != syscall.SIGPIPE && (received != os.Interrupt || !term.IsTerminal(c.Err)) {
				_ = codex.Signal(received)
			}
		}
	}
}

func exitStatus(state *os.ProcessState) int {
	if wait, ok := state.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return signalBase + int(wait.Signal())
	}
	return state.ExitCode()
}
