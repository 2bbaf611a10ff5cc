package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestDamageNeverChangesAnAnswer(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache")
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-e]{1,2}`)
		values := Values{}
		for name, value := range rapid.MapOf(name, rapid.SliceOfN(rapid.Byte(), 0, 40)).Draw(t, "values") {
			values[KeyOf(name)] = value
		}
		stamp := Stamp{}.With("one")
		content := encodeTable(stamp.sum, values)
		at := rapid.IntRange(0, len(content)-1).Draw(t, "at")
		switch rapid.SampledFrom([]string{"flip", "cut", "zero", "shift", "other"}).Draw(t, "damage") {
		case "flip":
			content[at] ^= rapid.ByteMin(1).Draw(t, "bits")
		case "cut":
			content = content[:at]
		case "zero":
			clear(content[at:])
		case "shift":
			copy(content[at:], content[min(at+slotSize, len(content)):])
		case "other":
			content = encodeTable(stamp.With("two").sum, Values{KeyOf("a"): []byte("old")})
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		c := New(path, stamp, func() (Values, bool) { return values, true })
		defer c.Close()
		for _, name := range rapid.SliceOfN(name, 1, 30).Draw(t, "asked") {
			if got := c.Get(KeyOf(name)); !bytes.Equal(got, values[KeyOf(name)]) {
				t.Fatalf("%s is %q, want %q", name, got, values[KeyOf(name)])
			}
		}
	})
}

func TestWhatIsKept(t *testing.T) {
	for _, c := range []struct {
		name       string
		stamp      Stamp
		complete   bool
		wantBuilds int
	}{
		{"a whole build", Stamp{}, true, 1},
		{"a partial build", Stamp{}, false, 2},
		{"a file that was just written", Stamp{unsettled: true}, true, 2},
	} {
		path, builds := filepath.Join(t.TempDir(), "cache"), 0
		for range 2 {
			cache := New(path, c.stamp, func() (Values, bool) { builds++; return nil, c.complete })
			cache.Get(KeyOf("a"))
			cache.Get(KeyOf("b"))
			cache.Close()
		}
		if builds != c.wantBuilds {
			t.Errorf("%s: %d builds, want %d", c.name, builds, c.wantBuilds)
		}
	}
}

func TestStampSeesARewriteOfTheSameSizeAndTime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Unix(1e9, 0), time.Unix(1e9, 0)); err != nil {
			t.Fatal(err)
		}
	}
	stamp := func() Stamp {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			t.Fatal(err)
		}
		return Stamp{}.WithFile(file, info)
	}
	write("one")
	for stamp().unsettled {
		time.Sleep(5 * time.Millisecond)
	}
	before := stamp()
	if write("two"); stamp().sum == before.sum {
		t.Error("the stamp is the same")
	}
}
