package sqlite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sample(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// dump prints columns of a database as the sqlite3 program does.
func dump(t *testing.T, database, log []byte, table string, columns ...string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "db")
	if err := errors.Join(os.WriteFile(path, database, 0o400), os.WriteFile(path+"-wal", log, 0o400)); err != nil {
		t.Fatal(err)
	}
	db, err := Open(path)
	if err != nil {
		return "", err
	}
	defer db.Close()
	var text strings.Builder
	for row, err := range db.Rows(table) {
		if err != nil {
			return text.String(), err
		}
		var values []string
		for _, column := range columns {
			values = append(values, row.Text(column))
		}
		fmt.Fprintln(&text, strings.Join(values, "|"))
	}
	return text.String(), nil
}

func TestRowsAreThoseThatSQLiteGives(t *testing.T) {
	database, log := sample(t, "shop.db"), sample(t, "shop.db-wal")
	got, err := dump(t, database, log, "notes", "id", "body", "amount", "late")
	if diff := cmp.Diff(string(sample(t, "notes.txt")), got); diff != "" || err != nil {
		t.Error(err, diff)
	}
	if got, err := dump(t, database, log, "keyed", "n", "name"); got != "-5|negative\n9223372036854775807|wide\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestATornCommitIsLeftOut(t *testing.T) {
	log := sample(t, "shop.db-wal")
	log[len(log)-1]++
	got, err := dump(t, sample(t, "shop.db"), log, "notes", "id")
	if err != nil || !strings.HasPrefix(got, "1\n3\n") || !strings.HasSuffix(got, "\n62\n") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	database := sample(t, "shop.db")
	for want, content := range map[error][]byte{ErrNotDatabase: []byte("{}"), ErrDamaged: database[:len(database)/2]} {
		if _, err := dump(t, content, nil, "notes"); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if _, err := dump(t, database, nil, "other"); !errors.Is(err, ErrNoTable) {
		t.Errorf("got %v", err)
	}
}

// FuzzDamage writes over a part of the database, which must never panic or loop.
func FuzzDamage(f *testing.F) {
	database := sample(f, "shop.db")
	f.Add(uint16(512+8), []byte{0, 0, 0, 2})
	f.Add(uint16(16), []byte{0, 1})
	f.Add(uint16(103), []byte{0xff, 0xff})
	f.Fuzz(func(t *testing.T, at uint16, damage []byte) {
		damaged := append([]byte(nil), database...)
		copy(damaged[int(at)%len(damaged):], damage)
		if _, err := dump(t, damaged, nil, "notes", "id", "body", "amount"); err != nil && !strings.Contains(err.Error(), "db: ") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
