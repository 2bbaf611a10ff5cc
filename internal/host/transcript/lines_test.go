package transcript

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

func write(t *testing.T, source Source, content string) {
	t.Helper()
	if err := os.WriteFile(source.Path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func texts(source Source, from Cursor) (found []string, to Cursor, err error) {
	to, err = ReadLines(source, from, func(e Entry) bool {
		found = append(found, e.Text)
		return true
	}, func(line store.Value) []Entry { return []Entry{{Kind: Prompt, Text: line.Get("text").Text()}} })
	return found, to, err
}

func TestALineOf50MBIsReadInBoundedMemory(t *testing.T) {
	source := Source{Path: filepath.Join(t.TempDir(), "s.jsonl")}
	write(t, source, `{"image":"`+strings.Repeat("0123456789", 5<<20)+`","text":"kept"}`+"\n"+`{"text":"after"}`+"\n")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got, _, err := texts(source, Cursor{})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err != nil || !slices.Equal(got, []string{"kept", "after"}) || used > 16*MaxText {
		t.Errorf("got %q, %v, with %d bytes", got, err, used)
	}
}

func TestALongStringIsCutBetweenItsEscapes(t *testing.T) {
	source := Source{Path: filepath.Join(t.TempDir(), "s.jsonl")}
	for _, escape := range []string{`\"`, `\\`, `\u00e9`} {
		for before := MaxText - 2; before <= MaxText+1; before++ {
			write(t, source, `{"text":"`+strings.Repeat("a", before)+strings.Repeat(escape, 5)+`"}`)
			if got, _, _ := texts(source, Cursor{}); len(got) != 1 || len([]rune(got[0])) != MaxText {
				t.Errorf("%s after %d is not read up to the limit", escape, before)
			}
		}
	}
}

func TestALineOverTheLimitIsSkipped(t *testing.T) {
	source := Source{Path: filepath.Join(t.TempDir(), "s.jsonl")}
	write(t, source, `{"text":"lost","list":[`+strings.Repeat("1,", MaxLine/2)+`1]}`+"\n"+`{"text":"after"}`+"\n")
	if got, _, err := texts(source, Cursor{}); err != nil || !slices.Equal(got, []string{"", "after"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestACursorNoticesARewrite(t *testing.T) {
	source := Source{Path: filepath.Join(t.TempDir(), "s.jsonl")}
	write(t, source, `{"text":"one"}`+"\n")
	_, cursor, _ := texts(source, Cursor{})
	for _, content := range []string{"", `{"text":"two"}` + "\n" + `{"text":"more"}` + "\n"} {
		write(t, source, content)
		if _, _, err := texts(source, cursor); !errors.Is(err, ErrRewritten) {
			t.Errorf("%q gives %v", content, err)
		}
	}
}
