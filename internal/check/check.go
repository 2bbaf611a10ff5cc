// Package check finds out what is really running, and what needs fixing.
package check

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/guard"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/anywhere"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/probe"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/session"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// Occasion is why a check is made, which sets how far it goes.
type Occasion int

const (
	// Glance starts no program.
	Glance Occasion = iota
	// Start is a Glance, unless the whole banner is wanted. Then it asks for the versions that it lacks.
	Start
	// Asked is the check command, which looks everywhere.
	Asked
)

// Options say who is asking, and what they know already.
type Options struct {
	Occasion Occasion
	Live     host.Live
	// InHook says that Live.Host has just called us, which proves that its hooks work.
	InHook bool
	// Learnings and History read the ledgers. Without them those are not checked.
	Learnings func() memory.Overview
	History   func() memory.History
	// BootstrapExit is the status with which anywhere-agents' bootstrap failed, if it did.
	BootstrapExit int
}

// reading is a check under way. Collectors that run side by side write different facts.
type reading struct {
	Options
	Facts
	ctx    context.Context
	env    *project.Env
	root   anywhere.Root
	policy probe.Policy
	// open are the project's live sessions, for a caller that is not one of them.
	open []session.State
	// bootstrapping is true while anywhere-agents' bootstrap is still putting things in place.
	bootstrapping bool
}

// A collector sets its facts and returns its findings. It fails alone.
type collector struct {
	subject string
	collect func() []finding.Finding
}

// Run collects the facts and the findings. It never fails: what cannot be learned is a finding.
func Run(ctx context.Context, env *project.Env, options Options) Result {
	r := &reading{Options: options, Facts: Facts{OS: runtime.GOOS, Host: options.Live.Host}, ctx: ctx, env: env, root: anywhere.Find(env)}
	result := Result{Full: isFull(env, r.root), Gated: Gated(env)}
	switch {
	case options.Occasion == Asked:
		r.policy = probe.IfDoubtful
	case options.Occasion == Start && (result.Full || result.Gated):
		r.policy = probe.IfChanged
	}
	if options.Live.Host == "" {
		r.open = OpenSessions(env)
	}
	found := inTurn(
		collector{"the bootstrap", r.bootstrap},
		collector{"the agents' settings", r.agentSettings},
	)
	var probes []collector
	for _, a := range r.each() {
		probes = append(probes, collector{a.Title + "'s version", func() []finding.Finding { return r.version(a) }})
	}
	found = append(found, r.probing(append(probes,
		collector{"anywhere-agents' hooks", r.anywhereHooks},
		collector{"the shell's start-up files", r.shellProfile},
	)...)...)
	found = append(found, inTurn(
		collector{"the newest versions", r.updates},
		collector{"our hooks", r.hooks},
		collector{"our own files", r.ownFiles},
		collector{"the ledgers", r.ledgers},
		collector{"the transcripts", r.transcripts},
		collector{"the skills", r.skills},
		collector{"the model registry", r.drift},
		collector{"the model", r.modelFloor},
		collector{"AGENTS.md", r.instructions},
		collector{"the workflows", r.workflows},
		collector{"the packs", r.packs},
	)...)
	r.Model = r.leadingModel(options.Live)
	result.Facts = r.Facts
	result.take(env, found)
	return result
}

func inTurn(collectors ...collector) []finding.Finding {
	var found []finding.Finding
	for _, c := range collectors {
		found = append(found, c.attempt()...)
	}
	return found
}

// probing runs collectors that may start a program side by side, so that they share one wait.
func (r *reading) probing(collectors ...collector) []finding.Finding {
	if r.policy == probe.Never {
		return inTurn(collectors...)
	}
	each := make([][]finding.Finding, len(collectors))
	guard.Together(len(collectors), func(i int) { each[i] = collectors[i].attempt() })
	return slices.Concat(each...)
}

const idCheckFailed = "check-failed"

func (c collector) attempt() (found []finding.Finding) {
	defer func() {
		if cause := recover(); cause != nil {
			found = []finding.Finding{{
				ID: idCheckFailed, Severity: finding.Warning,
				Text: fmt.Sprintf("the check of %s was stopped by a bug: %v", c.subject, cause), Fix: "report it, and upgrade session-orchestrator",
			}}
		}
	}()
	return c.collect()
}

// unlessStarting is the severity of what matters to one who asks, but would be noise at each start.
func (r *reading) unlessStarting() finding.Severity {
	if r.Occasion == Asked {
		return finding.Warning
	}
	return finding.Advice
}

func asAdvice(found []finding.Finding) []finding.Finding {
	for i := range found {
		found[i].Severity = finding.Advice
	}
	return found
}
