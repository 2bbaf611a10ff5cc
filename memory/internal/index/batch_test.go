package index

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachLineOfManyBatchesKeepsItsOwnWordsAndFiles(t *testing.T) {
	const learnings, padding = 4000, 400
	var lines []string
	for i := range learnings {
		lines = append(lines, fmt.Sprintf(`{"id":"n%d","insight":"word%[1]dx","files":["f%[1]d.go"],"confidence":0.9,"padding":%q}`, i, strings.Repeat(" ", padding)))
		if i%1500 == 7 {
			lines = append(lines, "torn", lines[0])
		}
	}
	m := Open(newFixture(t, lines...).env())
	defer m.Close()
	for i := range learnings {
		byWord, byFile := m.Search(fmt.Sprintf("word%dx", i), 1, false), m.ForFiles([]string{fmt.Sprintf("f%d.go", i)}, 2, unknown).Best
		if want := fmt.Sprint("n", i); idsOf(byWord) != want || idsOf(byFile) != want {
			t.Fatalf("for %s its word gives %q, and its file %q", want, idsOf(byWord), idsOf(byFile))
		}
	}
	o := m.overview(1)
	if damage := fmt.Sprint(o.Damage.All()); o.Active != learnings || o.Damage.Lines.Count != 3 || !strings.Contains(damage, "jsonl:1511") {
		t.Errorf("%d are active, and the damage is %s", o.Active, damage)
	}
}
