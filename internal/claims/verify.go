package claims

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// VerifierLimit is how long one verifier may run.
const VerifierLimit = 120 * time.Second

// ParseVerifier reads kind:ref.
func ParseVerifier(text string) (Verifier, error) {
	kind, ref, _ := strings.Cut(text, ":")
	if kind == "" || strings.TrimSpace(ref) == "" || strings.ContainsAny(kind, " \t") {
		return Verifier{}, fmt.Errorf("the verifier %q must be KIND:REF, as in \"command:go test ./...\"", text)
	}
	return Verifier{Kind: kind, Ref: ref}, nil
}

// outcome is how a verifier ended. One that gave no result has no behaviour.
type outcome struct {
	behavior Behavior
	note     string
}

// RunVerifiers runs each distinct command in a report's verdicts once, after telling announce of it.
// This is the only place where text from a store is ever run.
func (p Place) RunVerifiers(ctx context.Context, r *Report, limit time.Duration, announce func(command string)) error {
	outcomes := map[string]outcome{}
	for _, v := range r.Verdicts {
		var results []Behavior
		for _, command := range v.commands() {
			if _, ran := outcomes[command]; !ran {
				announce(command)
				outcomes[command] = p.run(ctx, command, limit)
			}
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			results = append(results, outcomes[command].behavior)
			v.remarks = append(v.remarks, fmt.Sprintf("the verifier `%s` %s", command, outcomes[command].note))
		}
		switch {
		case slices.Contains(results, Refuted):
			v.Behavior = Refuted
		case len(results) > 0 && !slices.Contains(results, ""):
			v.Behavior = Supported
		}
	}
	return nil
}

// commands returns the verifiers that can be run for a claim.
func (v *Verdict) commands() []string {
	var commands []string
	for _, verifier := range v.Verifiers {
		if verifier.Kind == "command" && v.Behavior != "" && v.Enforcement != Retired {
			commands = append(commands, verifier.Ref)
		}
	}
	return commands
}

func (p Place) run(ctx context.Context, command string, limit time.Duration) outcome {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	shell, flag := "sh", "-c"
	if runtime.GOOS == "windows" {
		shell, flag = "cmd", "/C"
	}
	var output tail
	cmd := exec.CommandContext(ctx, shell, flag, command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.Tree.Root, &output, &output
	process.EndTreeOnCancel(cmd)
	switch err := cmd.Run(); {
	case cmd.ProcessState == nil:
		return outcome{note: fmt.Sprintf("gave no result (%v)", err)}
	case cmd.ProcessState.Success():
		return outcome{Supported, "passed"}
	case ctx.Err() != nil:
		return outcome{note: fmt.Sprintf("gave no result in %v", limit)}
	}
	said := oneLine(term.Scrub(strings.ToValidUTF8(string(output), "")))
	return outcome{Refuted, strings.TrimSuffix(fmt.Sprintf("failed (%v): %s", cmd.ProcessState, said), ": ")}
}

// tail keeps the last bytes that are written to it, where a failure is usually explained.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const most = 400
	*t = append(*t, p[max(0, len(p)-most):]...)
	*t = (*t)[max(0, len(*t)-most):]
	return len(p), nil
}
