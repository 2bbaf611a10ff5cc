// Package anywhere checks a project that is set up by anywhere-agents. It only ever reads
// that tool's files, and words its findings as that tool's own banner does.
package anywhere

import (
	"os"
	"path/filepath"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Kind says how a project is related to anywhere-agents. It is empty for any other.
type Kind string

// The kinds.
const (
	// Consumer is a project that its bootstrap has set up.
	Consumer Kind = "consumer"
	// Source is a repository that others bootstrap from.
	Source Kind = "source"
)

const (
	configFolder = ".agent-config"
	runBootstrap = "run bootstrap"
)

// Root is the folder that anywhere-agents works in.
type Root struct {
	project.Project
	Kind Kind
}

// Find looks from the working folder upwards, as far as the project's root or the home folder.
func Find(env *project.Env) Root {
	found, inProject := env.Project()
	folder := env.Dir
	if folder != found.Root {
		folder, _ = filepath.EvalSymlinks(folder) // one that is gone holds nothing
	}
	for ; filepath.IsAbs(folder) && (inProject || folder != env.Dirs.Home); folder = filepath.Dir(folder) {
		kind := kindOf(folder)
		switch {
		case folder == found.Root:
			return Root{found, kind}
		case kind != "":
			return Root{project.At(folder), kind}
		case folder == filepath.Dir(folder):
			return Root{Project: found}
		}
	}
	return Root{Project: found}
}

func kindOf(folder string) Kind {
	has := func(name string) bool { return exists(filepath.Join(folder, name)) }
	switch {
	case has("bootstrap/bootstrap.sh") && has("bootstrap/bootstrap.ps1") && has("scripts/generate_agent_configs.py") && has("skills"):
		return Source
	case has(configFolder) && (has(configFolder+"/bootstrap.sh") || has(configFolder+"/bootstrap.ps1") || has(ledgerFile)):
		return Consumer
	}
	return ""
}

// upstream returns where a file of the source repository is, seen from the root.
func (r Root) upstream(name string) string {
	if r.Kind == Consumer {
		return configFolder + "/repo/" + name
	}
	return name
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
