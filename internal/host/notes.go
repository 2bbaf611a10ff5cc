package host

import "github.com/sessionorchestrator/session-orchestrator/internal/project"

// Notes is the memory that a host's own model keeps, as Markdown, for us to import.
type Notes struct {
	// Folders lists where those on the project may be, likeliest first.
	Folders func(*Host, *project.Env) []string
	// File is its instructions, in its folder and in a project, if it saves facts there under Heading.
	File, Heading string
}
