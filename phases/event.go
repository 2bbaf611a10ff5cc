// Package phases runs the steps of a session start, in a fixed order, and fits what they
// say to two readers: the person at the screen, and the model.
package phases

import "time"

// Host is a coding agent that calls us. The empty Host is a person at a terminal.
type Host string

// The hosts.
const (
	Claude Host = "claude"
	Codex  Host = "codex"
	Gemini Host = "gemini"
	Cursor Host = "cursor"
)

// Source says why a session starts. Hosts may add others, which count as Startup.
type Source string

// The sources.
const (
	Startup Source = "startup"
	Resume  Source = "resume"
	Clear   Source = "clear"
	Compact Source = "compact"
)

// Event is one session start. Only Dir is required.
type Event struct {
	Host Host
	// SessionID is the host's name for the session. Without one, no session is recorded.
	SessionID string
	Source    Source
	// Dir is the folder that the session works in.
	Dir string
	// Attended is true when the host shows that a person is there.
	Attended bool
	// PID is the host's process.
	PID int
	// Version, Model, Effort and PermissionMode are what the running host reported.
	Version, Model, Effort, PermissionMode string
}

// Options are the surroundings of a run. The zero value has an empty environment and the real time.
type Options struct {
	Getenv func(string) string
	Now    time.Time
	// Program is the path by which the model's shell reaches session-orchestrator.
	Program string
	// Only names the phases to run, when that is not all of them.
	Only []string
	// Tools is true when the model is known to have the tools of our MCP server.
	Tools bool
	// Roots are the other folders of a workspace that has several. The model gets their learnings too.
	Roots []string
}

// Status is how a phase ended.
type Status string

// The statuses.
const (
	Ran      Status = "ran"
	Skipped  Status = "skipped"
	Failed   Status = "failed"
	TimedOut Status = "timed-out"
)

// Result is what became of one phase.
type Result struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Reason says why a phase did not run to its end.
	Reason       string  `json:"reason"`
	Milliseconds float64 `json:"ms"`
}

// Report is all that a start has to say.
type Report struct {
	Phases []Result `json:"phases"`
	// Banner is for the person: under 25 lines, with no colour codes.
	Banner string `json:"banner"`
	// Context is for the model: under 10,000 bytes.
	Context string `json:"context"`
}
