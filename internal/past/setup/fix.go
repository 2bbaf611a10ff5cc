package setup

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/shell"
)

// Fix says that one command fails here, and that another works.
type Fix struct {
	Fails, Works string
	// Said is what the first printed.
	Said    string
	Mistake Mistake
}

// Type is that of the learnings that fixes are saved as.
const Type = "setup-fix"

// Subject names the fix in a list.
func (f Fix) Subject() string {
	return fmt.Sprintf("`%s` fails here, `%s` works", term.CutBytes(f.Fails, 34), term.CutBytes(f.Works, 34))
}

// Insight tells all of it.
func (f Fix) Insight() string {
	return fmt.Sprintf("`%s` fails here (%s). `%s` works.", f.Fails, term.CutBytes(strings.Join(strings.Fields(f.Said), " "), 140), f.Works)
}

// Fields is the stored form of a fix that is not saved yet.
func (f *Fix) Fields() store.Fields {
	return store.Fields{"fails": &f.Fails, "works": &f.Works, "said": &f.Said, "lack": (*string)(&f.Mistake.Lack), "dir": &f.Mistake.Dir, "words": &f.Mistake.Words}
}

// fixedBy returns the fix, if a line that worked has a step for the job that failed.
func (c cause) fixedBy(failed, worked shell.Line, output string) (Fix, bool) {
	if !worked.Plain || !inside(c.step) {
		return Fix{}, false
	}
	var prepared []string
	for _, step := range worked.Steps {
		switch again := slices.ContainsFunc(failed.Steps, func(s shell.Step) bool { return s.Text == step.Text && s.Dir == step.Dir }); {
		case step.Prepares():
			prepared = append(prepared, step.Text+" && ")
		case step.Looks() != c.step.Looks():
			if !step.Looks() {
				return Fix{}, false
			}
		case inside(step) && (c.sameJob(step) || again && prepared != nil && step.Text == c.step.Text):
			if c.lack == Flag && step.Dir == c.step.Dir { // of no matter to a flag
				step.Dir, c.step.Dir = ".", "."
			}
			fix := Fix{Fails: goTo(c.step) + c.step.Text, Works: goTo(step) + strings.Join(prepared, "") + step.Text, Said: c.said, Mistake: c.mistake()}
			worksTruly := (!step.Hidden || step.Looks() || !shell.Complains(output)) && (prepared != nil || !fix.Mistake.madeBy(step))
			return fix, worksTruly && len(fix.Fails) <= maxCommand && len(fix.Works) <= maxCommand && !secret.Contains(fix.Works)
		case !again && !step.Looks():
			return Fix{}, false // it may have installed or made what was lacking
		}
	}
	return Fix{}, false
}

func inside(step shell.Step) bool {
	return filepath.IsLocal(step.Dir) && !strings.Contains(step.Dir, "~") && !strings.Contains(step.Dir, "$")
}

func goTo(step shell.Step) string {
	switch {
	case step.Dir == ".":
		return ""
	case strings.Contains(step.Dir, " "):
		return `cd "` + step.Dir + `" && `
	}
	return "cd " + step.Dir + " && "
}

func (c cause) sameJob(step shell.Step) bool {
	before, after := c.step.Inner(), step.Inner()
	was, is := c.step.Job(), step.Job()
	sameTool, moved := filepath.Base(before[0]) == filepath.Base(after[0]), step.Dir != c.step.Dir
	renamed := alike(filepath.Base(before[0]), filepath.Base(after[0])) || runsPackages(before[0]) && runsPackages(after[0])
	// A project's own "check" often runs its tests and linters.
	standsIn := is == shell.Check && was != shell.Install && was != shell.Start && was != shell.Build && (sameTool && c.lack == Script || step.Program() == "make")
	sameKind := was != "" && was == is || was != "" && standsIn
	switch {
	case was != "" && is != "" && !sameKind, was != shell.Install && is == shell.Install:
		return false
	case slices.Equal(before, after): // elsewhere, or started in another way
		return moved || c.step.Text != step.Text
	case c.lack == Flag:
		return sameTool && sameRequest(before, after) && (!step.Looks() || before[len(before)-1] == after[len(after)-1])
	case len(after) > 1 && endsWith(before, after): // without a program that was only to start it
		return true
	case c.inner != "":
		return c.inner == filepath.Base(after[0])
	case step.Looks():
		return before[0] == "rg" && after[0] == "grep" || before[0] == "fd" && after[0] == "find" || renamed && slices.Equal(before[1:], after[1:])
	case c.lack == Module && c.missing == "":
		return len(before) > 1 && slices.Equal(before[1:], after[1:])
	case c.lack == Folder:
		return sameKind && (moved || !sameTool || c.missing != "" || slices.ContainsFunc(after, movesElsewhere))
	case c.lack == Command:
		return sameKind || len(before) > 1 && len(after) >= len(before) && endsWith(after, before[1:]) && (renamed || len(before) > 2 || strings.Contains(before[1], ".")) ||
			renamed && slices.Equal(subject(before)[1:], subject(after)[1:]) && (len(before) == 1 || len(after) > 1 && before[1] == after[1])
	}
	// What is left is a task, script or module with another name.
	retried := sameTool && !moved && slices.Contains(after, c.missing) && strings.Contains(strings.ToLower(c.said), "script") && !slices.ContainsFunc(after, movesElsewhere)
	if retried || slices.ContainsFunc(after, func(word string) bool { return otherVariant(c.missing, word) }) {
		return false
	}
	return sameKind || sameTool && !moved && slices.ContainsFunc(after[1:], func(word string) bool { return word != c.missing && alike(word, c.missing) })
}

// sameRequest reports whether a program was given the same subcommands, and at least half of the arguments that were not at fault.
func sameRequest(before, after []string) bool {
	named, kept := subject(before), 0
	for _, word := range before[1:] {
		if slices.Contains(after, word) {
			kept++
		}
	}
	return slices.Equal(named[1:], after[1:min(len(named), len(after))]) && 2*kept >= len(before)-2 &&
		!slices.ContainsFunc(subject(after)[1:], func(word string) bool { return word != "run" && !slices.Contains(before, word) })
}

func runsPackages(program string) bool {
	return slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, program)
}

func endsWith(words, end []string) bool {
	return len(words) > len(end) && slices.Equal(words[len(words)-len(end):], end)
}

// otherVariant is true of "test:e2e" and "test:unit", and of "lint" and "lint:fix".
func otherVariant(wanted, used string) bool {
	task, variant, _ := strings.Cut(wanted, ":")
	other, found := strings.CutPrefix(used, task+":")
	return found && other != variant && (variant != "" || other == "fix" || other == "watch")
}

// subject returns the program and the subcommands: the plain words before the first flag or path.
func subject(words []string) []string {
	end := 1
	for end < min(len(words), 3) && strings.Trim(words[end], "abcdefghijklmnopqrstuvwxyz:") == "" {
		end++
	}
	return words[:end]
}

// alike is true of "python" and "python3", and of "migrate" and "db:migrate".
func alike(a, b string) bool {
	return min(len(a), len(b)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a))
}
