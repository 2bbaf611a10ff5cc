//go:build unix

package header

import (
	"errors"
	"image"
	"os"
	"time"

	xterm "github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"
)

// maxAnswers bounds what is read. All the answers together take about 100 bytes.
const maxAnswers = 4096

// ask sends the questions, and returns what was answered in time.
func (t Terminal) ask(questions string) answers {
	in := int(t.In.Fd())
	// A job in the background is stopped as soon as it touches the terminal's mode.
	if group, err := unix.IoctlGetInt(in, unix.TIOCGPGRP); err == nil && group != processGroup() {
		return answers{}
	}
	mode, err := xterm.MakeRaw(t.In.Fd())
	if err != nil {
		return answers{}
	}
	defer xterm.Restore(t.In.Fd(), mode) //nolint:errcheck // it fails only when the terminal is gone
	// What was typed ahead is the shell's, and the answers could only be reached by reading past it.
	if readable(in, time.Now()) {
		return answers{}
	}
	if _, err := t.Out.WriteString(questions); err != nil {
		return answers{}
	}
	return listen(in, time.Now().Add(patience))
}

// listen reads byte by byte, so that it takes nothing that follows the last answer.
func listen(in int, deadline time.Time) answers {
	var input []byte
	for len(input) < maxAnswers && readable(in, deadline) {
		var next [1]byte
		if n, _ := unix.Read(in, next[:]); n != 1 {
			break
		}
		if input = append(input, next[0]); next[0] == 'c' && parseAnswers(string(input)).complete {
			break
		}
	}
	return parseAnswers(string(input))
}

// readable waits for input until the deadline. It uses select, since on macOS poll takes no terminal.
func readable(fd int, deadline time.Time) bool {
	for {
		var set unix.FdSet
		set.Set(fd)
		wait := unix.NsecToTimeval(max(0, time.Until(deadline)).Nanoseconds())
		if n, err := unix.Select(fd+1, &set, nil, nil, &wait); !errors.Is(err, unix.EINTR) {
			return err == nil && n > 0
		}
	}
}

func processGroup() int {
	group, _ := unix.Getpgid(0) // a process always has one
	return group
}

// cellSize returns zero when the kernel was not told the window's pixels.
func cellSize(out *os.File) image.Point {
	size, err := unix.IoctlGetWinsize(int(out.Fd()), unix.TIOCGWINSZ)
	if err != nil || size.Col == 0 || size.Row == 0 {
		return image.Point{}
	}
	return plausibleCell(int(size.Xpixel/size.Col), int(size.Ypixel/size.Row))
}
