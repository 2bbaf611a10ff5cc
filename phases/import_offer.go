package phases

import (
	"os"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// importOffer tells, once for a clone that has no learnings, what other tools remember of it. A start
// that nobody may have seen does not use up the one for a person who is known to be there.
func importOffer(s *start) string {
	own := s.learnings().Total()
	for _, entry := range s.learnings().Best {
		if entry.Scope == memory.User {
			own--
		}
	}
	if own > 0 || s.Host == "" {
		return ""
	}
	found, _ := s.env.Project()
	seen := project.Under(s.env.Dirs.State, "import-offered", project.At(found.Main).Key())
	if seen == "" {
		return ""
	}
	mark := seen
	if !s.Attended {
		mark += "-unattended"
	}
	for _, path := range []string{seen, mark} {
		if _, err := os.Lstat(path); !store.Missing(err) {
			return ""
		}
	}
	sources := memory.In(s.env).Importable()
	if len(sources) == 0 || store.WriteVolatile(mark, store.Private, nil) != nil { // unmarked, it would come every time
		return ""
	}
	return "📥 There is memory to import from " + strings.Join(sources, ", ") + "; see: " + self.Name + " memory import"
}
