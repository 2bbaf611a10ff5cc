package all

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Supplies tells a project's variables from the person's own, which a host hands us mixed.
// It holds the files of every host, since one agent may run another.
type Supplies struct {
	env   *project.Env
	files []variableFile
}

// Supply is a variable that a project's file set, or may have set.
type Supply struct {
	Name, File string
	// Overrides is true if the person's own value may be lost under it.
	Overrides bool
}

// direnvFile counts whatever the host.
const direnvFile = ".envrc"

// ReadSupplies reads the files that may have set variables for env's session.
func ReadSupplies(env *project.Env) Supplies {
	kinds := []host.Variables{{Overrides: []string{direnvFile}}}
	for _, h := range Hosts {
		kind := h.Variables
		if env.Host != "" && env.Host != h.Name {
			kind.Filters = nil
		}
		kinds = append(kinds, kind)
	}
	return readSupplies(env, kinds...)
}

// WithTools adds the files of mise, of development containers and of an editor's workspace.
// They are too many to look for at every start, so it is for variables that are seldom set.
func (s Supplies) WithTools() Supplies {
	s.files = slices.Concat(s.files, readSupplies(s.env, host.Variables{Overrides: []string{
		"mise.toml", "mise.*.toml", ".mise.toml", ".mise.*.toml", "mise/config.toml", ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml",
		".devcontainer.json", ".devcontainer/devcontainer.json", ".devcontainer/*/devcontainer.json", "*.code-workspace",
	}}).files)
	return s
}

func readSupplies(env *project.Env, kinds ...host.Variables) Supplies {
	s := Supplies{env: env}
	home, _ := filepath.EvalSymlinks(env.Dirs.Home) // without one, no file is the person's
	for _, folder := range sessionFolders(env) {
		files := variableFilesIn(folder, kinds)
		// The files in the home folder are the person's, unless they made it the home folder.
		if resolved, _ := filepath.EvalSymlinks(folder); resolved != home || len(Supplies{env, files}.Of("HOME", "USERPROFILE")) > 0 {
			s.files = append(s.files, files...)
		}
	}
	return s
}

// Of returns those of the variables whose value, or lack of one, may come from the project.
func (s Supplies) Of(names ...string) (supplied []Supply) {
	for _, name := range names {
		value := s.env.Getenv(name)
		for _, file := range s.files {
			if file.maySet(name, value) {
				supplied = append(supplied, Supply{name, file.path, file.overrides})
			}
		}
	}
	return supplied
}

// Filter returns a word by which the project makes the host withhold variables, if there is one.
func (s Supplies) Filter() (Supply, bool) {
	for _, file := range s.files {
		for _, word := range file.filters {
			if file.mentions(word) {
				return Supply{word, file.path, true}, true
			}
		}
	}
	return Supply{}, false
}

// Folders are the variables that say where the person's settings and state are, or what a shell reads first.
func Folders() []string {
	names := []string{"HOME", "USERPROFILE", "LOCALAPPDATA", "SO_CONFIG_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "BASH_ENV", "ZDOTDIR"}
	for _, h := range Hosts {
		if h.Home.Variable != "" && !slices.Contains(names, h.Home.Variable) {
			names = append(names, h.Home.Variable)
		}
	}
	return names
}

// sessionFolders returns the folders in which the session may have begun, and all above them.
func sessionFolders(env *project.Env) (folders []string) {
	here, _ := env.Project()
	starts := []string{env.Dir, env.Began, here.Main}
	for _, h := range Hosts {
		starts = append(starts, projectDir(env, h))
	}
	for _, state := range SessionsAround(env) {
		starts = append(starts, cmp.Or(state.Dir, state.Root), state.Main)
	}
	for _, start := range slices.DeleteFunc(starts, func(start string) bool { return start == "" }) {
		given, _ := filepath.Abs(start) // as with the link, what fails adds no folder
		resolved, _ := filepath.EvalSymlinks(given)
		for _, folder := range []string{given, resolved} {
			for ; folder != "" && !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

func variableFilesIn(folder string, kinds []host.Variables) (files []variableFile) {
	var tried []string
	for _, kind := range kinds {
		for i, pattern := range slices.Concat(kind.Overrides, kind.Defaults) {
			if slices.Contains(tried, pattern) && kind.Filters == nil {
				continue
			}
			tried = append(tried, pattern)
			names := []string{pattern}
			if strings.Contains(pattern, "*") {
				names, _ = fs.Glob(os.DirFS(folder), pattern) // the patterns are ours, and well-formed
			}
			for _, name := range names {
				path := filepath.Join(folder, name)
				// What we may not open the host may not either, and a folder named .env is Python's.
				if content, err := store.ReadFile(path, store.MaxConfig); err == nil || errors.Is(err, store.ErrTooLarge) {
					files = append(files, newVariableFile(path, string(content), i < len(kind.Overrides), err != nil, kind.Filters))
				}
			}
		}
	}
	return files
}
