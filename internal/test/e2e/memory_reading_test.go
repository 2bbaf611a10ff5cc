package e2e

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/charmbracelet/x/ansi"
)

const (
	memoryLedger   = ".orchestrator/metrics/learnings.jsonl"
	memorySessions = ".orchestrator/metrics/sessions.jsonl"
	memoryUserCard = ".orchestrator/peers/USER.md"
	memoryIsNew    = "first session"
)

// memorySandbox has its clock at noon on 2026-06-15.
func memorySandbox(t *testing.T, files map[string]string) *sandbox {
	t.Helper()
	s := newSandbox(t)
	s.env = append(s.env, "SO_NOW=2026-06-15T12:00:00Z")
	for name, content := range files {
		s.write(name, content)
	}
	return s
}

// memoryLine is a learning of confidence 0.8, with its subject for an id. A field in more replaces the usual one.
func memoryLine(subject, more string) string {
	if more != "" {
		more = "," + more
	}
	return fmt.Sprintf(`{"id":%q,"type":"convention","subject":%[1]q,"insight":"Advice.","confidence":0.8,"created_at":"2026-06-14T12:00:00Z"%s}`+"\n", subject, more)
}

func memoryUTF16(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

type memoryCase struct {
	name       string
	files      map[string]string
	want, lack []string
}

func runMemoryCases(t *testing.T, cases []memoryCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := memorySandbox(t, c.files)
			s.env = append(s.env, "TZ=Pacific/Auckland")
			banner := s.run("memory", "banner")
			wantContains(t, banner, c.want...)
			wantLacks(t, banner, c.lack...)
			for line := range strings.SplitSeq(banner, "\n") {
				if ansi.StringWidth(line) > 80 && !strings.HasPrefix(line, "⚠") && !strings.Contains(line, memoryIsNew) {
					t.Errorf("wider than 80 cells: %s", line)
				}
			}
			for name, content := range c.files {
				if s.read(name) != content {
					t.Errorf("reading changed %s", name)
				}
			}
		})
	}
}

func TestMemoryReadsLearnings(t *testing.T) {
	t.Parallel()
	ledger := func(lines ...string) map[string]string {
		return map[string]string{memoryLedger: strings.Join(lines, "")}
	}
	a, b := memoryLine("apple", ""), memoryLine("pear", "")
	both := "  • apple (0.8, convention)\n  • pear (0.8, convention)\n"
	runMemoryCases(t, []memoryCase{
		{"a null line", ledger(a, "null\n", b), []string{both, "learnings.jsonl:2 is not a JSON object"}, nil},
		{"byte-order marks", ledger("\ufeff", a, "\ufeff", b), []string{both}, []string{"⚠"}},
		{"UTF-16", ledger(memoryUTF16(a + b)), []string{both}, []string{"⚠"}},
		{"pretty-printed", ledger("{\n  \"id\": \"a\"\n}\n"), []string{"3 unreadable lines", "learnings.jsonl:1"}, []string{memoryIsNew}},
		{"one array", ledger("[", strings.TrimSpace(a), "]"), []string{"learnings.jsonl:1 is a JSON array"}, []string{memoryIsNew}},
		{"old line ends", ledger(strings.ReplaceAll(a+b, "\n", "\r")), []string{"learnings.jsonl:1 is several lines that end in CR"}, []string{memoryIsNew}},
		{"no confidence", ledger(a, `{"id":"apple"}`), []string{"learnings.jsonl:2: confidence must be"}, []string{memoryIsNew}},
		{"a folder in its place", map[string]string{memoryLedger + "/x": ""}, []string{memoryLedger + ": not a regular file"}, []string{memoryIsNew}},
		{
			"merge markers and a torn line", ledger("<<<<<<< HEAD\n", a, "=======\n", a, b, ">>>>>>> topic\n", `{"id":"to`),
			[]string{"memory\n" + both, "4 unreadable lines", "learnings.jsonl:1 is a merge conflict marker"}, nil,
		},
		{"deep nesting", ledger(a, `{"x":`+strings.Repeat("[", 200_000)+strings.Repeat("]", 200_000)+"}\n", b), []string{both, "learnings.jsonl:2"}, nil},
		{"a line of 100 KB", ledger(memoryLine("apple", `"insight":"`+strings.Repeat("long ", 20_000)+`"`), b), []string{both}, []string{"⚠"}},
		{"a line of 15 MB", ledger(a, strings.Repeat("x", 15<<20), "\n", b), []string{both, "learnings.jsonl:2 is longer than 1 MiB"}, nil},
		{"too many lines", ledger(a, strings.Repeat("\n", 500_000), b), []string{"apple", "the limit is 500000 lines"}, nil},
		{"quoted confidence", ledger(memoryLine("apple", `"confidence":"0.9"`)), []string{"apple (0.9,", "learnings.jsonl:1: confidence is in quotes"}, nil},
		{"confidence of 85", ledger(memoryLine("apple", `"confidence":85`), b), []string{"memory\n  • pear", "learnings.jsonl:1: confidence must be"}, []string{"85"}},
		{"keys in capitals", ledger(`{"ID":"a","Subject":"apple","CONFIDENCE":0.8}`), []string{"apple (0.8, unknown)"}, nil},
		{"the last copy of an id", ledger(a, a, memoryLine("apple", `"confidence":0.2`), b), []string{"memory\n  • pear"}, []string{"apple"}},
		{
			"the latest revision of an id",
			ledger(memoryLine("apple", `"confidence":0.6,"revised_at":"2026-06-02T00:00:00Z"`), memoryLine("apple", `"revised_at":"2026-06-02T01:00:00+02:00"`), a),
			[]string{"memory\n  • apple (0.6, convention)\n0 "}, nil,
		},
		{"a tombstone", ledger(`{"id":"apple","confidence":0,"revised_at":"2026-06-02"}`+"\n", a), []string{memoryIsNew}, nil},
		{"no ids", ledger(memoryLine("apple", `"id":null`), memoryLine("pear", `"id":""`)), []string{both}, nil},
		{"a blank insight", ledger(`{"insight":" ","lesson":"Prune in winter.","confidence":0.8}`), []string{"• Prune in winter. (0.8"}, nil},
		{"no id and no subject", ledger(`{"lesson":"Prune in winter.","confidence":0.8}`), []string{"• Prune in winter. (0.8"}, nil},
		{
			"name and last_seen", ledger(memoryLine("pear", `"created_at":"2026-03-01"`), `{"name":"apple","confidence":0.8,"created_at":"2025-01-01","last_seen":"2026-06-14"}`),
			[]string{"  • apple (0.8, unknown)\n  • pear"}, nil,
		},
		{
			"expiry as a number", ledger(memoryLine("apple", `"expires_at":1781000000`), memoryLine("plum", `"expires_at":1781000000000`), memoryLine("pear", `"expires_at":1782000000`)),
			[]string{"pear", "2 expired"}, []string{"apple", "plum"},
		},
		{"expiry with no zone", ledger(memoryLine("apple", `"expires_at":"2026-06-15T12:30:00"`)), []string{"apple"}, []string{"⚠"}},
		{"expiry that reads two ways", ledger(memoryLine("apple", `"expires_at":"01/02/2026"`)), []string{"apple", "learnings.jsonl:1: expires_at is not a date"}, nil},
		{"only expired ones", ledger(memoryLine("apple", `"expires_at":"2026-01-01"`)), []string{"⚠ 1 expired learning", "memory review"}, []string{memoryIsNew}},
		{"only doubted ones", ledger(memoryLine("apple", `"confidence":0.3`)), []string{"⚠ 1 learning of low confidence"}, []string{memoryIsNew}},
		{
			"expiry beside five others", ledger(a, b, memoryLine("c", ""), memoryLine("d", ""), memoryLine("e", ""), memoryLine("f", `"expires_at":"2026-01-01"`)),
			[]string{both}, []string{"⚠"},
		},
		{"control characters", ledger(memoryLine("a", `"subject":"a\nb\rc\td\u001b[31m\u202e","type":"x\u009b"`)), []string{"• a b c d [31m (0.8, x )"}, nil},
		{"wide characters", ledger(memoryLine(strings.Repeat("林檎", 40), "")), []string{"• " + strings.Repeat("林檎", 14) + "… (0.8, convention)"}, nil},
		{"a joined emoji", ledger(memoryLine("a", `"subject":"`+strings.Repeat("a", 55)+"👨\u200d👩\u200d👧bcd\"")), []string{"a👨\u200d👩\u200d👧… (0.8"}, nil},
		{"a combining accent", ledger(memoryLine(strings.Repeat("a", 56)+"e\u0301bcd", "")), []string{"ae\u0301… (0.8"}, nil},
	})
}

func TestMemoryReadsSessionsAndCards(t *testing.T) {
	t.Parallel()
	sessions := func(lines ...string) map[string]string {
		return map[string]string{memorySessions: strings.Join(lines, "\n")}
	}
	card := func(text string) map[string]string { return map[string]string{memoryUserCard: text} }
	runMemoryCases(t, []memoryCase{
		{
			"cleanups are instants",
			sessions(`{"memory_cleanup_at":"2026-06-13T23:00:00-14:00"}`, `{"memory_cleanup_at":"2026-06-14T01:00:00Z"}`, `{"memory_cleanup_at":"soon"}`),
			[]string{"3 sessions ever · last cleanup 0 days ago"}, nil,
		},
		{
			"a sweep's marker is later",
			map[string]string{memorySessions: `{"memory_cleanup_at":"2026-06-01"}`, ".orchestrator/metrics/cleanup.json": `{"memory_cleanup_at":"2026-06-14T00:00:00Z"}`},
			[]string{"1 session ever · last cleanup 1 day ago"}, nil,
		},
		{"only objects are sessions", sessions("null", "42", "[]", "{}"), []string{"1 session ever", "3 unreadable lines", "sessions.jsonl:1"}, nil},
		{
			"none was closed", sessions(`{"session_id":"a","status":"abandoned"}`, `{"session_id":"b","status":"abandoned"}`),
			[]string{"2 sessions ever", "⚠ 2 sessions abandoned, none closed"}, nil,
		},
		{"only a card", card("## Tone\nBlunt\n"), []string{"  USER.md — Tone: Blunt\n"}, []string{memoryIsNew}},
		{"a card from Windows", card("\ufeff---\r\nid: x\r\n---\r\n## Tone\r\nBlunt\r\n"), []string{"  USER.md — Tone: Blunt\n"}, nil},
		{"a card in UTF-16", card(memoryUTF16("## Tone\nBlunt")), []string{"  USER.md — Tone: Blunt\n"}, nil},
		{
			"an empty first section", card("<!-- BEGIN MANAGED: a -->\n## Likes\n<!-- END\nMANAGED: a -->\n## Dislikes\nmeetings\n"),
			[]string{"  USER.md — Dislikes: meetings\n"}, nil,
		},
		{"a secret on a card", card("## Login\nhttps://me:" + "s3cr3tpw@db.invalid\n"), []string{"[REDACTED]"}, []string{"s3cr3tpw"}},
	})
}

func TestMemoryConfigSpellings(t *testing.T) {
	t.Parallel()
	const section = "## Session Config\n"
	type outcome struct{ banner, context bool }
	off, quiet, on := outcome{}, outcome{context: true}, outcome{true, true}
	for _, c := range []struct {
		claude, agents string
		want           outcome
	}{
		{section + "Persistence: False", "", off},
		{section + "persistence:false", "", off},
		{section + "- **persistence**: false", "", off},
		{section + "**persistence:** false", "", off},
		{section + "* persistence: false", "", off},
		{section + "persistence: no", "", off},
		{section + "persistence: off", "", off},
		{section + "persistence: 'false'", "", off},
		{section + "persistence: `false`", "", off},
		{section + "waves: five", "", on},
		{section + "waves: five\npersistence: false", "", off},
		{section + "memory.banner.enabled: false", "", quiet},
		{section + "memory: { banner: { enabled: false } }", "", quiet},
		{section + "memory:\n    banner:\n        enabled: false", "", quiet},
		{section + "memory:  # comment\n  banner:\n    enabled: no", "", quiet},
		{"\ufeff" + section + "persistence: false", "", off},
		{memoryUTF16(section + "persistence: false"), "", off},
		{"## Session Config \npersistence: false", "", off},
		{"", section + "persistence: false", off},
		{"@AGENTS.md\n", section + "persistence: false", off},
		{section + "database:\n  persistence: false", "", on},
		{section + "# Later\npersistence: false", "", on},
		{"```\n" + section + "persistence: false\n```\n", "", on},
		{"memory:\n  limit: 2g\n\n" + section + "memory:\n  banner:\n    enabled: false", "", quiet},
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			s := memorySandbox(t, map[string]string{"CLAUDE.md": c.claude, "AGENTS.md": c.agents, memoryLedger: memoryLine("apple", "")})
			started := s.hook("claude", "SessionStart", nil)
			byHook := outcome{strings.Contains(started.Person, "apple"), strings.Contains(started.Model, "Advice.")}
			byCommand := outcome{s.run("memory", "banner") != "", s.run("memory", "context") != ""}
			if byHook != c.want || byCommand != c.want {
				t.Errorf("%q: the hook gave %+v and the commands %+v, want %+v", c.claude, byHook, byCommand, c.want)
			}
		})
	}
}

func TestMemoryConfigValues(t *testing.T) {
	t.Parallel()
	ledger := memoryLine("new", "") + memoryLine("old", `"confidence":0.9,"created_at":"2025-01-01"`)
	config := func(text string) map[string]string {
		return map[string]string{"CLAUDE.md": "## Session Config\n" + text, memoryLedger: ledger}
	}
	runMemoryCases(t, []memoryCase{
		{"decay", config(""), []string{"memory\n  • new"}, nil},
		{"nested decay", config("evolve:\n  decay:\n    enabled: false"), []string{"memory\n  • old"}, nil},
		{"a bad value", config("\npersistence: maybe"), []string{"• new", `⚠ CLAUDE.md:3: persistence is "maybe"`}, nil},
	})
}
