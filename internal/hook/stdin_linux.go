package hook

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// polled asks the kernel whether input has come, so that however long this
// process waits for a core, an event that was sent is never taken for silence.
func polled(in io.Reader) (source, bool) {
	file, ok := in.(*os.File)
	if !ok {
		return nil, false
	}
	chunk := make([]byte, 4<<10)
	return func() ([]byte, error) {
		if !readable(file, time.Now().Add(silence+grace)) {
			return nil, errSilent
		}
		n, err := file.Read(chunk)
		read := chunk[:n]
		if n == len(chunk) && n < 64<<10 {
			chunk = make([]byte, 4*n)
		}
		return read, err
	}, true
}

// readable is also true after a fault, which the read then names.
func readable(file *os.File, deadline time.Time) bool {
	for {
		wait := int(max(0, time.Until(deadline)).Milliseconds())
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLIN}}, wait)
		if !errors.Is(err, unix.EINTR) {
			return ready != 0
		}
	}
}
