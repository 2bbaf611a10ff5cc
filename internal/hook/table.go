package hook

import "github.com/sessionorchestrator/session-orchestrator/internal/host"

// A step is one thing that happens at an event. It fails alone.
type step struct {
	name string
	run  func(*call) (host.Reply, error)
}

// aside runs a step on another core, beside those that follow it, none of which needs its work. An event has at most one.
func aside(s step) step {
	return step{s.name, func(c *call) (host.Reply, error) {
		own, done := *c, make(chan host.Reply, 1)
		go func() { done <- own.take([]step{s}, deadlineFor(own.Kind)) }()
		c.aside = done
		return host.Reply{}, nil
	}}
}

// stepsFor is the one table of what happens at each event, in order.
func stepsFor(kind host.Kind) []step {
	var (
		start     = step{"start", runPhases}
		track     = step{"session", trackSession}
		end       = step{"session", endSession}
		upgrade   = step{"upgrade", followUpgrade}
		status    = step{"status", updateStatus}
		fired     = step{"check", noteFired}
		gate      = step{"check", holdForBanner}
		header    = step{"header", keepModel}
		answer    = step{"consent", takeAnswer}
		skill     = step{"telemetry", noteSkill}
		telemetry = step{"telemetry", recordTelemetry}
		byPrompt  = step{"recall", recallForPrompt}
		byTool    = step{"recall", recallForTool}
		saved     = step{"memory", tellOfSave}
		settle    = step{"memory", settleWatches}
		sameFile  = step{"other-agents", warnOfSameFile}
		waiting   = step{"memory", takeInSaves}
		ledgers   = step{"memory", takeInAll}
		subagent  = step{"recall", recallForSubagent}
		documents = step{"stale-documents", warnOfStaleDocuments}
		turn      = step{"hand-over", followTurn}
		remind    = step{"set-up", remindOfFix}
		tool      = step{"set-up", followTool}
	)
	switch kind {
	case host.Start:
		return []step{fired, aside(status), start, upgrade}
	case host.Prompt:
		return []step{track, fired, answer, aside(status), skill, turn, waiting, byPrompt}
	case host.BeforeTool:
		return []step{track, fired, aside(status), gate, skill, waiting, sameFile, remind, byTool, documents}
	case host.AfterTool:
		return []step{track, fired, aside(status), answer, tool, waiting, saved, sameFile, byTool, documents}
	case host.Permission:
		return []step{track, status, answer, waiting}
	case host.Stop:
		return []step{track, fired, status, turn, ledgers, settle}
	case host.StopFailed, host.Interrupt:
		return []step{track, status, turn, waiting}
	case host.ToolFailed:
		return []step{track, status, tool, waiting, byTool}
	case host.SubagentStart:
		return []step{track, subagent}
	case host.Notification, host.Answered:
		return []step{track, status, waiting}
	case host.End:
		return []step{end, status, fired, header, telemetry, turn, ledgers}
	default:
		return []step{track}
	}
}
