package host

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Sessions lists the host's transcripts. With quick it may leave out old ones, and those of other projects.
func (h *Host) Sessions(env *project.Env, quick bool) []transcript.Source {
	if h.Transcripts == nil {
		return nil
	}
	folder := h.Home.In(env.Dirs.Home, env.OwnPath)
	if folder == "" {
		return nil
	}
	here, _ := env.Project()
	return h.Transcripts.List(transcript.Search{Folder: folder, Home: env.Dirs.Home, Getenv: env.OwnPath, Root: here.Root, Quick: quick})
}

// ResumeCommand returns what to type to go on with a session. There is none for an id that a shell would not take as it is.
func (h *Host) ResumeCommand(sessionID string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	if h.Transcripts == nil || h.Transcripts.Resume == "" || sessionID == "" || len(sessionID) > 80 || sessionID[0] == '-' || strings.Trim(sessionID, plain) != "" {
		return ""
	}
	return h.Transcripts.Resume + sessionID
}
