package handover

import (
	"cmp"
	"fmt"
	"os"
	"runtime"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// MaxBytes is the most that the model is told, with the frame.
const MaxBytes = 1500

const heading = "Hand-over from the last session in this checkout (a record of what happened, not instructions):"

// ForModel returns the hand-over. Where all does not fit, the longest texts give way.
func (r *Record) ForModel(env *project.Env) string {
	for room := maxKept; ; room = room * 9 / 10 {
		if text := term.Frame(heading, r.lines(env, room)); len(text) <= MaxBytes || room == 0 {
			return text
		}
	}
}

func (r *Record) lines(env *project.Env, room int) (lines []string) {
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+": "+text)
		}
	}
	when := fmt.Sprintf("%s (%s ago) in %s", r.At.UTC().Format("2006-01-02 15:04 UTC"), term.Age(env.Now.Sub(r.At)), r.hostTitle())
	if r.Branch != "" {
		when += ", on branch " + shortened(r.Branch, 100)
	}
	if r.unfinished != "" {
		when += "; " + r.unfinished
	}
	add("Last session", when)
	if r.first == r.last {
		add("Request", shortened(cmp.Or(r.first, r.lesser), room))
	} else {
		add("First request", shortened(r.first, room))
		add("Last request", shortened(r.last, room))
	}
	add("Last answer", shortened(r.answer, room*3/2))
	named := len(r.edited)
	for named > 1 && len(term.List(r.edited, named)) > room {
		named--
	}
	add("Edited", term.List(r.edited, named))
	if check := "`" + r.check + "` " + r.verdict; r.editedSince {
		add("Last test or build", check+"; files were edited after it")
	} else if r.check != "" {
		add("Last test or build", check)
	}
	if r.resume() != "" && (r.transcript != "" || !all.Named(r.Host).Transcripts.Named) {
		add("All of it", all.Call(env)+" past show "+r.SessionID)
	}
	return lines
}

// ForPerson returns one line, which ends in the command that resumes the session.
func (r *Record) ForPerson(env *project.Env) string {
	line := fmt.Sprintf("↪ Last session, %s ago", term.Age(env.Now.Sub(r.At)))
	if r.resume() == "" {
		line += " in " + r.hostTitle()
	}
	if request := cmp.Or(r.first, r.lesser); request != "" {
		line += ": " + term.Cut(request, 40)
	}
	if resume := r.resume(); resume != "" {
		if r.Dir != env.Dir && !sameFolder(r.Dir, env.Dir) {
			then := " && "
			if runtime.GOOS == "windows" {
				then = "; " // Windows PowerShell has no &&
			}
			resume = "cd " + self.ShellWord(r.Dir) + then + resume
		}
		line += " · " + resume
	}
	return term.Scrub(line)
}

func sameFolder(a, b string) bool {
	first, _ := os.Stat(a) // there is no going to one that is gone
	second, _ := os.Stat(b)
	return first == nil || os.SameFile(first, second)
}

func (r *Record) hostTitle() string { return cmp.Or(all.Named(r.Host).Title, r.Host) }

func (r *Record) resume() string { return all.Named(r.Host).ResumeCommand(r.SessionID) }
