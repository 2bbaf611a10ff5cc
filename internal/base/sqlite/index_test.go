package sqlite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLookupFindsWhatAScanDoes(t *testing.T) {
	db, err := Open("testdata/indexed.db")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	want := map[string][]string{"": nil, "k15!": nil, "z": nil}
	for row, err := range db.Rows("item") {
		if want[row.Text("kind")] = append(want[row.Text("kind")], row.Text("n")); err != nil {
			t.Fatal(err)
		}
	}
	for kind, numbers := range want {
		var got []string
		for row, err := range db.Lookup("item", "by_kind", kind) {
			if got = append(got, row.Text("n")); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(got, numbers) || len(want) != 34 {
			t.Errorf("%.9s of %d kinds: got %v, want %v", kind, len(want), got, numbers)
		}
	}
}

func FuzzDamagedIndex(f *testing.F) {
	database, path := sample(f, "indexed.db"), filepath.Join(f.TempDir(), "db")
	f.Add(uint16(2*512+8), []byte{0, 0, 0, 3})
	f.Fuzz(func(t *testing.T, at uint16, damage []byte) {
		damaged := slices.Clone(database)
		copy(damaged[int(at)%len(damaged):], damage)
		if err := os.WriteFile(path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		if db, err := Open(path); err == nil {
			defer db.Close()
			for _, err := range db.Lookup("item", "by_kind", "k9") {
				if err != nil && !strings.Contains(err.Error(), "db: ") {
					t.Errorf("the error does not name the file: %v", err)
				}
			}
		}
	})
}
