package edit

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/index"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// checkout is a project, and what its learnings should be.
type checkout struct {
	t    *rapid.T
	root string
	want map[string]fact
}

type fact struct {
	confidence float64
	revised    int
	forgotten  bool
}

func newCheckout(t *rapid.T, content []byte) *checkout {
	dir, err := os.MkdirTemp("", "learn")
	c := &checkout{t: t, want: map[string]fact{}}
	c.must(err)
	t.Cleanup(func() { c.must(os.RemoveAll(dir)) })
	c.root, err = filepath.EvalSymlinks(dir)
	c.must(err)
	c.must(store.WriteVolatile(c.path(), store.Shared, content))
	for _, id := range []string{"a", "b", "c"} {
		c.want[id] = fact{confidence: 0.5}
	}
	return c
}

func (c *checkout) must(err error) {
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *checkout) path() string { return filepath.Join(c.root, record.LearningsFile) }

func (c *checkout) raw() []byte {
	content, err := os.ReadFile(c.path())
	c.must(err)
	return content
}

func (c *checkout) writer(minute int) Writer {
	now := time.Date(2026, 3, 1, 9, minute, 0, 0, time.UTC)
	return NewWriter(project.NewEnv("", c.root, "", now, func(string) string { return "" }))
}

func (c *checkout) step(minute int) {
	id := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(c.t, "id")
	w, next := c.writer(minute), fact{confidence: c.want[id].confidence, revised: minute}
	var err error
	switch action := rapid.IntRange(0, 3).Draw(c.t, "action"); {
	case action == 0 || c.want[id].forgotten:
		var added []Outcome
		added, err = w.Add([]Draft{{Subject: fmt.Sprint("new ", minute), Insight: "窯"}}, Options{})
		id, next.confidence = added[0].ID, 0.5
	case action == 1:
		_, err = w.Revise(id, Change{Action: Confirm})
		next.confidence = min(1, next.confidence+0.15)
	case action == 2:
		_, err = w.Revise(id, Change{Action: Contradict})
		next.confidence = max(0, next.confidence-0.2)
	default:
		_, err = w.Revise(id, Change{Action: Forget})
		next = fact{revised: math.MaxInt, forgotten: true}
	}
	c.must(err)
	c.want[id] = next
}

func (c *checkout) verify() {
	view := index.Editor{Memory: index.Open(c.writer(0).env)}
	defer view.Close()
	var learnings []record.Learning
	for k := range view.Each(0) {
		if l, _ := k.With(k.Texts[0]); !k.Archived {
			learnings = append(learnings, l)
		}
	}
	for _, l := range learnings {
		if want, ok := c.want[l.ID]; !ok || math.Abs(l.Confidence-want.confidence) > 1e-9 || l.Forgotten() != want.forgotten {
			c.t.Fatalf("%+v, want %+v", l, want)
		}
	}
	if len(learnings) != len(c.want) {
		c.t.Fatalf("%d learnings, want %d", len(learnings), len(c.want))
	}
}

func baseLines() []string {
	return []string{
		`{"id":"a","subject":"a","confidence":0.5,"extra":[1e400,"\u00e9"]}`, `{"id":"b","name":"b","confidence":"0.5"}`, `{ "id": "c", "subject": "c", "confidence": 0.5 }`,
	}
}

func TestRewriteKeepsAllThatItDoesNotChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		foreign := []string{"<<<<<<< HEAD", `{"id":"torn`, "null", "  é ", `{"a":` + strings.Repeat("[", 20_000)}
		lines := rapid.Permutation(append(baseLines(), foreign...)).Draw(t, "lines")
		end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
		encoding := store.DetectEncoding([]byte(rapid.SampledFrom([]string{"", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}).Draw(t, "mark")))
		c := newCheckout(t, encoding.Encode([]byte(end+strings.Join(lines, end)+rapid.SampledFrom([]string{"", end}).Draw(t, "last end"))))
		for minute := range rapid.IntRange(1, 3).Draw(t, "steps") {
			c.step(minute + 1)
		}
		c.verify()
		text, found := store.Decode(c.raw())
		after := strings.Split(string(text), end)
		for _, line := range foreign {
			if !slices.Contains(after, line) {
				t.Fatalf("%.20q is lost", line)
			}
		}
		if found != encoding || strings.Count(string(text), "\n") != len(after)-1 {
			t.Fatal("the encoding or the line ends changed")
		}
		if !c.want["a"].forgotten && !strings.Contains(string(text), `"extra":[1e400,"\u00e9"]`) {
			t.Fatal("an unknown field is lost")
		}
	})
}

// A union merge keeps both sides' lines, in an order that is git's to choose.
func TestMergeInAnyOrderGivesTheLatestOfEach(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := []byte(strings.Join(baseLines(), "\n") + "\n")
		sides := []*checkout{newCheckout(t, base), newCheckout(t, base)}
		for minute := range rapid.IntRange(1, 4).Draw(t, "steps") {
			sides[rapid.IntRange(0, 1).Draw(t, "side")].step(minute + 1)
		}
		lines := slices.Collect(strings.Lines(string(sides[0].raw()) + string(sides[1].raw())))
		merged := newCheckout(t, []byte(strings.Join(rapid.Permutation(lines).Draw(t, "order"), "")))
		merged.want = maps.Clone(sides[0].want)
		for id, theirs := range sides[1].want {
			if theirs.revised > merged.want[id].revised {
				merged.want[id] = theirs
			}
		}
		merged.verify()

		_, err := merged.writer(10).Sweep(false)
		merged.must(err)
		maps.DeleteFunc(merged.want, func(_ string, f fact) bool { return f.confidence == 0 && !f.forgotten })
		merged.verify()
		if left := strings.Count(string(merged.raw()), "\n"); left != len(merged.want) {
			t.Fatalf("a sweep leaves %d lines for %d learnings", left, len(merged.want))
		}
	})
}
