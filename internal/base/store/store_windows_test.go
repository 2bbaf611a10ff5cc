package store

import (
	"errors"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

// hold opens a file as a program does that shares it with nobody.
func hold(t *testing.T, path string) (release func()) {
	t.Helper()
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.GENERIC_READ, 0, nil, windows.OPEN_EXISTING, 0, 0)
	must(t, err)
	return func() { _ = windows.CloseHandle(handle) }
}

func TestFileThatIsHeldForAMomentIsWaitedFor(t *testing.T) {
	for name, use := range map[string]func(string) error{
		"read":     func(path string) error { _, err := ReadFile(path, MaxConfig); return err },
		"write":    func(path string) error { return WriteFile(path, Shared, []byte("new")) },
		"volatile": func(path string) error { return WriteVolatile(path, Shared, []byte("new")) },
		"append":   func(path string) error { return AppendLines(path, Shared, []byte("new")) },
		"remove":   Remove,
	} {
		path := scratchFile(t, "old")
		time.AfterFunc(50*time.Millisecond, hold(t, path))
		if err := use(path); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFileThatStaysHeldIsKeptAndNamed(t *testing.T) {
	path := scratchFile(t, "old")
	release := hold(t, path)
	err := WriteFile(path, Shared, []byte("new"))
	release()
	if !errors.Is(err, windows.ERROR_SHARING_VIOLATION) || contentOf(t, path) != "old" {
		t.Errorf("got %v, and %q", err, contentOf(t, path))
	}
}

func TestFileThatWeAreReadingCanBeMoved(t *testing.T) {
	path := scratchFile(t, "old")
	file, _, err := Open(path, MaxConfig)
	must(t, err)
	defer file.Close()
	must(t, os.Rename(path, path+".aside"))
}
