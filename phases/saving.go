package phases

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
)

// howToSave names the way that needs no permission: our tool, where the model has it. The
// command has single quotes, since in double ones a shell would run what an insight has in backticks.
func howToSave(s *start) string {
	const when = "When you find out something about this project that a later session would have to find out again " +
		"(a cause, a trap, a convention, a command that works), save it; never a secret.\n"
	command := all.Call(s.env) + " memory add --subject 'short name' --insight 'what is true, and why'"
	tool, registered := s.host.ToolName(s.env, host.RememberTool)
	if s.tools {
		tool = host.RememberTool
	} else if !registered {
		return when + "Run: " + command + " (add --anchor PATH#SYMBOL if it is about code)"
	}
	return when + "Call the tool " + tool + " of the MCP server " + self.Name + ", with anchors if it is about code. Its " +
		host.RecallTool + " searches the notes, " + host.ReviseTool + " confirms, rewords or retires one, and " +
		host.SessionsTool + " searches earlier sessions.\nOnly without those tools, run: " + command
}
