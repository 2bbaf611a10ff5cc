// Package terminal runs a program for a test on a pseudo-terminal, and shows what a person would see.
package terminal

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Keys, as a terminal sends them.
const (
	Enter  = "\r"
	Escape = "\x1b"
	Up     = "\x1b[A"
	Down   = "\x1b[B"
	CtrlC  = "\x03"
	CtrlD  = "\x04"
)

// patience only ends a test that would hang, so it is far above any real wait.
const patience = 90 * time.Second

// Options describe the terminal. The zero value is 100 by 50, and answers queries.
type Options struct {
	Columns, Rows int
	// Silent makes it answer no query.
	Silent bool
}

// Terminal is one running program and its screen.
type Terminal struct {
	t     testing.TB
	cmd   *exec.Cmd
	pty   *os.File
	ended chan struct{}

	mutex    sync.Mutex
	emulator *vt.Emulator
	raw      bytes.Buffer
}

// Start runs cmd until it ends or the test does.
func Start(t testing.TB, cmd *exec.Cmd, options Options) *Terminal {
	t.Helper()
	columns, rows := cmp.Or(options.Columns, 100), cmp.Or(options.Rows, 50)
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
	if err != nil {
		t.Fatal(err)
	}
	term := &Terminal{t: t, cmd: cmd, pty: file, ended: make(chan struct{}), emulator: vt.NewEmulator(columns, rows)}
	var answers io.Writer = file
	if options.Silent {
		answers = io.Discard
	}
	go term.answer(answers)
	go term.show()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = file.Close()
	})
	return term
}

// answer reads on after a failed write, or the emulator would block on its next answer.
func (term *Terminal) answer(to io.Writer) {
	_, _ = io.Copy(to, term.emulator)
	_, _ = io.Copy(io.Discard, term.emulator)
}

func (term *Terminal) show() {
	defer close(term.ended)
	chunk := make([]byte, 32<<10)
	for {
		n, err := term.pty.Read(chunk)
		term.mutex.Lock()
		term.raw.Write(chunk[:n])
		_, _ = term.emulator.Write(chunk[:n])
		term.mutex.Unlock()
		if err != nil {
			_ = term.cmd.Wait() // Wait reports the status
			return
		}
	}
}

// Screen returns the visible rows, without colours or trailing blanks.
func (term *Terminal) Screen() string {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	rows := strings.Split(term.emulator.String(), "\n")
	for i, row := range rows {
		rows[i] = strings.TrimRight(row, " ")
	}
	return strings.TrimRight(strings.Join(rows, "\n"), "\n")
}

// Raw returns every byte that the program has written.
func (term *Terminal) Raw() string {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	return term.raw.String()
}

// Press sends keys or text.
func (term *Terminal) Press(keys string) {
	term.t.Helper()
	if _, err := term.pty.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// Await returns the screen once it shows text.
func (term *Terminal) Await(text string) string {
	term.t.Helper()
	term.Until("the screen shows "+text, func() bool { return strings.Contains(term.Screen(), text) })
	return term.Screen()
}

// Until waits for a condition, and fails with the screen if it never holds.
func (term *Terminal) Until(what string, holds func() bool) {
	term.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			term.t.Fatalf("gave up waiting until %s:\n%s", what, term.Screen())
		}
	}
}

// Wait returns the exit status once the program has ended.
func (term *Terminal) Wait() int {
	term.t.Helper()
	select {
	case <-term.ended:
	case <-time.After(patience):
		term.t.Fatalf("the program did not end:\n%s", term.Screen())
	}
	return term.cmd.ProcessState.ExitCode()
}
