package past

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// However transcripts grow, change and go between queries, the kept index answers as a new one does.
func TestTheIndexIsOnlyACache(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		home := t.TempDir()
		open := func(dir, cache string) *Past {
			variables := map[string]string{"HOME": home, "XDG_CACHE_HOME": filepath.Join(home, cache)}
			return Open(project.NewEnv("", filepath.Join(home, dir), "", time.Now(), func(name string) string { return variables[name] }))
		}
		words := rapid.SampledFrom([]string{"quince", "pears and plums", "a quince or two plums", "medlar"})
		at := time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC)
		for range rapid.IntRange(1, 6).Draw(rt, "steps") {
			id := rapid.IntRange(0, 2).Draw(rt, "session")
			path := filepath.Join(home, ".claude", "projects", "p", fmt.Sprint(id, ".jsonl"))
			action := rapid.SampledFrom([]string{"user", "user", "assistant", "rewrite", "remove"}).Draw(rt, "action")
			if action == "rewrite" || action == "remove" {
				_ = os.Remove(path)
			}
			if at = at.Add(time.Second); action != "remove" {
				row := fmt.Sprintf(`{"type":%q,"sessionId":"%d","cwd":%q,"timestamp":%q,"message":{"content":%q}}`,
					strings.Replace(action, "rewrite", "user", 1), id, filepath.Join(home, fmt.Sprint(id%2)), store.FormatTime(at), words.Draw(rt, "text"))
				if err := store.AppendLines(path, store.Private, []byte(row)); err != nil || os.Chtimes(path, at, at) != nil {
					rt.Fatal(err)
				}
			}
			dir, query := rapid.SampledFrom([]string{"0", "1"}).Draw(rt, "folder"), Query{Text: words.Draw(rt, "query"), AllProjects: rapid.Bool().Draw(rt, "all")}
			kept, err := open(dir, "kept").Search(query)
			anew, _ := open(dir, at.Format("150405")).Search(query)
			if diff := cmp.Diff(anew, kept); diff != "" || err != nil {
				rt.Fatal(diff, err)
			}
		}
	})
}

func TestAVeryLongSessionKeepsBothEnds(t *testing.T) {
	turns := make([]turn, 100)
	text := strings.Repeat("x", maxTalk/64)
	for i := range turns {
		turns[i] = turn{at: int64(i), text: text}
	}
	if got := withinLimit(turns); len(got) != 64 || got[0].at != 0 || got[63].at != 99 {
		t.Errorf("kept %d", len(got))
	}
}

func FuzzRow(f *testing.F) {
	f.Add(string((&turn{1, Person, "hi"}).row().appendTo(nil)))
	f.Fuzz(func(t *testing.T, stored string) {
		var first, second turn
		if _, err := first.row().cut(stored); err != nil {
			return
		}
		if rest, err := second.row().cut(string(first.row().appendTo(nil))); rest != "" || err != nil || first != second {
			t.Errorf("%+v comes back as %+v, %v", first, second, err)
		}
	})
}
