package symbol

import (
	"errors"
	"fmt"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

var samples = map[string]string{
	"k.go": "package k\n\n// Max is.\nconst Max = 1 +\n\t2\n\nconst (\n\tLow = iota\n\tHigh\n)\n\ntype Kiln[T any] struct {\n\tLoad, Heat int\n}\n\n" +
		"func (k *Kiln[T]) Fire(\n\ta int,\n) error {\n\treturn nil\n}\n\nfunc (Pot) Fire() {}\n\nvar query = `\nfunc Fake() {\n`\n\nfunc Run() {\n\tlocal := `\n}\n`\n}\n\nfunc (Pot) Run() {}\n",
	"k.py": "import os\n\nLIMIT: int = 12\nNAMES = [\n    'a',\n]\n\n@cache(\n    1)\n@other\nasync def fire(a,\nb):\n    local = '''\ndef fake():\n'''\n    def inner():\n        pass\n    return 1\n\n# Next.\n" +
		"class Kiln(Base):\n    size = 3\n\n    @property\n    def heat(self):\n        return 1\n\n    @heat.setter\n    def heat(self, to):\n        pass\n\n    def fire(self): ...\n",
	"k.ts": "import { a } from 'a'\n\nexport const LIMIT = 12\nexport const fire = async <T,>(a: T) =>\n  load(a)\n    .then(b)\n\nexport function over(a: string): void\nexport function over(a: any): { a: 1 } {\n  const local = 1\n}\n\n" +
		"@Part({\n  a: 1,\n})\nexport default class Kiln<\n  T,\n> extends Base {\n  #heat = 1\n  private static async cool<T>(a: T): Promise<void> {\n  }\n  @Get()\n  delete() {}\n}\n" +
		"type Glaze =\n  | 'a'\n  | 'b'\nenum Fuel {\n  Gas = 1,\n  Wood,\n}\nconst api = {\n  get(a) {\n  },\n  'put-all': () => 1,\n}\ninterface Pot {\n  type: string\n}\ncall(1)\n" +
		"function result<T>(a: T): T extends B<any>\n  ? C<T>\n  : never {\n  return a\n}\n",
	"k.rs":   "use a::b;\n\npub const MAX: u32 = 1;\n\n#[derive(Debug)]\npub(crate) struct Kiln<T> {\n    load: Map<T, u8>,\n    heat: u8,\n}\n\nimpl<T> fmt::Display for Kiln<T>\nwhere\n    T: A,\n{\n    pub async fn fmt(&self) -> R {\n    }\n}\n\nstatic mut SEEN: u8 = 0;\nmacro_rules! say {\n    () => {};\n}\n",
	"K.java": "package a.b;\n\npublic class Kiln {\n    private static final int MAX = 1;\n\n    @Override\n    public List<String> fire(int a)\n        throws E {\n    }\n}\n",
	"k.c":    "#include <a.h>\n#define MAX \\\n  12\n\nstatic int\nfire(int a)\n{\n}\n\nstruct pot *make(void) {\n}\n",
	"k.rb":   "module A\n  MAX = 1\n  def self.fire(a)\n    b\n  rescue\n    c\n  end\n\n  def ok?\n  end\nend\n",
	"k.sh":   "#!/bin/sh\nfire() {\n  echo a\n}\n",
	"k.yaml": "jobs:\n  build:\n    steps:\n    - run: |\n        fake: 1\n      name: a\n    # note\n    \"on\": 1\n\n  test:\n    name: b\n",
	"k.json": "{\n  \"scripts\": {\n    \"test\": \"a\",\n    \"lint\": [\n      1\n    ]\n  }\n}\n",
	"k.toml": "[tool.ruff]\nselect = [\n  \"a\",\n]\n\n[other]\na = 1\n",
	"k.md":   "---\ntitle: a\n---\n# Kiln\n\n## Set up `v2`\n\n```sh\n# fake\n```\n\n### Linux\nText.\n\nFiring\n------\n### Linux\n",
}

func TestDefinitions(t *testing.T) {
	for path, want := range map[string]map[string]string{
		"k.go": {"Max": "4-5", "High": "9-9", "Kiln": "12-14", "Kiln.Heat": "13-13", "Kiln.Fire": "16-20", "(*Kiln).Fire": "16-20", "Pot.Fire()": "22-22",
			"query": "24-26", "Run": "28-32", "Fire": "", "Fake": "", "local": ""},
		"k.py": {"LIMIT": "3-3", "NAMES": "4-6", "fire": "8-18", "inner": "16-17", "Kiln": "21-32", "size": "22-22", "Kiln.heat": "24-30", "Kiln.fire": "32-32",
			"fake": "", "local": "", "os": ""},
		"k.ts": {"LIMIT": "3-3", "fire": "4-6", "over": "8-11", "Kiln": "13-24", "#heat": "19-19", "Kiln#cool": "20-21", "delete": "22-23", "Glaze": "25-27", "Fuel.Wood": "30-30",
			"api": "32-36", "api.get": "33-34", "put-all": "35-35", "Pot.type": "38-38", "result": "41-45", "local": "", "call": "", "a": ""},
		"k.rs":   {"MAX": "3-3", "Kiln": "5-9", "load": "7-7", "Kiln::fmt": "15-16", "SEEN": "19-19", "say": "20-22", "b": ""},
		"K.java": {"Kiln": "3-10", "MAX": "4-4", "fire": "6-9"},
		"k.c":    {"MAX": "2-3", "fire": "5-8", "make": "10-11"},
		"k.rb":   {"A": "1-11", "A::MAX": "2-2", "fire": "3-7", "ok?": "9-10"},
		"k.sh":   {"fire": "2-4"},
		"k.yaml": {"jobs": "1-11", "jobs.build": "2-8", "steps": "3-6", "run": "4-5", "on": "8-8", "test.name": "11-11", "name": "", "fake": ""},
		"k.json": {"scripts": "2-7", "scripts.lint": "4-6"},
		"k.toml": {"tool.ruff": "1-4", "select": "2-4", "other.a": "7-7"},
		"k.md": {"Kiln": "4-17", "Set up `v2`": "6-13", "set-up-v2": "6-13", "## Firing": "15-17", "Firing > Linux": "17-17",
			"Linux": "", "fake": "", "title: a": ""},
	} {
		file := Read(path, samples[path])
		for name, lines := range want {
			got := ""
			if d, err := file.One(name); err == nil {
				got = fmt.Sprintf("%d-%d", d.First, d.Last)
			}
			if got != lines {
				t.Errorf("%s#%s: got %q, want %q, among %v", path, name, got, lines, file.all)
			}
		}
	}
}

func TestARefusalSaysWhatToType(t *testing.T) {
	for _, c := range []struct{ path, name, what, next string }{
		{"k.go", "Fire", `k.go defines "Fire" 2 times`, "choose one: k.go#Kiln.Fire, k.go#Pot.Fire"},
		{"k.java", "fier", `k.java defines no "fier"`, "the nearest names there: Kiln.fire, Kiln, Kiln.MAX"},
		{"k.txt", "a", `k.txt defines no "a"`, "name its lines, as k.txt:12-20"},
	} {
		text := samples[c.path] + samples["K"+c.path[1:]]
		_, err := Read(c.path, text).One(c.name)
		if problem, ok := errors.AsType[*term.Problem](err); !ok || problem.What != c.what || problem.Next != c.next {
			t.Errorf("%s#%s: got %#v", c.path, c.name, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for path, text := range samples {
		f.Add(path, text)
	}
	f.Fuzz(func(t *testing.T, path, text string) {
		file := Read(path, text)
		for _, d := range file.all {
			if d.First < 1 || d.Last < d.First {
				t.Fatalf("found %+v", d)
			}
		}
		_, _ = file.One("fire")
	})
}
