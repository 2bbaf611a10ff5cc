package imports

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// graphVariable names the file in which the reference memory server of MCP keeps its graph.
const graphVariable = "MEMORY_FILE_PATH"

func graphPlaces(env *project.Env) []string {
	return []string{pathIn(env, graphVariable)}
}

// graphsOf returns the files that the entries of an object of servers name.
func graphsOf(servers store.Value) (paths []string) {
	for _, server := range servers.Members() {
		paths = append(paths, server.Get("env").Get(graphVariable).Texts()...)
		paths = append(paths, server.Get("environment").Get(graphVariable).Texts()...)
	}
	return paths
}

// configuredGraphs looks in the person's settings of each host, in the project's
// .mcp.json, which can only name a file of the project, and beside the copies of the server that npx has.
func configuredGraphs(env *project.Env) (paths []string) {
	for _, h := range all.Hosts {
		paths = append(paths, slices.DeleteFunc(graphsOf(h.Servers(env, graphVariable)), func(path string) bool { return !filepath.IsAbs(path) })...)
	}
	found, _ := env.Project()
	text, _ := found.ReadText(".mcp.json", store.MaxConfig) // the host tells of one that cannot be read
	shared, _ := store.ParseValue([]byte(text))
	for _, path := range graphsOf(shared.Get("mcpServers")) {
		if rel, inside := found.Rel(found.Root, path); inside {
			paths = append(paths, filepath.Join(found.Root, rel))
		}
	}
	if npx := project.Under(env.Dirs.Home, ".npm", "_npx"); npx != "" {
		copies, _ := fs.Glob(os.DirFS(npx), "*/node_modules/@modelcontextprotocol/server-memory/dist/memory.json*")
		for _, name := range copies {
			paths = append(paths, filepath.Join(npx, name))
		}
	}
	return paths
}

func readGraph(r *reader, path string) {
	var entities []record
	relations := map[string][]string{}
	relate := func(row record) {
		said := joined(" ", row("from"), strings.ReplaceAll(row("relationtype"), "_", " "), row("to"))
		relations[row("from")] = append(relations[row("from")], said)
		relations[row("to")] = append(relations[row("to")], said)
	}
	r.lines(descend(path, "memory.jsonl", "memory.json"), func(line int, object store.Value) {
		switch row := recordOf(object); {
		case row.word("type") == "entity":
			entities = append(entities, row)
		case row.word("type") == "relation":
			relate(row)
		case row.value("entities").IsArray(): // as the server's read_graph gives it
			for entity := range row.value("entities").Items() {
				entities = append(entities, recordOf(entity))
			}
			for relation := range row.value("relations").Items() {
				relate(recordOf(relation))
			}
		default:
			r.fault(line, "neither an entity nor a relation")
		}
	})
	for _, entity := range entities {
		observations, related := entity.list("observations"), relations[entity("name")]
		if len(observations) == 0 {
			r.skip("without text")
			continue
		}
		for i, observation := range observations[:len(observations)-1] {
			observations[i] = strings.TrimSuffix(observation, ".") + "." // a reader gets them on one line
		}
		r.add(Entry{
			Subject: entity("name"), Insight: strings.Join(observations, "\n"),
			Evidence: joined("; ", append([]string{labelled("type", entity("entitytype"))}, related[:min(len(related), 50)]...)...),
		})
	}
}
