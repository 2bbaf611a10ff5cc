package imports

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// databases are the tools that keep all projects in one SQLite file. Each can also export that as JSON.
func databases() []Source {
	return []Source{
		{Name: "claude-mem", Title: "claude-mem", Personal: true, places: claudeMemPlaces, read: readClaudeMem},
		{Name: "engram", Title: "engram", Personal: true, places: engramPlaces, read: readEngram},
	}
}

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
				r.skip("about activity")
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

const (
	engramDatabase = "engram.db"
	engramExport   = "engram-export.json"
)

func engramPlaces(env *project.Env) []string {
	return firstOf(append([]string{inHome(env, "ENGRAM_DATA_DIR", ".engram", engramDatabase)}, inProject(engramExport)(env)...)...)
}

func readEngram(r *reader, path string) {
	types := map[string]string{"bugfix": "gotcha", "decision": "architecture-pattern", "architecture": "architecture-pattern", "pattern": "pattern"}
	r.tables(descend(path, engramDatabase, engramExport), func(t tables) {
		projects := engramSessions(t)
		t.observations([]string{"content"}, func(row record) {
			name := row("project")
			if row.word("scope") != "personal" {
				name = cmp.Or(name, projects[row("session_id")])
			}
			switch {
			case !r.ours(name):
			case row("deleted_at") != "":
				r.skip("deleted")
			case row.word("type") == "session_summary":
				r.skip("about activity")
			default:
				_, where, _ := strings.Cut(row("content"), "**Where**")
				where, _, _ = strings.Cut(where, "\n**")
				r.add(Entry{
					Type: types[row.word("type")], Subject: cmp.Or(row("topic_key"), row("title")), Origin: cmp.Or(row("sync_id"), row("id")),
					Insight: row("content"), Evidence: row("title"), Files: pathsIn(where),
					Created: r.date(0, row, "created_at", "updated_at"),
				})
			}
		})
	})
}

// engramSessions returns each session's project. Engram may name one
// after its remote, so any name that a session in this checkout had is ours too.
func engramSessions(t tables) map[string]string {
	projects := map[string]string{}
	_ = t.each("sessions", func(row record) { // without them, observations go by their own project
		name, folder := cmp.Or(row("project"), row("directory")), row("directory")
		projects[row("id")] = name
		if _, inside := t.inProject(folder); inside && filepath.IsAbs(folder) && !t.named && !slices.Contains(t.names, name) {
			t.names = append(t.names, name)
		}
	})
	return projects
}
