package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestDerivedIsGoodWhileItsFilesStand(t *testing.T) {
	for name, change := range map[string]func(dir string) error{
		"nothing":        nil,
		"an edit":        func(dir string) error { return os.WriteFile(filepath.Join(dir, "source"), []byte("longer"), 0o600) },
		"a deletion":     func(dir string) error { return os.Remove(filepath.Join(dir, "source")) },
		"a new file":     func(dir string) error { return os.WriteFile(filepath.Join(dir, "absent"), nil, 0o600) },
		"an empty cache": func(dir string) error { return os.WriteFile(filepath.Join(dir, "cache"), nil, 0o600) },
		"a damaged value": func(dir string) error {
			content, _ := os.ReadFile(filepath.Join(dir, "cache"))
			return os.WriteFile(filepath.Join(dir, "cache"), bytes.Replace(content, []byte("answer"), []byte("others"), 1), 0o600)
		},
	} {
		dir := t.TempDir()
		derived, paths := Derived(filepath.Join(dir, "cache")), []string{filepath.Join(dir, "source"), filepath.Join(dir, "absent")}
		paths = append(slices.Repeat(paths[1:], 500), paths[0]) // more than one thread takes
		before := time.Now()
		if err := os.WriteFile(filepath.Join(dir, "source"), []byte("text"), 0o600); err != nil {
			t.Fatal(err)
		}
		derived.Save("answer", paths, before)
		if _, ok := derived.Load(); ok {
			t.Fatal("a value was kept although its file changed during the work")
		}
		derived.Save("answer", paths, time.Now().Add(time.Minute))
		if change != nil {
			if err := change(dir); err != nil {
				t.Fatal(err)
			}
		}
		if value, ok := derived.Load(); ok != (change == nil) || ok && value != "answer" {
			t.Errorf("after %s: got %q, %v", name, value, ok)
		}
	}
}
