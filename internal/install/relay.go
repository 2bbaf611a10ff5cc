package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

// addRelay is Add for a host that loads a script of ours.
func (in *Installer) addRelay(h *host.Host, withServer bool, result *Result) error {
	action, err := in.changeRelay(h, in.Place, withServer, result)
	switch action {
	case Kept:
		result.Next = fmt.Sprintf("to get ours in its place, delete that file and run: %s install %s", self.Name, h.Name)
	case Added, Updated:
		result.Next = h.Hooks.Next
	default:
	}
	return err
}

func (in *Installer) removeRelay(h *host.Host, result *Result) error {
	_, err := in.changeRelay(h, in.Clear, false, result)
	result.Changes = slices.DeleteFunc(result.Changes, func(c Change) bool { return c.Action == Unchanged })
	return err
}

// changeRelay places or clears the script, and then the server and the skills.
func (in *Installer) changeRelay(h *host.Host, apply func(string, Files) (Action, error), withServer bool, result *Result) (Action, error) {
	path := h.UserFile(in.env)
	// One that differs only in the program's path, or in how it was saved, is ours even with no receipt.
	raw, _ := store.ReadFile(path, store.MaxConfig)
	text, _ := store.Decode(raw)
	if text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")); bytes.Equal(text, h.RelayFile(host.RelayProgram(string(text)))) {
		in.record(path, path, raw)
	}
	action, err := apply(path, Files{path: h.RelayFile(in.env.Program)})
	if err != nil {
		return "", err
	}
	what := "hooks"
	if action == Kept {
		what = "your own script"
	}
	result.Changes = append(result.Changes, Change{action, what, path})
	return action, errors.Join(in.editServer(h, nil, withServer).finish(result), in.eachSkill(h, apply, result))
}
