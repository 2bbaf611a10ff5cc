package gemini

import (
	"path/filepath"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

var notes = host.Notes{Folders: noteFolders, File: "GEMINI.md", Heading: "Gemini Added Memories"}

// noteFolders goes by the short name that Gemini CLI gave the folder that it was started in.
func noteFolders(h *host.Host, env *project.Env) (folders []string) {
	found, _ := env.Project()
	known, _ := h.ReadFile(project.Under(h.Folder(env), "projects.json"), "") // without it there are no notes
	for _, root := range []string{env.Dir, found.Root, found.Main} {
		if slug := known.Get("projects").Get(root).Text(); filepath.IsLocal(slug) {
			folders = append(folders, filepath.Join(h.Folder(env), "tmp", slug, "memory"))
		}
	}
	return folders
}
