package hook

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func impatient(in io.Reader) io.Reader {
	if file, ok := in.(*os.File); ok {
		return polled{file}
	}
	return timed{in}
}

// polled asks the kernel whether input has come, so that however long this
// process waits for a core, an event that was sent is never taken for silence.
type polled struct{ file *os.File }

func (p polled) Read(chunk []byte) (int, error) {
	for deadline := time.Now().Add(silence + grace); ; {
		wait := int(max(0, time.Until(deadline)).Milliseconds())
		switch ready, err := unix.Poll([]unix.PollFd{{Fd: int32(p.file.Fd()), Events: unix.POLLIN}}, wait); {
		case errors.Is(err, unix.EINTR):
		case ready == 0:
			return 0, errSilent
		default: // also after a fault, which the read then names
			return p.file.Read(chunk)
		}
	}
}
