package symbol

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
)

const headingSeparator = " > "

// outline builds definitions that each reach to the next one that is not inside it.
type outline struct {
	all  []Definition
	open []openDefinition
}

type openDefinition struct{ index, level int }

// closeTo ends the definitions at a level or deeper, and returns the name of the one that stays open.
func (o *outline) closeTo(level int) string {
	for len(o.open) > 0 && o.open[len(o.open)-1].level >= level {
		o.open = o.open[:len(o.open)-1]
	}
	if len(o.open) == 0 {
		return ""
	}
	return o.all[o.open[len(o.open)-1].index].Name
}

func (o *outline) begin(d Definition, level int) {
	if len(o.open) < maxNesting {
		o.open, o.all = append(o.open, openDefinition{len(o.all), level}), append(o.all, d)
	}
}

// reach makes a line the last of each open definition.
func (o *outline) reach(line int) {
	for _, open := range o.open {
		o.all[open.index].Last = line
	}
}

// sections finds Markdown's headings, each with all that stands under it.
func sections(text string) []Definition {
	var o outline
	lines, fence := strings.Split(text, "\n"), ""
	for i, line := range lines {
		line = strings.TrimSpace(line)
		switch {
		case fence != "":
			if strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
				fence = ""
			}
		case i == 0 && line == "---", strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			fence = strings.TrimSuffix(line, strings.TrimLeft(line, line[:1]))
		case lex.IndentOf(lines[i]) < 4:
			if title, level := heading(line, lines[min(i+1, len(lines)-1)]); level > 0 {
				if outer := o.closeTo(level); outer != "" {
					title = outer + headingSeparator + title
				}
				o.begin(Definition{Name: title, First: i + 1}, level)
			}
		}
		if line != "" {
			o.reach(i + 1)
		}
	}
	return o.all
}

func heading(line, below string) (title string, level int) {
	title, below = strings.TrimLeft(line, "#"), strings.TrimSpace(below)
	switch level = len(line) - len(title); {
	case level > 0 && level <= 6 && lex.IndentOf(title) > 0:
		return strings.TrimSpace(strings.TrimRight(title, "#")), level
	case line == "" || len(below) < 2 || strings.ContainsAny(line[:1], "-*+>|="):
	case strings.Trim(below, "=") == "":
		return line, 1
	case strings.Trim(below, "-") == "":
		return line, 2
	}
	return "", 0
}

// tables finds the [tables] and the keys of TOML and INI.
func tables(text string) []Definition {
	var o outline
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		switch key, _, assigns := strings.Cut(line, "="); {
		case line == "" || line[0] == '#' || line[0] == ';':
			continue
		case line[0] == '[' && !assigns && !strings.Contains(line, ","):
			name, _, _ := strings.Cut(strings.TrimLeft(line, "["), "]")
			o.closeTo(0)
			o.begin(Definition{Name: name, First: i + 1}, 0)
		case assigns && !strings.ContainsAny(strings.TrimSpace(key), " {<>~!") && strings.Count(key, `"`)%2 == 0:
			o.begin(Definition{Name: qualified(o.closeTo(1), strings.Trim(key, "\" \t")), First: i + 1}, 1)
		}
		o.reach(i + 1)
	}
	return o.all
}
