package install

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

const nodeModules = string(filepath.Separator) + "node_modules" + string(filepath.Separator)

// KeepProgram gives the hooks a copy of a program that came from npm: npx's cache gets cleaned,
// and a global package goes with its version of Node. For any other program it does nothing.
func (in *Installer) KeepProgram() (Result, error) {
	result := Result{Name: "program", Title: "The program"}
	program, kept := in.env.Program, in.keptProgram()
	owner, _, fromNpm := strings.Cut(program, nodeModules)
	if !fromNpm {
		return result, nil
	}
	// Only npm's global folder has no manifest. A project's packages must not upgrade what every session runs.
	_, err := os.Stat(filepath.Join(owner, "package.json"))
	global := store.Missing(err)

	action := Added
	if kept.Matches(program) {
		action = Unchanged
	} else if _, err := os.Stat(string(kept)); err == nil {
		action = Updated
	}
	if !in.dryRun {
		in.receipt.noteFolders(string(kept))
		if err := kept.Make(program, global); err != nil {
			return result, &term.Problem{What: err.Error(), Next: "mend that, or set XDG_DATA_HOME to a folder that can hold a program", Err: err}
		}
	}
	result.Changes = []Change{{action, "a copy for the hooks", string(kept)}}
	if !global && action != Unchanged {
		result.Next = "to type its commands yourself, put that folder on PATH"
	}
	env := *in.env
	env.Program = string(kept)
	in.env, in.keepsProgram = &env, true
	return result, nil
}

func (in *Installer) keptProgram() self.Kept {
	name := self.Name
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return self.Kept(filepath.Join(in.env.Dirs.DataHome, self.Name, "bin", name))
}
