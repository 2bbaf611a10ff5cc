package sample

import (
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/handover"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const lastEnd = 16 * time.Hour

// WorkIn plays the events of yesterday's session in a host, which leaves a hand-over.
func WorkIn(env *project.Env, h *host.Host) error {
	then := project.NewEnv(h.Name, env.Dir, env.Program, env.Now.Add(-lastEnd), env.Getenv)
	checkout, _ := then.Project()
	tests := host.Tool{Use: host.Shell, Input: store.Fields{"command": new("go test ./...")}.Encode(), Outcome: transcript.Failed}
	for _, event := range []host.Event{
		{Kind: host.Prompt, Prompt: "Let a customer refund part of an order"},
		{Kind: host.Stop, Answer: "Refund now takes a list of items."},
		{Kind: host.Prompt, Prompt: "Also refund the shipping when the last item goes back"},
		{Kind: host.ToolFailed, Tool: tests},
		{Kind: host.Stop, Answer: "Shipping is refunded with the last item. TestRefundRounding still fails by one cent."},
	} {
		event.Host, event.SessionID, event.Dir = h, "5d1c7e02-8a4f-4b63-9c1e-27f0a6b3d948", env.Dir
		if _, err := handover.Follow(then, checkout, event, []string{"shop/shipping.go", "shop/refund.go"}); err != nil {
			return err
		}
	}
	return nil
}
