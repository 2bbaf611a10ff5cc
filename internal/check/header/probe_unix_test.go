//go:build unix

package header

import (
	"io"
	"os"
	"testing"
	"time"

	"github.com/creack/pty"
)

func TestListenStopsAtTheLastAnswer(t *testing.T) {
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	if _, err := out.WriteString("\x1b]11;rgb:cccc/cccc/cccc\a\x1b[?62;4ctyped"); err != nil {
		t.Fatal(err)
	}
	out.Close()
	heard := listen(int(in.Fd()), time.Now().Add(time.Minute))
	if rest, _ := io.ReadAll(in); heard != (answers{background: Light, sixel: true, complete: true}) || string(rest) != "typed" {
		t.Errorf("heard %+v, and left %q", heard, rest)
	}
}

func TestWhatWasTypedAheadIsLeftForTheShell(t *testing.T) {
	keyboard, tty, err := pty.Open()
	if err != nil {
		t.Skipf("no pseudo-terminal: %v", err)
	}
	defer keyboard.Close()
	defer tty.Close()
	if _, err := keyboard.WriteString("make\n"); err != nil || !readable(int(tty.Fd()), time.Now().Add(time.Minute)) {
		t.Fatalf("nothing was typed: %v", err)
	}
	look := Terminal{In: tty, Out: tty, Getenv: variables("TERM=xterm")}.Look(Wishes{})
	if look.Columns != 80 || look.Rows != 24 {
		t.Errorf("a terminal of no size counts as %d by %d", look.Columns, look.Rows)
	}
	if !readable(int(tty.Fd()), time.Now()) {
		t.Fatal("the typed line is gone")
	}
	line := make([]byte, 16)
	if n, err := tty.Read(line); string(line[:n]) != "make\n" {
		t.Errorf("the shell reads %q, %v", line[:n], err)
	}
}
