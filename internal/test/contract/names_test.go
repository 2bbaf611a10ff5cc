package contract

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

// mayName has each file outside internal/host that names a host in its code, with the reason.
var mayName = map[string]string{
	"phases/event.go":                          "its constants are exported names",
	"telemetry/record.go":                      "the allow-list of what may be sent must not grow by itself",
	"internal/project/config.go":               "Session Config is in CLAUDE.md or AGENTS.md, in the Node plugin's order",
	"internal/project/handover.go":             "the Node plugin keeps STATE.md in these folders",
	"internal/telemetry/consent/nodeplugin.go": "the Node plugin installs itself into these two hosts",
	"internal/claims/stamp.go":                 "Hibi stamps these instruction files by default",
	"internal/status/wrapper/run.go":           "`status exec` is defined as a run of `codex exec`",
	"internal/check/agents.go":                 "two hosts have a row in the check's banner and a key in its JSON",
	"internal/check/anywhere/drift.go":         "anywhere-agents sets these hosts' models",
	"internal/check/anywhere/hooks.go":         "anywhere-agents keeps its files in ~/.claude",
	"internal/check/anywhere/packs.go":         "anywhere-agents gives one host other default packs",
	"internal/check/anywhere/registry.go":      "anywhere-agents' registry has these families",
	"memory/internal/imports/databases.go":     "claude-mem, a tool that we import from, is named after one",
	"internal/test/bench/cases.go":             "the benchmark plays one host",
	"internal/test/bench/fixture.go":           "the benchmark sets that host up",
}

func TestFewFilesNameAHost(t *testing.T) {
	const root, most = "../../..", 15
	if len(mayName) > most {
		t.Errorf("%d files may name a host, and the limit is %d", len(mayName), most)
	}
	// The linter keeps internal/base from the hosts, and a cursor there is a page's.
	unseen := maps.Clone(mayName)
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (path == "internal/host" || path == "internal/base" || entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, path), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		if name := hostNamedIn(file); name != "" {
			if delete(unseen, path); mayName[path] == "" {
				t.Errorf("%s has %s: ask the host value instead", path, name)
			}
		}
		return nil
	})
	if err != nil || len(unseen) > 0 {
		t.Errorf("these name no host any more: %v (%v)", unseen, err)
	}
}

// hostNamedIn looks at names and strings, but not at a command's help or a dictionary's words.
func hostNamedIn(file *ast.File) (found string) {
	// These two are everyday words too, so they count only as the hosts' own strings and packages have them.
	names := slices.DeleteFunc(all.Names(), func(name string) bool { return name == "cursor" || name == "pi" })
	named := regexp.MustCompile(`(?i:` + strings.Join(names, "|") + `)|["./](cursor|pi)["/]`)
	dictionary := regexp.MustCompile(`^"(\w+ ){12,}"$`)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.KeyValueExpr:
			key, _ := node.Key.(*ast.Ident)
			return key == nil || !slices.Contains([]string{"Short", "Long", "Example"}, key.Name)
		case *ast.Ident:
			found = cmp.Or(found, named.FindString(node.Name))
		case *ast.BasicLit:
			if !dictionary.MatchString(node.Value) {
				found = cmp.Or(found, named.FindString(node.Value))
			}
		}
		return true
	})
	return found
}
