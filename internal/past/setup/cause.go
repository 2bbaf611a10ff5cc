package setup

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/shell"
)

// Lack is the kind of thing that a command could not find.
type Lack string

// The kinds.
const (
	Command Lack = "command"
	Script  Lack = "script"
	Module  Lack = "module"
	Flag    Lack = "flag"
	Folder  Lack = "folder"
)

// A sign is what programs print, in lower case, about a thing that they lack.
type sign struct {
	lack Lack
	text string
}

// oldNPM is how an older npm starts to name any file that it lacks.
const oldNPM = "npm err! enoent enoent"

// signs are tried in order. Most count only in a line that names a word of the command.
var signs = [...]sign{
	{Folder, "go.mod file not found"}, {Folder, "does not contain main module"}, {Folder, "cannot find main module"}, {Folder, "could not find `cargo.toml`"},
	{Folder, "could not read package.json"}, {Folder, "no package.json"}, {Folder, "couldn't find a package.json"}, {Folder, "could not find a package.json"},
	{Folder, "no makefile found"}, {Folder, "no justfile found"}, {Folder, "no configuration file provided"}, {Folder, "no pom in this directory"},
	{Folder, "could not locate gemfile"}, {Folder, "no `pyproject.toml` found"}, {Folder, "could not find a pyproject.toml"},
	{Folder, oldNPM},

	{Script, "missing script"}, {Script, "script not found"}, {Script, "no rule to make target"}, {Script, "couldn't find a script named"},
	{Script, "does not contain recipe"}, {Script, "no task "}, {Script, "task not found"}, {Script, "not found in root project"}, {Script, "could not find task"},
	{Script, "unknown command"}, {Script, "no such command"}, {Script, "is not a git command"}, {Script, "is not a docker command"}, {Script, "invalid choice"},
	{Script, "unrecognized subcommand"}, {Script, "don't know how to build task"}, {Script, `" does not exist`}, {Script, `" not found`}, {Script, "can't open file"},

	{Module, "no module named"}, {Module, "cannot find module"}, {Module, "cannot find package"}, {Module, "cannot load such file"},

	{Flag, "unknown flag"}, {Flag, "unknown shorthand flag"}, {Flag, "unknown option"}, {Flag, "unknown argument"}, {Flag, "unknown switch"},
	{Flag, "unrecognized option"}, {Flag, "unrecognized argument"}, {Flag, "unrecognized flag"}, {Flag, "invalid option"}, {Flag, "illegal option"}, {Flag, "bad option"},
	{Flag, "flag provided but not defined"}, {Flag, "unexpected argument"}, {Flag, "no such option"}, {Flag, "unknown compiler option"}, {Flag, "is not expected in this context"},

	{Folder, "file or directory not found"}, {Folder, ": directory not found"}, {Folder, ": lstat "},

	{Command, "command not found"}, {Command, ": not found"}, {Command, "is not recognized as"}, {Command, "executable file not found"}, {Command, "no such file or directory"},
	{Command, "can't cd to"},
}

// maxOutput is far above what a command prints that never got to its work.
const maxOutput = 8 << 10

// A cause is why a step of a line could not start on its work.
type cause struct {
	lack Lack
	step shell.Step
	// missing is the word of the step that names what it lacks, if one does.
	missing string
	// inner is the program that the step's task or script lacks.
	inner string
	// said is the line of output that tells.
	said string
}

// MayLack reports, quickly, whether a call could be a failure worth watching.
func MayLack(call transcript.Entry) bool {
	if call.Outcome == transcript.Failed || call.Outcome == transcript.Succeeded && strings.ContainsAny(call.Text, "|;\n") {
		for range signsIn(call.Output) {
			return true
		}
	}
	return false
}

// signsIn gives each sign with its line. It looks in the first lines: what a program says later comes from its work.
// Only pytest prints a page before it says what it could not import.
func signsIn(output string) iter.Seq2[sign, string] {
	const firstLines = 12
	return func(yield func(sign, string) bool) {
		seen := 0
		for said := range strings.Lines(output) {
			if len(output) > maxOutput {
				return
			}
			if seen >= firstLines && !strings.Contains(said, "E   ModuleNotFoundError") {
				continue
			}
			if said = strings.TrimSpace(term.Plain(said)); said == "" || len(said) > 400 {
				continue
			}
			seen++
			lower := strings.ToLower(said)
			for _, s := range &signs {
				if strings.Contains(lower, s.text) && !yield(s, said) {
					return
				}
			}
		}
	}
}

func causeOf(line shell.Line, output string) (cause, bool) {
	for s, said := range signsIn(output) {
		if found, ok := s.blames(line.Steps, strings.ToLower(said)); ok {
			found.said = said
			return found, true
		}
	}
	return cause{}, false
}

// blames prefers a step that the line names. One that only looks around can lack only a program or a flag.
func (s sign) blames(steps []shell.Step, said string) (best cause, ok bool) {
	for _, step := range steps {
		found, explains := s.explains(step, said)
		switch found.step = step; {
		case !explains || step.Prepares():
		case step.Looks() && (found.missing == "" || s.lack != Flag && s.lack != Command && found.missing != step.Inner()[0]):
		case found.missing != "":
			return found, true
		case !ok:
			best, ok = found, true
		}
	}
	return best, ok
}

func (s sign) explains(step shell.Step, said string) (cause, bool) {
	named := strings.FieldsFunc(strings.Replace(said, s.text, " ", 1), func(r rune) bool { return strings.ContainsRune(" \t'\"`‘’,()[]", r) })
	for i, name := range named {
		named[i] = strings.TrimRight(name, ":.")
	}
	first := func(words []string, is func(word string) bool) (cause, bool) {
		if i := slices.IndexFunc(words, func(word string) bool { return is(strings.ToLower(word)) }); i >= 0 {
			return cause{lack: s.lack, missing: words[i]}, true
		}
		return cause{}, false
	}
	switch s.lack {
	case Folder:
		if !strings.Contains(s.text, "directory not found") && s.text != ": lstat " {
			return cause{lack: Folder}, s.text != oldNPM || strings.Contains(said, "package.json")
		}
		return first(step.Words[1:], func(word string) bool {
			word = path.Clean(strings.TrimSuffix(word, "..."))
			return step.Job() != "" && path.Ext(word) == "" && namesPath(named, word)
		})
	case Flag:
		found, ok := first(step.Words[1:], func(word string) bool { return namesFlag(named, word) })
		found.missing, _, _ = strings.Cut(found.missing, "=")
		return found, ok
	case Module:
		found, _ := first(step.Words[1:], func(word string) bool { return namesPath(named, word) })
		return cause{lack: Module, missing: found.missing}, true
	case Script:
		return first(step.Words[1:], func(word string) bool {
			isFile := s.text == "can't open file" && namesPath(named, word)
			return word != "run" && !strings.HasPrefix(word, "-") && (isFile || slices.Contains(named, word)) && (s.text[0] != '"' || namesTask(said, word))
		})
	}
	if slices.Contains(named, "cd") || strings.Contains(said, ":cd:") {
		return cause{lack: Folder}, slices.ContainsFunc(named, func(name string) bool { return strings.HasSuffix("/"+strings.ToLower(step.Dir), "/"+path.Clean(name)) })
	}
	// A shell names the program last, or last before its complaint. Anywhere else it is the program that complains.
	before, after, _ := strings.Cut(said, s.text)
	before = strings.TrimRight(before, ": ")
	program := strings.Trim(before[strings.LastIndexByte(before, ' ')+1:], `'"‘’`)
	if last, isLast := strings.CutPrefix(after, ": "); isLast {
		program = last
	}
	if found, ok := first([]string{step.Words[0], step.Inner()[0]}, func(word string) bool { return word == program }); ok {
		return found, true
	}
	// A file that the work itself could not open is no program.
	opened := s.text == "no such file or directory" && (program == "enoent" || path.Ext(program) != "")
	return cause{lack: Command, inner: program}, step.Job() != "" && !opened && program != "" && !strings.Contains(program, "/")
}

// namesPath allows for programs that make a path absolute.
func namesPath(named []string, word string) bool {
	return slices.ContainsFunc(named, func(name string) bool { return strings.HasSuffix("/"+path.Clean(name), "/"+path.Clean(word)) })
}

func namesTask(said, word string) bool {
	return strings.Contains(said, `command "`+word+`"`) || strings.Contains(said, `task "`+word+`"`)
}

// namesFlag allows for programs that name a flag with one dash fewer, or with none.
func namesFlag(named []string, word string) bool {
	flag, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	return strings.HasPrefix(word, "-") && flag != "" && slices.ContainsFunc(named, func(name string) bool {
		name, _, _ = strings.Cut(name, "=")
		return strings.TrimLeft(name, "-") == flag
	})
}
