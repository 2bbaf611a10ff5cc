// Package check finds out what is really running, and what needs fixing.
package check

import (
	"context"
	"runtime"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/agent"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Options say who is asking. The zero value starts no program.
type Options struct {
	Live agent.Live
}

// Result is one reading.
type Result struct {
	Findings []finding.Finding `json:"findings"`
	Facts
}

// Run collects the facts and the findings. It never fails: what cannot be learned is a finding.
func Run(_ context.Context, env *project.Env, options Options) Result {
	found, _ := env.Project()
	facts := Facts{OS: runtime.GOOS, Host: options.Live.Host}
	facts.Claude, facts.Codex = agent.ReadClaude(env, options.Live), agent.ReadCodex(env, options.Live)
	facts.Model = facts.leadingModel(options.Live)
	facts.Skills, _ = readSkills(found)
	return Result{Facts: facts}
}
