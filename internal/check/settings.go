package check

import (
	"cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/anywhere"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// isFull lets the project decide, then the owner, and then whether anywhere-agents is in use.
func isFull(env *project.Env, root anywhere.Root) bool {
	banner := cmp.Or(env.Config().SessionBanner, env.Owner().SessionBanner)
	return banner == "full" || banner == "" && root.Kind != ""
}

// Gated reports whether the project or the owner has turned the banner's gate on, and no variable off.
func Gated(env *project.Env) bool {
	return !yesno.No(env.Getenv("SO_BANNER_GATE")) && !yesno.No(env.Getenv("AGENT_CONFIG_GATES")) &&
		(env.Config().BannerGate || env.Owner().BannerGate)
}
