package hook

import "github.com/sessionorchestrator/session-orchestrator/internal/host"

func warnOfStaleDocuments(*call) (host.Reply, error) { return host.Reply{}, nil }
