package phases

import (
	"github.com/sessionorchestrator/session-orchestrator/internal/check"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/header"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
)

// headerBlocks opens the full banner in a host. On a terminal the command draws its own.
func (s *start) headerBlocks(facts check.Facts) []block {
	if s.Host == "" || s.Source == Compact {
		return nil
	}
	launches := header.LaunchesOf(s.env)
	launch, cleared := s.clearedLaunch(launches)
	if !cleared {
		launch.Facts = header.Read(s.env, header.Sources{Check: facts, Learnings: s.learnings, History: s.history, Own: s.live()})
	}
	if s.SessionID != "" {
		// If it cannot be kept, /clear takes a fresh reading.
		_ = launches.Keep(header.Launch{Host: string(s.Host), PID: s.PID, Session: s.SessionID, Facts: launch.Facts}, launch.Session)
	}
	return []block{say(person, rankHeader, header.InHost(launch.Facts, s.env.Getenv))}
}

func (s *start) live() host.Live {
	return host.Live{Host: s.host.Name, SessionID: s.SessionID, Version: s.Version, Model: s.reportedModel(), Effort: s.Effort, PermissionMode: s.PermissionMode}
}

// reportedModel is the last one that the host named. A start after /clear or a compaction may name none.
func (s *start) reportedModel() string {
	if s.Model != "" || s.Source == Startup {
		return s.Model
	}
	if launch, cleared := s.clearedLaunch(header.LaunchesOf(s.env)); cleared {
		return launch.Model()
	}
	own, _ := session.In(s.env.Dirs).Read(s.SessionID)
	return own.Model
}

// clearedLaunch returns, after /clear, the window's launch with the model that was last reported.
func (s *start) clearedLaunch(launches header.Launches) (header.Launch, bool) {
	if s.Source != Clear {
		return header.Launch{}, false
	}
	launch, ok := launches.Cleared(string(s.Host), s.PID)
	// Codex leaves the cleared session open, so no end has passed its model on.
	before, _ := session.In(s.env.Dirs).Read(launch.Session)
	launch.Report(before.Model)
	launch.Report(s.Model)
	return launch, ok
}
