package hook

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

const maxSameFiles = 3

// warnOfSameFile says, once for a file, that another live session in this clone has edited it too.
// Where a host's model hears nothing before an edit, only the person is told then, and the model after it.
func warnOfSameFile(c *call) (reply host.Reply, err error) {
	if len(c.files().Edited) == 0 || c.SessionID == "" ||
		c.Kind == host.AfterTool && slices.Contains(c.Host.Hears, host.BeforeTool) {
		return reply, nil
	}
	here, inProject := c.env.Project()
	if !inProject {
		return reply, nil
	}
	toPerson, toModel := func(file string) string { return "same-file-said:" + file }, func(file string) string { return "same-file:" + file }
	files := slices.DeleteFunc(relativeTo(here, c.Dir, c.files().Edited), func(file string) bool { return c.seen(toModel(file)) })
	if len(files) == 0 {
		return reply, nil
	}
	facts, keys := map[string]string{}, []string(nil)
	for _, other := range c.sessions.List() {
		for _, file := range files {
			if facts[file] == "" && len(facts) < maxSameFiles && slices.Contains(other.Edited, file) && c.worksBeside(other, here) {
				facts[file], keys = sameFileFact(file, other, here), append(keys, toPerson(file))
				if c.TakesContext() {
					keys = append(keys, toModel(file))
				}
			}
		}
	}
	news := c.claim(keys...)
	var lines []string
	for _, file := range files {
		if slices.Contains(news, toPerson(file)) {
			reply = join(reply, host.Reply{Message: "⚠ " + facts[file]})
		}
		if slices.Contains(news, toModel(file)) {
			lines = append(lines, facts[file])
		}
	}
	if lines != nil {
		reply.Context = term.Frame("Another session is working on the same file. In this checkout, read the file again and keep its changes; "+
			"in another worktree, keep your change small, since the two will have to be merged.", lines)
	}
	return reply, nil
}

// worksBeside reports whether another session is live in a worktree of the same clone.
func (c *call) worksBeside(other session.State, here project.Project) bool {
	// Some hosts report the end of a cleared session only when they quit.
	replaced := c.state.Cleared && other.Process == c.state.Process && !other.SeenAt.After(c.state.StartedAt)
	if other.ID == c.SessionID || replaced || other.Abandoned(c.env.Now) {
		return false
	}
	if other.Root == here.Root {
		return true
	}
	there, ok := project.Find(other.Root, c.env.Getenv)
	return ok && there.Root == other.Root && here.CommonDir != "" && there.CommonDir == here.CommonDir
}

func sameFileFact(file string, other session.State, here project.Project) string {
	where := "in this checkout"
	if other.Root != here.Root {
		where = "in the worktree " + other.Root
		if other.Branch != "" {
			where += " (" + other.Branch + ")"
		}
	}
	title := cmp.Or(all.Named(other.Host).Title, other.Host)
	return term.CutBytes(term.Scrub(fmt.Sprintf("%s was also edited by another live %s session, %s", file, title, where)), 300)
}
