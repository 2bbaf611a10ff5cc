package hook

import "github.com/sessionorchestrator/session-orchestrator/internal/host"

func noteSkill(*call) (host.Reply, error) { return host.Reply{}, nil }

func recordTelemetry(*call) (host.Reply, error) { return host.Reply{}, nil }
