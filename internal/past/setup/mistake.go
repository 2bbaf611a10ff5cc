package setup

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/past/shell"
)

// Mistake is what a command must have in common with one that failed, to fail too.
type Mistake struct {
	Lack Lack
	// Dir is the folder in which it is one, or empty for any.
	Dir string
	// Words are the program and the arguments that matter.
	Words []string
}

func (c cause) mistake() Mistake {
	words := c.step.Words
	switch {
	case c.lack == Command && c.missing == words[0] && !strings.Contains(c.missing, "/"):
		return Mistake{Lack: Command, Words: words[:1]}
	case c.lack == Flag:
		flag := []string{c.missing}
		if own, _ := cutAtDashes(c.step.Inner()); !hasFlag(own, c.missing) {
			flag = []string{"--", c.missing}
		}
		return Mistake{Lack: Flag, Words: slices.Concat(subject(c.step.Inner()), flag)}
	case c.lack == Script && c.missing == c.step.Inner()[0]: // unknown to the program that was to start it
		return Mistake{Lack: Script, Words: words[:slices.Index(words, c.missing)+1]}
	case c.missing != "":
		words = words[:slices.Index(words, c.missing)+1]
	}
	return Mistake{Lack: c.lack, Dir: c.step.Dir, Words: words}
}

// Origin is the mistake as its learning keeps it: "fix:script in .: make test".
func (m Mistake) Origin() string {
	key := "fix:" + string(m.Lack)
	if m.Dir != "" {
		key += " in " + m.Dir
	}
	return key + ": " + strings.Join(m.Words, " ")
}

// MistakeOf reads an Origin. Any other text gives a mistake that no command makes.
func MistakeOf(origin string) Mistake {
	key, ok := strings.CutPrefix(origin, "fix:")
	if !ok {
		return Mistake{}
	}
	where, words, _ := strings.Cut(key, ": ")
	lack, dir, _ := strings.Cut(where, " in ")
	return Mistake{Lack: Lack(lack), Dir: dir, Words: strings.Fields(words)}
}

// MadeBy returns the step of a line that makes the mistake again, if one does.
func (m Mistake) MadeBy(line shell.Line) (shell.Step, bool) {
	if i := slices.IndexFunc(line.Steps, m.madeBy); i >= 0 && !slices.ContainsFunc(line.Steps[:i], shell.Step.Prepares) {
		return line.Steps[i], true
	}
	return shell.Step{}, false
}

func (m Mistake) madeBy(step shell.Step) bool {
	if m.Lack == Flag {
		step.Words = step.Inner()
	}
	words, wanted := strings.Fields(strings.Join(step.Words, " ")), strings.Fields(strings.Join(m.Words, " "))
	if len(wanted) == 0 || m.Dir != "" && m.Dir != step.Dir {
		return false
	}
	if m.Lack == Flag {
		flag := wanted[len(wanted)-1]
		among, passedOn := cutAtDashes(words)
		if wanted = wanted[:len(wanted)-1]; slices.Contains(wanted, "--") {
			among = passedOn
		}
		if wanted, _ = cutAtDashes(wanted); !hasFlag(among, flag) {
			return false
		}
	}
	if m.Lack != Command && m.Lack != Flag && slices.ContainsFunc(words[min(len(wanted), len(words)):], movesElsewhere) {
		return false
	}
	if m.Lack != Flag && step.Variables { // such as PATH or PYTHONPATH, which may be the very fix
		return false
	}
	return len(words) >= len(wanted) && slices.Equal(words[:len(wanted)], wanted)
}

// cutAtDashes parts a program's own words from those that it passes on, where the same flag means something else.
func cutAtDashes(words []string) (own, passedOn []string) {
	if i := slices.Index(words, "--"); i >= 0 {
		return words[:i], words[i+1:]
	}
	return words, nil
}

func hasFlag(words []string, flag string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return word == flag || strings.HasPrefix(word, flag+"=") })
}

func movesElsewhere(word string) bool {
	flag, _, _ := strings.Cut(word, "=")
	return slices.Contains([]string{"-C", "-f", "-w", "--workspace", "--workspaces", "--prefix", "--filter", "--cwd", "--manifest-path"}, flag)
}
