// Package symbol finds the definitions in a file by their names, without a parser for each language.
package symbol

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

const (
	maxNesting   = 16  // of the definitions that are found
	maxCompared  = 100 // bytes of a name, in looking for the nearest
	maxSuggested = 5
)

// Definition is a function, a type, a constant, a key or a section, with its decorators.
type Definition struct {
	// Name has those of the definitions around it first, with dots between.
	Name string
	// First and Last are lines, from 1.
	First, Last int
}

// File is the definitions of one file, in order.
type File struct {
	path     string
	headings bool
	all      []Definition
}

// Read goes by a file's name, as the lexer does.
func Read(path, text string) File {
	f, syntax := File{path: path}, lex.SyntaxOf(path, text, lex.Plain)
	switch syntax.Kind {
	case "md", "markdown", "mdx", "mdc":
		f.headings, f.all = true, sections(text)
	case "toml", "ini", "cfg":
		f.all = tables(text)
	default:
		if name := indentedNamer(syntax); name != nil {
			f.all = indented(text, syntax, name)
		} else if !syntax.Prose {
			f.all = braced(text, syntax)
		}
	}
	return f
}

// Named returns the definitions that a name could mean. One that has exactly that name hides those that only end in it.
func (f File) Named(name string) []Definition {
	name = f.spelling(name)
	found := f.matching(func(has string) bool { return has == name })
	if len(found) == 0 {
		found = f.matching(func(has string) bool { return strings.HasSuffix(has, f.separator()+name) })
	}
	return found
}

func (f File) matching(wanted func(name string) bool) []Definition {
	return slices.DeleteFunc(slices.Clone(f.all), func(d Definition) bool { return !wanted(f.spelling(d.Name)) })
}

func (f File) separator() string {
	if f.headings {
		return headingSeparator
	}
	return "."
}

// spelling makes one name of (*T).Run, T::Run and T#Run(), and of a heading and the link to it.
func (f File) spelling(name string) string {
	if !f.headings {
		return strings.NewReplacer("::", ".", ".#", ".", "#", ".", "(", "", ")", "", "*", "").Replace(strings.TrimPrefix(strings.TrimSpace(name), "#"))
	}
	parts := strings.Split(strings.ToLower(name), headingSeparator)
	for i, part := range parts {
		parts[i] = strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' {
				return r
			}
			return -1
		}, part)
	}
	return strings.Join(parts, headingSeparator)
}

// One returns the only definition of a name. Its error is a *term.Problem that says what to type instead.
func (f File) One(name string) (Definition, error) {
	found := f.Named(name)
	if len(found) == 1 {
		return found[0], nil
	}
	problem := &term.Problem{What: fmt.Sprintf("%s defines no %q", f.path, name), Next: "name its lines, as " + f.path + ":12-20"}
	var choices []string
	if len(found) > 1 {
		problem.What = fmt.Sprintf("%s defines %q %d times", f.path, name, len(found))
		for _, d := range found[:min(len(found), maxSuggested)] {
			if len(f.Named(d.Name)) == 1 {
				choices = append(choices, f.path+"#"+d.Name)
			} else {
				choices = append(choices, fmt.Sprintf("%s:%d-%d", f.path, d.First, d.Last))
			}
		}
		problem.Next = "choose one: " + strings.Join(choices, ", ")
	} else if choices = f.nearest(name); len(choices) > 0 {
		problem.Next = "the nearest names there: " + strings.Join(choices, ", ")
	}
	return Definition{}, problem
}

// nearest compares a name with as many of each definition's last parts as it has itself.
func (f File) nearest(name string) []string {
	type candidate struct {
		name     string
		distance int
	}
	wanted := strings.ToLower(f.spelling(name))
	candidates := make([]candidate, len(f.all))
	for i, d := range f.all {
		parts := strings.Split(d.Name, f.separator())
		parts = parts[max(0, len(parts)-1-strings.Count(wanted, f.separator())):]
		own := strings.ToLower(f.spelling(strings.Join(parts, f.separator())))
		candidates[i] = candidate{d.Name, EditDistance(wanted[:min(len(wanted), maxCompared)], own[:min(len(own), maxCompared)])}
		if len(own) > 2 && (strings.Contains(own, wanted) || strings.Contains(wanted, own)) {
			candidates[i].distance = min(candidates[i].distance, 2)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.distance - b.distance })
	var names []string
	for _, c := range candidates {
		if len(names) < maxSuggested && !slices.Contains(names, c.name) {
			names = append(names, c.name)
		}
	}
	return names
}

// EditDistance is how many bytes must be added, dropped or changed to make one name of the other.
func EditDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// joined adds a definition, or lengthens the last of its name if only that one's own parts came between:
// overloads are one definition, and so are a property and its setter.
func joined(all []Definition, d Definition) (_ []Definition, index int) {
	for i := len(all) - 1; i >= max(0, len(all)-maxNesting); i-- {
		if all[i].Name == d.Name {
			all[i].Last = d.Last
			return all, i
		}
		if !strings.HasPrefix(all[i].Name, d.Name+".") {
			break
		}
	}
	return append(all, d), len(all)
}

func qualified(outer, name string) string {
	if outer == "" {
		return name
	}
	return outer + "." + name
}

// lineCounter gives the lines of offsets, quickly when each is near the last.
type lineCounter struct {
	text           string
	offset, breaks int
}

func (c *lineCounter) at(offset int32) int {
	if to := int(offset); to >= c.offset {
		c.breaks += strings.Count(c.text[c.offset:to], "\n")
	} else {
		c.breaks -= strings.Count(c.text[to:c.offset], "\n")
	}
	c.offset = int(offset)
	return c.breaks + 1
}
