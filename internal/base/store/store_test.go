package store

import (
	"bytes"
	"context"
	stdjson "encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/goccy/go-json"
	"pgregory.net/rapid"
)

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func scratchFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(content), 0o640))
	return path
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func encodings() map[string]Encoding {
	return map[string]Encoding{
		"utf-8": {}, "utf-8 with mark": DetectEncoding([]byte("\xef\xbb\xbf")),
		"utf-16le": DetectEncoding([]byte("\xff\xfe")), "utf-16be": DetectEncoding([]byte("\xfe\xff")),
		"utf-16le unmarked": DetectEncoding([]byte("a\x00b\x00")),
	}
}

func TestEncodingsRoundTrip(t *testing.T) {
	for name, encoding := range encodings() {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			text := "{}" + rapid.String().Draw(t, "text")
			raw := encoding.Encode([]byte(text))
			decoded, found := Decode(raw)
			if string(decoded) != text || !bytes.Equal(found.Encode(decoded), raw) {
				t.Fatalf("got %q back", decoded)
			}
		}))
	}
}

func TestAppendLinesKeepsEncodingAndClosesTornLine(t *testing.T) {
	for name, encoding := range encodings() {
		for before, want := range map[string]string{
			"ab\n": "ab\né\n", "ab": "ab\né\n", "ab\r\n": "ab\r\né\r\n", "ab\r\ntorn": "ab\r\ntorn\r\né\r\n",
		} {
			path := scratchFile(t, string(encoding.Encode([]byte(before))))
			must(t, AppendLines(path, Shared, []byte("é")))
			if got := contentOf(t, path); got != string(encoding.Encode([]byte(want))) {
				t.Errorf("%s, %q: got %q", name, before, got)
			}
		}
	}
}

func TestScanLinesGoesOnAfterALongLine(t *testing.T) {
	long := strings.Repeat("x", 100<<10)
	var got []Line
	must(t, ScanLines(strings.NewReader("a\r\n"+long+"\n"+strings.Repeat("y", MaxLine+1)+"\nb"), func(line Line) bool {
		line.Text = bytes.Clone(line.Text)
		got = append(got, line)
		return true
	}))
	want := []Line{
		{1, 0, []byte("a"), false}, {2, 3, []byte(long), false},
		{3, int64(4 + len(long)), nil, true}, {4, int64(6 + len(long) + MaxLine), []byte("b"), false},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %d lines, the last %+v", len(got), got[len(got)-1])
	}
}

func FuzzScanLines(f *testing.F) {
	f.Add([]byte("\xef\xbb\xbfa\r\n\nb"))
	f.Add([]byte("\xff\xfea\x00\n\x00b"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		must(t, ScanLines(bytes.NewReader(raw), func(line Line) bool {
			if !DetectEncoding(raw).Wide() && !bytes.HasPrefix(raw[line.Offset:], line.Text) {
				t.Errorf("line %d is not at offset %d", line.Number, line.Offset)
			}
			return true
		}))
	})
}

func TestReadFileRefusesWhatIsTooLargeOrNoFile(t *testing.T) {
	if _, err := ReadFile(scratchFile(t, "12345"), 4); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a large file: %v", err)
	}
	if _, err := ReadFile(t.TempDir(), 1<<20); !errors.Is(err, ErrNotRegular) {
		t.Errorf("a folder: %v", err)
	}
	if _, err := ReadFile(filepath.Join(scratchFile(t, ""), "below"), 1); !Missing(err) {
		t.Errorf("a path through a file: %v", err)
	}
}

func TestFailedReplaceLeavesTheOldFileAlone(t *testing.T) {
	path := scratchFile(t, "old")
	err := Replace(path, Shared, func(w io.Writer) error {
		_, _ = w.Write([]byte("half"))
		return errors.New("no space left")
	})
	entries, _ := os.ReadDir(filepath.Dir(path))
	if err == nil || contentOf(t, path) != "old" || len(entries) != 1 {
		t.Errorf("error %v, content %q, %d files", err, contentOf(t, path), len(entries))
	}
}

func TestBackupNeverOverwrites(t *testing.T) {
	path, now := scratchFile(t, "one"), time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	first, err := Backup(path, now)
	must(t, err)
	must(t, WriteFile(path, Shared, []byte("two")))
	second, err := Backup(path, now)
	must(t, err)
	if first != path+".bak-20260102-030405" || contentOf(t, first) != "one" || contentOf(t, second) != "two" {
		t.Errorf("copies are %s and %s", first, second)
	}
}

func TestLockExcludes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "lock")
	unlock, err := Lock(path, Private, 0)
	must(t, err)
	if _, err := Lock(path, Private, time.Millisecond); !errors.Is(err, ErrBusy) {
		t.Errorf("a held lock: %v", err)
	}
	unlock()
	unlock, err = Lock(path, Private, 0)
	must(t, err)
	unlock()
}

func TestReadJSONNamesTheLine(t *testing.T) {
	var value struct{ A int }
	for content, want := range map[string]string{"{\n\"A\": 1,\n}": ":3: not valid JSON", "{\n\"A\": \"x\"\n}": ":2: a JSON string"} {
		if err := ReadJSON(scratchFile(t, content), MaxConfig, &value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestObjectKeepsOrderAndSpelling(t *testing.T) {
	var object Object
	must(t, json.Unmarshal([]byte(`{"z": 1.50, "gone": 0, "a": {"<": 12345678901234567890}}`), &object))
	must(t, object.Set("new", "&"))
	object.Delete("gone")
	got, err := Marshal(object)
	if want := `{"z":1.50,"a":{"<":12345678901234567890},"new":"&"}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

// FuzzJSONAgreesWithTheStandardLibrary guards against a decoder that takes a torn line for a record.
func FuzzJSONAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{`{"id":"a","n":0.5}`, `{"id":"a"}{"id":"b"}`, `{"x":[1,,2]}`, `{"x":"\q"}`, `{"n":01}`, `{"id":"a`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var ours, theirs struct {
			ID string
			N  float64
		}
		ourErr, theirErr := json.Unmarshal(line, &ours), stdjson.Unmarshal(line, &theirs)
		if (ourErr == nil) != (theirErr == nil) || ourErr == nil && ours != theirs {
			t.Errorf("got %+v, %v; want %+v, %v", ours, ourErr, theirs, theirErr)
		}
	})
}

func TestParseTime(t *testing.T) {
	for text, want := range map[string]string{
		"2026-03-04T05:06:07.123456Z": "2026-03-04T05:06:07.123Z",
		"2026-03-04":                  "2026-03-04T00:00:00.000Z",
		"2026-03-04T05:06:07":         "2026-03-04T05:06:07.000Z",
		"2026-03-04T05:06:07+0200":    "2026-03-04T03:06:07.000Z",
		"2026/3/4 05:06 UTC":          "2026-03-04T05:06:00.000Z",
		"2026-03-04 05:06:07 +02:00":  "2026-03-04T03:06:07.000Z",
		"03/04/2026":                  "",
		"soon":                        "",
	} {
		got, ok := ParseTime(text)
		if ok != (want != "") || ok && FormatTime(got) != want {
			t.Errorf("%q: got %v, %v", text, got, ok)
		}
	}
}

func FuzzSplitFrontMatter(f *testing.F) {
	f.Add("---\r\na: 1\r\n---\r\nbody")
	f.Add("---\nnever closed")
	f.Fuzz(func(t *testing.T, text string) {
		lines := SplitLines(text)
		front, body := SplitFrontMatter(lines)
		if len(body) != len(lines) && len(front)+len(body)+2 != len(lines) {
			t.Errorf("%d lines became %d and %d", len(lines), len(front), len(body))
		}
	})
}

func TestFileIsReplacedWhileOthersReadIt(t *testing.T) {
	path := scratchFile(t, "whole")
	var readers sync.WaitGroup
	defer readers.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	for range 2 {
		readers.Go(func() {
			for ctx.Err() == nil {
				if text, err := ReadText(path, MaxConfig); text != "whole" {
					t.Errorf("read %q, %v", text, err)
					return
				}
				time.Sleep(100 * time.Microsecond)
			}
		})
	}
	for range 100 {
		must(t, WriteVolatile(path, Shared, []byte("whole")))
	}
}
