package claims

import (
	"maps"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/claims/glob"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/imports"
)

// Behavior is how far a claim about behaviour can be trusted. It rests on whole files, not on its span alone.
type Behavior string

// The behaviours. The last two take a verifier's run.
const (
	Unverified Behavior = "unverified"
	AtRisk     Behavior = "at-risk"
	Supported  Behavior = "supported"
	Refuted    Behavior = "refuted"
)

func (c *Claim) aboutBehavior() bool {
	if c.Behavioral != nil {
		return *c.Behavioral
	}
	return len(c.Verifiers) > 0 || len(c.Baseline) > 0 || describesBehavior(c.Anchor.Doc.Text())
}

func describesBehavior(sentence string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(sentence), func(r rune) bool { return !isWordRune(r) }) {
		switch word {
		case "sort", "sorts", "sorted", "sorting", "order", "orders", "ordered", "ordering", "sequence", "sequential", "sequentially",
			"retry", "retries", "retried", "retrying", "backoff", "attempt", "attempts", "timeout", "timeouts",
			"linear", "linearly", "constant", "logarithmic", "quadratic",
			"concurrent", "concurrently", "concurrency", "atomic", "atomically", "lock", "locks", "locked", "parallel",
			"cache", "caches", "cached", "caching", "evict", "evicts", "evicted", "eviction",
			"validate", "validates", "validated", "validation", "reject", "rejects", "rejected", "required", "enforce", "enforces", "enforced",
			"error", "errors", "throw", "throws", "thrown", "fail", "fails", "failed", "failing", "failure", "fallback", "raise", "raises", "raised":
			return true
		}
	}
	for at := range occurrences(sentence, "O(") {
		if standsAlone(sentence, at, at+2) {
			return true
		}
	}
	return false
}

// evidence returns the files to compare with a claim's baseline: those in it, and any that have since joined them.
func (s *Store) evidence(c *Claim) []string {
	if c.Baseline == nil || !c.aboutBehavior() {
		return nil
	}
	paths := slices.AppendSeq(s.scoped(c, c.anchoredFiles()), maps.Keys(c.Baseline))
	for i, path := range paths {
		paths[i] = clean(path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (c *Claim) anchoredFiles() []string {
	var paths []string
	for _, b := range c.Anchor.Code {
		if _, isGlob := b.Glob(); !isGlob {
			paths = append(paths, clean(b.File))
		}
	}
	return paths
}

// scoped applies a claim's include and exclude to some files.
func (s *Store) scoped(c *Claim, paths []string) []string {
	if c.Scope == nil {
		return paths
	}
	if len(c.Scope.Include) > 0 {
		for _, path := range s.allFiles() {
			if glob.MatchAny(c.Scope.Include, path) {
				paths = append(paths, path)
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return glob.MatchAny(c.Scope.Exclude, path) })
}

// weigh puts a behaviour at risk if its code or its evidence has changed.
func (v *Verdict) weigh(evidence []string, work readings) {
	baseline, acknowledged := cleanKeys(v.Baseline), map[string]string{}
	if v.Suppressed != nil {
		acknowledged = cleanKeys(v.Suppressed.Paths)
	}
	muted := true
	for _, path := range evidence {
		hashes := work.of(path).hashes
		was, known := baseline[path]
		if slices.Contains(hashes, was) || !known && hashes == nil {
			continue
		}
		v.ChangedEvidence = append(v.ChangedEvidence, path)
		muted = muted && slices.Contains(hashes, acknowledged[path])
	}
	switch {
	case !v.CodeState().Fresh():
		v.Behavior = AtRisk
	case len(v.ChangedEvidence) > 0:
		v.Behavior, v.Muted = AtRisk, muted
		v.remarks = append(v.remarks, "the behaviour rests on files that have changed: "+strings.Join(v.ChangedEvidence, ", "))
	}
}

func cleanKeys(hashes map[string]string) map[string]string {
	cleaned := make(map[string]string, len(hashes))
	for path, sum := range hashes {
		cleaned[clean(path)] = sum
	}
	return cleaned
}

// takeBaseline notes the hash of each file that a behaviour rests on.
func (s *Store) takeBaseline(c *Claim) {
	c.Suppressed = nil
	if !c.aboutBehavior() {
		return
	}
	depth := 1
	if c.Scope != nil && c.Scope.Depth != nil {
		depth = min(*c.Scope.Depth, 2)
	}
	paths := c.anchoredFiles()
	for range depth {
		for _, path := range paths {
			if f, err := s.held(path); err == nil {
				paths = append(paths, imports.Relative(path, f.Text, s.isFile)...)
			}
		}
	}
	paths = s.scoped(c, paths)
	for _, verifier := range c.Verifiers {
		paths = append(paths, clean(verifier.Ref))
	}
	c.Baseline = map[string]string{}
	for _, path := range paths {
		if f, err := s.held(path); err == nil {
			c.Baseline[path] = hash(f.Text)
		}
	}
}
