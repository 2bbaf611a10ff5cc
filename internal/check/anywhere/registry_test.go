package anywhere

import (
	"strings"
	"testing"
)

const goodRegistry = `{"schema":1,"families":{"claude":{"model":"opus","effort":"max"},"codex":{"model":"gpt-6","effort":"ultra"},
"agy":{"model":"g-3","effort":"low","second_model":"a/b:c"}},"roles":{"advisor":{"claude":{"model":"fable"}}}}`

func TestRegistryFaults(t *testing.T) {
	if _, err := parseRegistry("r.json", goodRegistry); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{`"schema":1`, `"schema":2`, "schema must be 1"},
		{`"schema":1`, `"schema":1,"extra":1`, `unknown key "extra"`},
		{`"agy"`, `"grok"`, "families.agy is missing"},
		{`"max"`, `"ultra"`, `families.claude: effort "ultra" is not one of`},
		{`"opus"`, `"op us"`, `model "op us" is not a model's name`},
		{`"opus"`, `1`, "r.json:1: "},
		{`,"effort":"max"`, ``, "families.claude needs a model and an effort"},
		{`"effort":"max"`, `"fallback_model":"x"`, `unknown key "fallback_model"`},
		{`"model":"fable"`, `"effort":"low"`, "roles.advisor takes only a Claude model"},
		{`"advisor":{"claude"`, `"worker":{"other"`, "roles.worker.other: unknown family"},
	} {
		if _, err := parseRegistry("r.json", strings.Replace(goodRegistry, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func FuzzRegistry(f *testing.F) {
	f.Add(goodRegistry)
	f.Fuzz(func(t *testing.T, text string) {
		if models, err := parseRegistry("r.json", text); err == nil && models.want("worker", "claude", "model") == "" {
			t.Error("accepted a registry with no model for Claude")
		}
	})
}
