package imports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const claudeMemDatabase = "claude-mem.db"

func claudeMemPlaces(env *project.Env) []string {
	return []string{inHome(env, "CLAUDE_MEM_DATA_DIR", ".claude-mem", claudeMemDatabase)}
}

func readClaudeMem(r *reader, path string) {
	types := map[string]string{"bugfix": "gotcha", "decision": "architecture-pattern"}
	r.tables(descend(path, claudeMemDatabase), func(t tables) {
		t.observations([]string{"narrative", "text", "subtitle", "facts"}, func(row record) {
			if !r.ours(row("project")) {
				return
			}
			if slices.Contains([]string{"feature", "refactor", "change"}, row.word("type")) {
				r.skip("a log of activity")
				return
			}
			facts := strings.Join(row.list("facts"), "; ")
			r.add(Entry{
				Type: types[row.word("type")], Subject: row("title"), Origin: row("id"),
				Insight: cmp.Or(row("narrative"), row("text"), row("subtitle"), facts), Evidence: facts,
				Files:   append(row.list("files_modified"), row.list("files_read")...),
				Created: r.date(0, row, "created_at", "created_at_epoch"),
			})
		})
	})
}
