package symbol

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
)

// A namer returns what the first line of a statement defines, if anything, and what may be defined under it.
type namer func(line string, within scope) (name string, holds scope)

type scope int

const (
	anyMembers    scope = iota
	onlyFunctions       // and types, but no variables
	noMembers           // it is text
)

// indentedNamer knows the languages in which a definition is all that is indented under its first line.
func indentedNamer(syntax lex.Syntax) namer {
	switch syntax.Kind {
	case "yaml", "yml":
		return yamlKey
	case "makefile", "gnumakefile", "mk", "justfile":
		return makeTarget
	case "rb", "rake", "ruby", "ex", "exs", "lua", "jl":
		return keyworded
	}
	if syntax.Layout == lex.Indented {
		return keyworded
	}
	return nil
}

func indented(text string, syntax lex.Syntax, nameOf namer) []Definition {
	var (
		o         outline
		scopes    [maxNesting + 1]scope // inside each open definition
		decorated int                   // the line of the first decorator that waits for a definition
	)
	lines := lineCounter{text: text}
	for _, t := range syntax.Tokens(text) {
		number := lines.at(t.Start)
		if t.Depth > 0 || t.StartsLine && syntax.Layout == lex.FreeForm {
			start := lex.LineStart(text, int(t.Start))
			line, level := strings.TrimSpace(text[t.Start:lex.LineEnd(text, int(t.Start))]), 2*(int(t.Start)-start)
			if strings.HasPrefix(line, "- ") || syntax.Layout == lex.FreeForm && slices.Contains([]string{"end", "rescue", "ensure", "else", ")", "]", "}"}, firstWord(line)) {
				level++ // it stands level with what it belongs to
			}
			outer := o.closeTo(level)
			if within := scopes[len(o.open)]; within != noMembers {
				name, holds := nameOf(line, within)
				if strings.HasPrefix(line, "- ") { // an item's first key stands after its dash
					level += 3
				}
				switch {
				case name != "" && len(o.open) < maxNesting:
					d := Definition{Name: qualified(outer, name), First: number}
					if decorated > 0 {
						d.First = decorated
					}
					o.resume(d, level, decorated > 0)
					scopes[len(o.open)], decorated = holds, 0
				case line[0] != '@' || syntax.Layout != lex.Indented:
					decorated = 0
				case decorated == 0:
					decorated = number
				}
			}
		}
		o.reach(number)
	}
	return o.all
}

// resume is begin, except that a decorated definition carries on one of its name just above it.
func (o *outline) resume(d Definition, level int, decorated bool) {
	if !decorated && (len(o.all) == 0 || o.all[len(o.all)-1].Name != d.Name || strings.Contains(d.Name, ".")) {
		o.begin(d, level)
		return
	}
	var index int
	o.all, index = joined(o.all, d)
	o.open = append(o.open, openDefinition{index, level})
}

// firstWord returns the name that text starts with, or else its first byte.
func firstWord(text string) string {
	end := strings.IndexAny(text, " \t()[]{}<=,;")
	if end < 0 {
		return strings.TrimSuffix(text, ":")
	}
	return strings.TrimSuffix(text[:max(1, end)], ":")
}

func yamlKey(line string, _ scope) (string, scope) {
	key, value, ok := strings.Cut(strings.TrimLeft(line, "- ")+" ", ": ")
	if !ok || strings.ContainsAny(key, "{[") {
		return "", noMembers
	}
	if value = strings.TrimSpace(value); strings.HasPrefix(value, "|") || strings.HasPrefix(value, ">") {
		return strings.Trim(key, `"' `), noMembers
	}
	return strings.Trim(key, `"' `), anyMembers
}

func makeTarget(line string, _ scope) (string, scope) {
	if end := strings.IndexAny(line, ":=?+"); end > 0 {
		return firstWord(line[:end]), noMembers
	}
	return "", noMembers
}

// keyworded reads Python, Ruby and the like.
func keyworded(line string, within scope) (string, scope) {
	line = strings.TrimPrefix(strings.TrimPrefix(line, "async "), "local ")
	keyword := firstWord(line)
	rest := strings.TrimSpace(line[len(keyword):])
	name, _, _ := strings.Cut(strings.TrimPrefix(firstWord(rest), "self."), ":")
	switch keyword {
	case "def", "defp", "defmacro", "function", "func", "proc":
		return name, onlyFunctions
	case "class", "module", "defmodule", "struct":
		return name, anyMembers
	case "type":
		if name != "=" && name != "" {
			return name, noMembers
		}
	case "else", "try", "finally", "except":
		return "", within
	}
	assigns := strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, ": ")
	if assigns && within == anyMembers && !strings.ContainsAny(keyword, `."'`) {
		return keyword, noMembers
	}
	return "", within
}
