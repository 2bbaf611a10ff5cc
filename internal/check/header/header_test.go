package header

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/google/go-cmp/cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

func ordinary() Facts {
	return Facts{
		Model: Value{"claude-opus-5", "Claude Code"}, Work: Value{"~/code/shop", "main"},
		Agents: Value{"3 live", "2 here"}, Tools: Value{"3 skills", "9 hooks"},
		Memory: Value{"12 learnings", "1.2k sessions"}, Permission: Permission{Host: "claude", Mode: "plan"},
	}
}

func awkward() Facts {
	return Facts{
		Name:       "指揮者\x1b[2J🎻の名前はとても長い",
		Model:      Value{"模型\x1b]0;title\a-" + strings.Repeat("👩‍💻⚠️🇦🇹", 12), configured},
		Work:       Value{"~/仕事/e\u0301te\u0301/\u202eevil/" + strings.Repeat("案件", 30), "機能/\r\n🐘\x9b31m"},
		Agents:     Value{"👨‍👩‍👧‍👦👍🏽", "\t\xff"},
		Tools:      Value{strings.Repeat("한글", 40), "x"},
		Memory:     Value{"a" + strings.Repeat("🐘", 40), ""},
		Permission: Permission{Host: "\x1b[?1049h", Mode: strings.Repeat("模式", 60), Other: true},
	}
}

func live(columns int, depth colorprofile.Profile) Look {
	return Look{Columns: columns, Rows: 24, Live: true, Hour: 9, Depth: depth, Background: Dark, Cell: image.Pt(10, 21)}
}

func looks(columns int) map[string]Look {
	ascii, sixel := live(columns, colorprofile.ASCII), live(columns, colorprofile.ANSI)
	ascii.ASCII, sixel.Sixel = true, true
	return map[string]Look{
		"text": {Columns: columns}, "ascii": ascii, "sixel": sixel,
		"256 colours": live(columns, colorprofile.ANSI256), "half-blocks": live(columns, colorprofile.TrueColor),
	}
}

func TestDrawsPlainText(t *testing.T) {
	want := ` ♪ ORCHESTRATOR   ε(•ᴗ•)з
remember · tune up · play
MODEL  claude-opus-5 · Claude Code      TOOLS  3 skills · 9 hooks
WORK   ~/code/shop · main               MEM    12 learnings · 1.2k sessions
AGENTS 3 live · 2 here                  KEYS   check · status · memory
◆ Claude Code explores and plans, and asks before it edits
` + strings.Repeat("─", 80) + "\n\n"
	if diff := cmp.Diff(want, Draw(ordinary(), Look{Columns: 80})); diff != "" {
		t.Error(diff)
	}
}

// labelsOn returns where each label starts on the emulator's screen.
func labelsOn(screen *vt.Emulator) map[string]image.Point {
	places := map[string]image.Point{}
	for y := range screen.Height() {
		line := []byte(strings.Repeat(" ", screen.Width()))
		for x := range line {
			if cell := screen.CellAt(x, y); cell != nil && len(cell.Content) == 1 {
				line[x] = cell.Content[0]
			}
		}
		for _, c := range cellsOf(Facts{}) {
			if x := strings.Index(string(line), c.label+" "); x >= 0 {
				places[c.label] = image.Pt(x, y)
			}
		}
	}
	return places
}

func wantedLabels(width int) [][]string {
	switch {
	case width >= 126:
		return [][]string{{"MODEL", "WORK"}, {"AGENTS", "TOOLS"}, {"MEM", "KEYS"}}
	case width >= 64:
		return [][]string{{"MODEL", "WORK", "AGENTS"}, {"TOOLS", "MEM", "KEYS"}}
	case width >= 46:
		return [][]string{{"MODEL", "WORK", "TOOLS", "KEYS"}}
	}
	return [][]string{{"MODEL", "WORK", "KEYS"}}
}

func TestNothingWrapsAndColumnsAlignAtEveryWidth(t *testing.T) {
	screen := vt.NewEmulator(20, 14)
	for columns := 20; columns <= 200; columns++ {
		screen.Resize(columns, 14)
		for name, look := range looks(columns) {
			drawn := Draw(awkward(), look)
			if _, err := screen.WriteString("\x1b[H\x1b[2J" + strings.ReplaceAll(drawn, "\n", "\r\n")); err != nil {
				t.Fatal(err)
			}
			if at := screen.CursorPosition(); at.X != 0 || at.Y != strings.Count(drawn, "\n") {
				t.Fatalf("%s at %d: a row wrapped, and the cursor is at %v:\n%s", name, columns, at, screen)
			}
			gutter, got, want := look.portrait().gutter(), labelsOn(screen), map[string]image.Point{}
			grid := wantedLabels(columns - gutter)
			for x, column := range grid {
				for y, label := range column {
					want[label] = image.Pt(gutter+x*min((columns-gutter)/len(grid), 52), got["MODEL"].Y+y)
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%s at %d: %s\n%s", name, columns, diff, screen)
			}
		}
	}
}

func FuzzDraw(f *testing.F) {
	for _, seed := range []string{"", "/a/b/c", "///", awkward().Name, awkward().Work.Subject, "\u0301", "\u0600", "\ufe0f\u20e3", "ﷺ"} {
		f.Add(seed, seed, uint8(40), false)
		f.Add(seed, configured, uint8(2), true)
	}
	f.Fuzz(func(t *testing.T, subject, detail string, columns uint8, ascii bool) {
		value := Value{subject, detail}
		facts := Facts{Name: subject, Model: value, Work: value, Tools: value, Permission: Permission{Host: detail, Mode: subject}}
		drawn := Draw(facts, Look{Columns: int(columns), Live: true, ASCII: ascii})
		for line := range strings.SplitSeq(drawn, "\n") {
			if term.Width(line) > int(columns) || line != term.Scrub(line) {
				t.Errorf("%q is too wide for %d, or not scrubbed", line, columns)
			}
			if ascii && strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII }) {
				t.Errorf("%q is not ASCII", line)
			}
		}
	})
}

func TestPlate(t *testing.T) {
	for name, want := range map[string]string{
		"":                        "ORCHESTRATOR",
		" \x1b\u200b\u0301":       "ORCHESTRATOR",
		"  maestro\u202e ":        "MAESTRO",
		"a name of far too much":  "A NAME OF FAR TO",
		"x指揮者指揮者指揮者":              "X指揮者指揮者指",
		"abcdefghijklmnoe\u0301z": "ABCDEFGHIJKLMNOE\u0301",
		"abcdefghijklmn👩‍💻":       "ABCDEFGHIJKLMN",
	} {
		if got := (Look{}).plate(name); got != " ♪ "+want+" " {
			t.Errorf("plate(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestTopRowGivesWayFromTheEnd(t *testing.T) {
	var seen []string
	for width := 100; width >= 20; width-- {
		seen = append(seen, strings.TrimSpace(live(width, colorprofile.ASCII).topRow("", width).String()))
	}
	const start = "♪ ORCHESTRATOR    ● LIVE   ε(•ᴗ•)з"
	want := []string{
		start + "  good morning — every command has --help", start + "  good morning — try --help", start + "  try --help",
		start, "♪ ORCHESTRATOR    ● LIVE", "♪ ORCHESTRATOR   ε(•ᴗ•)з", "♪ ORCHESTRATOR",
	}
	if diff := cmp.Diff(want, slices.Compact(seen)); diff != "" {
		t.Error(diff)
	}
}

func TestFit(t *testing.T) {
	work := Value{"~/code/clients/corner-shop", "main"}
	for _, test := range []struct {
		value Value
		cells int
		ascii bool
		want  string
	}{
		{work, 33, false, "~/code/clients/corner-shop · main"},
		{work, 32, false, "~/…/clients/corner-shop · main"},
		{work, 22, false, "~/…/corner-shop · main"},
		{work, 21, false, "…/corner-shop · main"},
		{work, 16, false, "…ner-shop · main"},
		{work, 15, false, "…/corner-shop …"},
		{work, 24, true, "~/.../corner-shop | main"},
		{work, 2, true, ".."},
		{Value{"/srv/www/shop", ""}, 11, false, "/srv/…/shop"},
		{Value{"/srv/www/shop", ""}, 10, false, "/…/shop"},
		{Value{"https://example.invalid/a/b", ""}, 12, false, "https://exa…"},
		{Value{"日本語のなまえ", ""}, 8, false, "日本語…"},
		{Value{"crème—brûlée 日", ""}, 20, true, "creme-brulee ?"},
		{Value{"claude-opus-5", configured}, 20, false, "claude… · configured"},
		{Value{"claude-opus-5", configured}, 11, false, "configured"},
	} {
		if got := (Look{ASCII: test.ascii}).fit(test.value, test.cells); got != test.want {
			t.Errorf("%v in %d cells is %q, want %q", test.value, test.cells, got, test.want)
		}
	}
}

func TestClauseTakesTheLongestFormThatFitsWhole(t *testing.T) {
	for _, host := range []string{"claude", "codex"} {
		for _, mode := range []string{"default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions", "novel"} {
			permission := Permission{Host: host, Mode: mode}
			sentences := permission.sentences()
			for width := 20; width <= 100; width++ {
				want := sentences[slices.IndexFunc(sentences, func(s string) bool { return term.Width("◆ "+s) <= width })]
				if got := (Look{}).clause(permission, width).String(); got != "◆ "+want {
					t.Errorf("%v at %d is %q, want %q", permission, width, got, want)
				}
			}
		}
	}
	if got := (Look{}).clause(Permission{Host: "claude"}, 80); got != nil {
		t.Errorf("without a mode the clause is %q", got)
	}
}

func TestColoursStayWithinTheDepth(t *testing.T) {
	for depth, banned := range map[colorprofile.Profile][]string{
		colorprofile.NoTTY: {"\x1b"}, colorprofile.ASCII: {"[3", ";3", "[2m"}, colorprofile.ANSI: {"38;", "48;"}, colorprofile.ANSI256: {"38;2;", "48;2;"},
	} {
		drawn := Draw(ordinary(), live(120, depth))
		for _, code := range banned {
			if strings.Contains(drawn, code) {
				t.Errorf("depth %d has %q in %q", depth, code, drawn)
			}
		}
	}
}

func TestInHostLeavesRoomForTheHostsIndent(t *testing.T) {
	for setting, columns := range map[string]int{"": 80, "wide": 80, "-3": 80, "40": 40, "132": 132, "99999999": maxColumns} {
		text := InHost(awkward(), variables("COLUMNS="+setting))
		lines := strings.Split(text, "\n")
		lines[0] = "SessionStart:startup says: " + lines[0]
		widths := make([]int, len(lines))
		for i, line := range lines {
			widths[i] = term.Width(line)
		}
		if slices.Max(widths) != columns-hostMargin || text != ansi.Strip(text) || strings.Contains(text, "LIVE") {
			t.Errorf("COLUMNS=%s gives rows of %v:\n%s", setting, widths, text)
		}
	}
}

func ExampleDraw() {
	fmt.Print(Draw(ordinary(), Look{Columns: 44, ASCII: true}))
	// Output:
	//  # ORCHESTRATOR   @(^u^)@
	// remember | tune up | play
	// MODEL  claude-opus-5 | Claude Code
	// WORK   ~/code/shop | main
	// KEYS   check | status | memory
	// > Claude Code plans, asks before edits
	// --------------------------------------------
}
