//go:build measure

package memory_test

import (
	"bufio"
	"bytes"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

var data = flag.String("data", "", "a folder with learnings.jsonl, tasks.jsonl and unrelated.txt")

// A task is a prompt, and the ids of the learnings that were written for it.
type task struct {
	Prompt   string   `json:"prompt"`
	Relevant []string `json:"relevant"`
}

func (k task) answeredBy(entries []memory.Entry) bool {
	return slices.ContainsFunc(entries, func(e memory.Entry) bool { return slices.Contains(k.Relevant, e.ID) })
}

// share counts how often something held.
type share struct{ held, of int }

func (s *share) count(held bool) {
	if s.of++; held {
		s.held++
	}
}

func (s share) percent() float64 { return 100 * float64(s.held) / float64(s.of) }

func linesOf(t *testing.T, name string) (lines []string) {
	content, err := os.ReadFile(filepath.Join(*data, name))
	if err != nil {
		t.Fatalf("%v; name the data's folder with -data", err)
	}
	for scanner := bufio.NewScanner(bytes.NewReader(content)); scanner.Scan(); {
		lines = append(lines, scanner.Text())
	}
	return lines
}

func tasksOf(t *testing.T) (tasks []task) {
	for _, line := range linesOf(t, "tasks.jsonl") {
		var k task
		if err := json.Unmarshal([]byte(line), &k); err != nil {
			t.Fatal(err)
		}
		tasks = append(tasks, k)
	}
	return tasks
}

func storeAt(root string, now time.Time) *memory.Store {
	return memory.In(project.NewEnv("", root, "", now, func(string) string { return "" }))
}

func storeOf(t *testing.T, learnings []string) *memory.Store {
	root := t.TempDir()
	for name, text := range map[string]string{".git/HEAD": "ref: refs/heads/main\n", ".orchestrator/metrics/learnings.jsonl": strings.Join(learnings, "\n")} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return storeAt(root, time.Now())
}

// recalled is what a prompt brings when the model has no learning yet.
func recalled(view *memory.View, prompt string) []memory.Entry {
	return view.ForPrompt(prompt, memory.PerPrompt, func(memory.Key) bool { return false })
}

func TestMeasureRecall(t *testing.T) {
	view := storeOf(t, linesOf(t, "learnings.jsonl")).Read()
	defer view.Close()
	var first, hits, noise share
	for _, k := range tasksOf(t) {
		first.count(k.answeredBy(view.Search(k.Prompt, 1, false)))
		hits.count(k.answeredBy(recalled(view, k.Prompt)))
	}
	for _, prompt := range linesOf(t, "unrelated.txt") {
		noise.count(len(recalled(view, prompt)) > 0)
	}
	t.Logf("of %d tasks, search puts a learning of theirs first for %.0f%%, and the prompt recalls one for %.0f%%; of %d unrelated prompts %.0f%% recall any",
		hits.of, first.percent(), hits.percent(), noise.of, noise.percent())
	if hits.percent() < 75 || noise.percent() > 15 {
		t.Error("the aims are at least 75% and at most 15%")
	}
}

// Each task gets a store of its own learning and nine others.
func TestMeasureRecallInSmallStores(t *testing.T) {
	learnings, unrelated, random := linesOf(t, "learnings.jsonl"), linesOf(t, "unrelated.txt"), rand.New(rand.NewPCG(1, 1))
	var hits, noise share
	for _, k := range tasksOf(t) {
		own := slices.IndexFunc(learnings, func(line string) bool { return strings.Contains(line, `"`+k.Relevant[0]+`"`) })
		few := []string{learnings[own]}
		for _, i := range random.Perm(len(learnings))[:9] {
			few = append(few, learnings[i])
		}
		view := storeOf(t, few).Read()
		hits.count(k.answeredBy(recalled(view, k.Prompt)))
		noise.count(len(recalled(view, unrelated[random.IntN(len(unrelated))])) > 0)
		view.Close()
	}
	t.Logf("the prompt recalls a learning of theirs for %.0f%% of tasks; %.0f%% of unrelated prompts recall any", hits.percent(), noise.percent())
	if hits.percent() < 75 || noise.percent() > 15 {
		t.Error("the aims are at least 75% and at most 15%")
	}
}
