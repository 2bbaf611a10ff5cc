package claims

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// A sample is a file whose lines all differ, with its comment mark and a statement to add.
type sample struct{ name, comment, statement, text string }

var samples = []sample{
	{"kiln.py", "#", "audit(kiln)", `import os

LIMIT = 12

def fire(kiln, load):
    if load > LIMIT:
        warn("too full", load)
        cool(kiln)
    heat(kiln, 900)
    return kiln.state

def empty(shelf):
    for pot in shelf:
        pot.remove(3)
    shelf.clean()
`},
	{"kiln.yaml", "#", "added: true", `kiln:
  shelves: 12
  burner:
    fuel: gas
    jets: 4
  door: front
glaze:
  name: celadon
  coats: 2
owner: studio
`},
	{"kiln.ts", "//", "audit(kiln)", `import { heat } from "oven"

export const limit = 12

export function fire(kiln: Kiln, load: number) {
  warn("too full", load)
  const state = heat(kiln, 900)
  return state
}

fire(first, 3)
`},
	{"kiln.go", "//", "audit(kiln)", `package kiln

const Limit = 12

func Fire(kiln Kiln, load int) int {
	warn("too full", load)
	heat(kiln, 900)
	return kiln.state
} // Fire

var Glaze = "celadon"
`},
}

// edit changes one line, or the layout of all.
func (s sample) edit(t *rapid.T, lines []string) []string {
	lines = slices.Clone(lines)
	i := rapid.IntRange(0, len(lines)-2).Draw(t, "line")
	code := strings.TrimLeft(lines[i], " \t")
	margin := strings.TrimSuffix(lines[i], code)
	switch rapid.SampledFrom([]string{"add", "delete", "rename", "extend", "comment out", "comment", "blank line", "widen", "CRLF", "decorate", "chain", "format"}).Draw(t, "edit") {
	case "add":
		return slices.Insert(lines, i+1, margin+s.statement)
	case "delete":
		if !strings.HasSuffix(code, ":") { // what is under it would be left without a parent
			return slices.Delete(lines, i, i+1)
		}
	case "rename":
		lines[i] = margin + "x" + code
	case "extend":
		lines[i] += " * 2"
	case "comment out":
		if !strings.HasSuffix(code, ":") {
			lines[i] = margin + s.comment + " " + code
		}
	case "comment":
		return slices.Insert(lines, i, margin+s.comment+" a remark that is longer than all the context of a quote")
	case "blank line":
		return slices.Insert(lines, i, "")
	case "widen":
		for i, line := range lines {
			lines[i] = strings.TrimSuffix(line, strings.TrimLeft(line, " \t")) + line
		}
	case "decorate":
		if strings.HasPrefix(code, "def ") {
			return slices.Insert(lines, i, "@cache")
		}
	case "chain":
		if s.name == "kiln.ts" && code != "" {
			return slices.Insert(lines, i+1, margin+"  .then(done)")
		}
	case "format":
		for i, line := range lines {
			if lines[i] = strings.ReplaceAll(line, ")", ",)"); s.name != "kiln.go" {
				lines[i] = strings.ReplaceAll(lines[i], `"`, "'")
			}
		}
	case "CRLF":
		for i := range lines[:len(lines)-1] {
			lines[i] += "\r"
		}
	}
	return lines
}

func TestClaimsAndLearningsAgree(t *testing.T) {
	root := realPath(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(samples).Draw(t, "file")
		write := func(text string) *anchor.Checker {
			if err := os.WriteFile(filepath.Join(root, s.name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			return anchor.NewChecker(project.At(root))
		}
		lines := strings.Split(s.text, "\n")
		first := rapid.IntRange(1, len(lines)-1).Draw(t, "first")
		last := rapid.IntRange(first, len(lines)-1).Draw(t, "last")
		learning, err := write(s.text).Anchor(anchor.Place{Path: s.name, Start: first, End: last})
		if err != nil {
			t.Skip("only blank lines")
		}
		before := parsed(s.name, s.text)
		start, end := anchor.Trim(s.text, before.lineStarts()[first-1], before.lineStarts()[last])
		claim, err := before.anchor(start, end, codeRole, "")
		if err != nil {
			t.Fatal(err)
		}
		after := strings.Join(s.edit(t, lines), "\n")
		learned, claimed := write(after).Check(learning).State, parsed(s.name, after).find(claim, twins{}, codeRole).State
		if learned.Fresh() != claimed.Fresh() {
			t.Fatalf("lines %d-%d are %s as a learning and %s as a claim, in:\n%s", first, last, learned, claimed, after)
		}
	})
}
