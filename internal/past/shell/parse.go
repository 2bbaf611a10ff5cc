// Package shell tells what a command line of a model's is for. It runs and expands nothing.
package shell

import (
	"path"
	"slices"
	"strings"
)

// maxLine is far above a command that is worth understanding. What follows it is not read.
const maxLine = 4 << 10

// Line is a command line.
type Line struct {
	// Steps are the first commands of its pipelines, without any cd.
	Steps []Step
	// Plain is false for a line with a part that Steps do not show, such as a loop or a substitution.
	Plain bool
	// Edits is true if any part of it is sure to change files, other than temporary ones.
	Edits bool
}

// Step is one command.
type Step struct {
	// Words are the program and its arguments, without quotes. There is at least one.
	Words []string
	// Text is the command as written, with its variables and without its redirections.
	Text string
	// Dir is where it runs, as a slash-separated path.
	Dir string
	// Variables is true if it is given any, and Writes if its output may go to a file.
	Variables, Writes bool
	// Hidden is true if the line can succeed although this step fails.
	Hidden bool
}

// Parse reads a line that starts in the folder dir.
func Parse(text, dir string) Line {
	p := parser{Line: Line{Plain: len(text) <= maxLine}, dir: dir}
	for rest := strings.TrimSpace(text[:min(len(text), maxLine)]); rest != ""; {
		var t token
		t, rest = next(rest)
		p.take(t)
	}
	p.end("")
	return p.Line
}

type parser struct {
	Line
	dir   string
	words []token
	// rest are the words of the command that a pipeline has come to, after its first.
	rest []string
	// piped is set after the first command of a pipeline, and redirect before the target of one.
	piped, writes bool
	redirect      string
	// document is set by a here-document, and ended where its text starts, which is no command.
	document, ended bool
	// open is set after an operator that needs another command, which may be on a later line.
	open bool
}

func (p *parser) take(t token) {
	if p.Plain = p.Plain && !t.expands; p.ended || t.raw == "" || t.raw == "\n" && p.open && !p.document {
		return
	}
	p.open = slices.Contains([]string{"&&", "||", "|", "|&"}, t.raw)
	switch {
	case !t.operator && p.redirect != "":
		toFile := strings.Contains(p.redirect, ">") && !strings.HasSuffix(p.redirect, "&") && lasts(t.text)
		p.writes, p.Edits, p.redirect = p.writes || toFile, p.Edits || toFile, ""
	case !t.operator && p.piped:
		p.writes = p.writes || t.text == "tee" || t.text == "xargs"
		p.rest = append(p.rest, t.text)
	case !t.operator:
		p.words = append(p.words, t)
	case strings.HasPrefix(t.raw, "<<"):
		p.Plain, p.writes, p.document, p.redirect = false, true, true, t.raw
	case t.raw == "\n" && p.document:
		p.ended = true
	case strings.ContainsAny(t.raw, "<>"):
		p.redirect = t.raw
	case t.raw == "|" || t.raw == "|&":
		p.Edits, p.rest, p.piped = p.Edits || edits(p.rest), nil, true
	default:
		p.Plain = p.Plain && (t.raw == "&&" || t.raw == ";" || t.raw == "\n")
		p.end(t.raw)
	}
}

func (p *parser) end(operator string) {
	step := Step{Dir: p.dir, Writes: p.writes, Hidden: p.piped || operator == "&"}
	var raw []string
	for _, word := range p.words {
		if raw = append(raw, word.raw); step.Words != nil || !isAssignment(word.raw) {
			step.Words = append(step.Words, word.text)
		}
	}
	step.Text, step.Variables = strings.Join(raw, " "), len(raw) > len(step.Words)
	p.Edits = p.Edits || edits(step.Words) || edits(p.rest)
	p.words, p.rest, p.piped, p.writes = nil, nil, false, false
	switch {
	case len(step.Words) == 0:
	case step.Words[0] == "cd" && len(step.Words) == 2:
		p.dir = Join(p.dir, step.Words[1])
	default:
		p.Plain = p.Plain && !slices.Contains([]string{"for", "while", "until", "if", "case", "{", "cd", "pushd"}, step.Words[0])
		p.Steps = append(p.Steps, step)
	}
	if operator != "" && operator != "&&" && operator != ")" {
		for i := range p.Steps {
			p.Steps[i].Hidden = true
		}
	}
}

// Join returns where a cd from dir leads.
func Join(dir, to string) string {
	if to = strings.ReplaceAll(to, `\`, "/"); path.IsAbs(to) || strings.HasPrefix(to, "~") || strings.Index(to, ":/") == 1 {
		return path.Clean(to)
	}
	return path.Join(dir, to)
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && name != "" && !strings.ContainsAny(name, `-/."'`)
}

// A token is a word or an operator. That of a blank or a comment is empty.
type token struct {
	raw, text         string
	operator, expands bool
}

const operators = "&|;<>()\n"

func next(text string) (t token, rest string) {
	descriptor := len(text) > 1 && (text[0] == '1' || text[0] == '2') && text[1] == '>'
	switch c := text[0]; {
	case c == ' ' || c == '\t' || c == '\r':
		return t, text[1:]
	case strings.HasPrefix(text, "\\\n") || strings.HasPrefix(text, "\\\r\n"):
		_, rest, _ = strings.Cut(text, "\n")
		return t, rest
	case c == '#':
		comment, _, _ := strings.Cut(text, "\n")
		return t, text[len(comment):]
	case descriptor:
		return next(text[1:])
	case strings.IndexByte(operators, c) < 0:
		return nextWord(text)
	}
	length := 1
	if len(text) > 1 && slices.Contains([]string{"&&", "||", "|&", ">>", ">&", "&>", "<<"}, text[:2]) {
		length = 2
	}
	return token{raw: text[:length], operator: true}, text[length:]
}

func nextWord(text string) (t token, rest string) {
	var word []byte
	var quote byte
	i := 0
	for ; i < len(text) && (quote != 0 || strings.IndexByte(operators+" \t\r", text[i]) < 0); i++ {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != '\'' && c == '\\' && i+1 < len(text) && strings.IndexByte(operators+" \"'$`\\", text[i+1]) >= 0:
			i++ // before anything else it stays, as in a Windows path
			word = append(word, text[i])
		default:
			t.expands = t.expands || quote != '\'' && (c == '`' || strings.HasPrefix(text[i:], "$("))
			word = append(word, c)
		}
	}
	t.raw, t.text, t.expands = text[:i], string(word), t.expands || quote != 0
	return t, text[i:]
}
