package hook

import "github.com/sessionorchestrator/session-orchestrator/internal/host"

func recallForPrompt(*call) (host.Reply, error) { return host.Reply{}, nil }

func recallForFiles(*call) (host.Reply, error) { return host.Reply{}, nil }
