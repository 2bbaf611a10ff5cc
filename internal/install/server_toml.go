package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// setServerTable adds our entry to a TOML file, or takes it out. It splices the text, so no other byte changes.
func (s *settings) setServerTable(header string, wanted bool) (Action, error) {
	text := string(s.parsed)
	program, present, err := serverIn(text, s.Server.Key)
	action := Removed
	switch end := store.LineEnd(s.parsed); {
	case err != nil:
		return Unchanged, err
	case present && !s.isProgram(program):
		return Kept, nil
	case present == wanted && (!wanted || program == s.undo.Program):
		return Unchanged, nil
	case !wanted:
		text = s.cutTables(text, end)
	case present:
		action, text = Updated, s.repointTable(text)
	default:
		if s.undo.Unended = text != "" && !strings.HasSuffix(text, "\n"); s.undo.Unended {
			text += end
		}
		if text != "" {
			text += end
		}
		action, text = Added, text+strings.ReplaceAll(header+"\n"+s.Server.Entry(s.undo.Program), "\n", end)
	}
	if program, present, err = serverIn(text, s.Server.Key); err != nil || present != wanted || wanted && program != s.undo.Program {
		return Unchanged, fmt.Errorf("%q is written in a way that cannot be edited: give each server a table, such as %s", s.Server.Key, header)
	}
	s.text = []byte(text)
	return action, nil
}

// serverIn returns the program of the server that has our name.
func serverIn(text, key string) (program string, present bool, err error) {
	var file map[string]any
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			return "", false, fmt.Errorf("line %d is not valid TOML", line)
		}
		return "", false, errors.New("not valid TOML")
	}
	servers, _ := file[key].(map[string]any)
	entry, present := servers[self.Name].(map[string]any)
	program, _ = entry["command"].(string)
	return program, present, nil
}

// table is where one is in a text: from the line of its header to that of the next.
type table struct {
	start, end int
	// command is the value of that key, in the server's own table.
	command unstable.Range
}

// ownTables returns our server's table and those under it, in a text that is valid.
func (s *settings) ownTables(text string) (own []table) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	depth := 0 // of the table that we are in, if it is ours
	for parser.NextExpression() {
		expression := parser.Expression()
		var names []string
		start := len(text)
		for keys := expression.Key(); keys.Next(); {
			names, start = append(names, string(keys.Node().Data)), min(start, int(keys.Node().Raw.Offset))
		}
		if expression.Kind == unstable.KeyValue {
			if depth == 2 && slices.Equal(names, []string{"command"}) {
				own[len(own)-1].command = expression.Value().Raw
			}
			continue
		}
		if start = strings.LastIndexByte(text[:start], '\n') + 1; depth > 0 {
			own[len(own)-1].end = start
		}
		if depth = 0; len(names) > 1 && names[0] == s.Server.Key && names[1] == self.Name {
			own, depth = append(own, table{start: start, end: len(text)}), len(names)
		}
	}
	return own
}

func (s *settings) repointTable(text string) string {
	for _, t := range s.ownTables(text) {
		if at := t.command; at.Length > 0 {
			return text[:at.Offset] + string(store.Quote(s.undo.Program)) + text[at.Offset+at.Length:]
		}
	}
	return text
}

// cutTables takes each out with the blank line before it. Comments and blank lines after it belong to what follows.
func (s *settings) cutTables(text, lineEnd string) string {
	for i, t := range slices.Backward(s.ownTables(text)) {
		at, end := t.start, t.start
		for line := range strings.Lines(text[t.start:t.end]) {
			at += len(line)
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				end = at
			}
		}
		before, after := text[:t.start], text[end:]
		if rest, ok := strings.CutSuffix(before, lineEnd); ok && strings.HasSuffix(rest, "\n") {
			before = rest
		} else if before == "" {
			after = strings.TrimPrefix(after, lineEnd)
		}
		if text = before + after; s.undo.Unended && after == "" && i == 0 {
			text = strings.TrimSuffix(text, lineEnd)
		}
	}
	return text
}
