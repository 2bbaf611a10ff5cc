package hook

import "github.com/sessionorchestrator/session-orchestrator/internal/host"

func updateStatus(*call) (host.Reply, error) { return host.Reply{}, nil }
