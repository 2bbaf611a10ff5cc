package project

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestWithDrive(t *testing.T) {
	for given, want := range map[string]string{
		"/c/Users/a b/x.go": `C:\Users\a b\x.go`, "/cygdrive/d/x": `D:\x`, "/c:/Users": `C:\Users`, "/C": `C:\`,
		"/tmp/x": "/tmp/x", "c/x": "c/x", "//c/share": "//c/share", "/1/x": "/1/x", `C:\x`: `C:\x`, "/cygdrive": "/cygdrive", "": "",
	} {
		if got := withDrive(given); got != want {
			t.Errorf("%q: got %q, want %q", given, got, want)
		}
	}
}

func TestEverySpellingOfAPathIsOneFile(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.MkdirAll(filepath.Join(root, "Src", "Pay"), 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	spellings := map[string]string{"Src/Pay": "Src/Pay", "src/PAY": "src/PAY"}
	if _, err := os.Stat(filepath.Join(root, "SRC")); err == nil && ignoresCase {
		spellings["src/PAY"], spellings["src/New.go"] = "Src/Pay", "Src/New.go"
		spellings[strings.ToUpper(filepath.Join(root, "src"))] = "Src"
	}
	if runtime.GOOS == "windows" {
		spellings["/"+strings.ToLower(root[:1]+filepath.ToSlash(root[2:]))+"/src/pay"] = "Src/Pay"
	}
	if got, inside := At(root).Rel(root, "/Src/Pay"); inside {
		t.Errorf("a path from the top of the drive is taken for the project's %s", got)
	}
	for given, want := range spellings {
		if got, inside := At(root).Rel(root, given); got != want || !inside {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}
