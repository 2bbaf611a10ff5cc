package imports

import (
	"path/filepath"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const serenaFolder = ".serena/memories"

func serenaPlaces(env *project.Env) []string {
	return append(inProject(serenaFolder)(env), project.Under(env.Dirs.Home, serenaFolder, "global"))
}

func readSerena(r *reader, path string) {
	r.each(descend(path, serenaFolder, "memories"), ".md", func(file, name string) {
		if _, below, ok := strings.Cut(filepath.ToSlash(file), "/"+serenaFolder+"/"); ok {
			name = below // whichever folder was named
		}
		if p, ok := r.page(file); ok {
			r.addPage(Entry{Subject: stem(name), Origin: name, Personal: strings.HasPrefix(name, "global/")}, p, 0)
		}
	})
}
