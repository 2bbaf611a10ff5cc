package past

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Strange returns the path of a host's latest transcript that tells either way, if that is one whose format
// we do not understand: it has lines that are unknown to us, or answers, and yet no prompt.
func Strange(env *project.Env, h *host.Host) (path string, ok bool) {
	const latest, mostEntries = 8, 2000
	sources := h.Sessions(env, false)
	slices.SortFunc(sources, func(a, b transcript.Source) int { return b.Modified.Compare(a.Modified) })
	for _, source := range sources[:min(latest, len(sources))] {
		var about transcript.About
		var entries, unknown, prompts, answers int
		_, err := h.Transcripts.Read(source, transcript.Cursor{}, func(e transcript.Entry) bool {
			about.Take(e)
			switch entries++; e.Kind {
			case transcript.Unknown:
				unknown++
			case transcript.Prompt, transcript.Slash:
				prompts++
			case transcript.Answer:
				answers++
			}
			return prompts == 0 && entries < mostEntries
		})
		switch {
		case err != nil || about.Subagent:
		case prompts > 0:
			return "", false
		case unknown > 1 || unknown == 1 && (entries == 1 || answers > 0) || answers > 2:
			return source.Path, true
		}
	}
	return "", false
}
