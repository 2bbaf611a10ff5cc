package hook

import "github.com/sessionorchestrator/session-orchestrator/internal/host"

func noteFired(*call) (host.Reply, error) { return host.Reply{}, nil }

func holdForBanner(*call) (host.Reply, error) { return host.Reply{}, nil }
