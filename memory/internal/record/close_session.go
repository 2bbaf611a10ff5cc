package record

import (
	"cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

// RecordClosed records a session in the project where it began: as completed if its
// end came, and otherwise as abandoned. One that never started, or
// whose project is gone or keeps no memory, leaves no record.
func RecordClosed(s session.State, getenv func(string) string) error {
	if s.StartedAt.IsZero() || s.Root == "" {
		return nil
	}
	// A host may remove a session's worktree before it sends the end.
	for _, root := range []string{s.Root, s.Main} {
		p, ok := project.Find(root, getenv)
		if !ok || p.Root != root {
			continue
		}
		if !p.Config(s.Host).Persistence {
			return nil
		}
		return RecordSession(p, project.UserDirs(getenv), Ending{
			ID: s.ID, Host: s.Host, Branch: s.Branch, FilesEdited: s.Edited,
			Started: s.StartedAt, Completed: cmp.Or(s.EndedAt, s.SeenAt), Abandoned: s.EndedAt.IsZero(),
		})
	}
	return nil
}
