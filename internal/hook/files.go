package hook

import (
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// edited returns the files that the tool call changed in the project where the session began.
func (c *call) edited() []string {
	paths := c.files().Edited
	if len(paths) == 0 || c.state.Root == "" {
		return nil
	}
	return relativeTo(project.At(c.state.Root), c.Dir, paths)
}

func relativeTo(found project.Project, dir string, paths []string) []string {
	var inside []string
	for _, path := range paths {
		if rel, ok := found.Rel(dir, path); ok && rel != "." && !slices.Contains(inside, rel) {
			inside = append(inside, rel)
		}
	}
	return inside
}
