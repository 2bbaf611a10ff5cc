// Package glob matches paths against the globs of a store, which a repository gives and which must not take long.
package glob

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// A match tries each way to choose among the {a,b} of each glob.
const (
	maxLength  = 1 << 10
	maxChoices = 1 << 10 // in one list
)

// Check refuses a list that has a malformed glob, or would be slow to match.
func Check(globs ...string) error {
	total := 0
	for _, glob := range globs {
		if len(glob) > maxLength {
			return fmt.Errorf("the glob %q is over %d bytes", term.Cut(glob, 60), maxLength)
		}
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid glob", glob)
		}
		if total += choices(glob); total > maxChoices {
			return fmt.Errorf("the glob %q has too many alternatives: the limit is %d in a list", term.Cut(glob, 60), maxChoices)
		}
	}
	return nil
}

// choices counts the globs that the braces stand for, up to just over the limit.
func choices(glob string) int {
	type group struct{ closed, open int } // in its alternatives so far, and in the one being read
	groups := []group{{0, 1}}
	for i := 0; i < len(glob); i++ {
		switch inner := &groups[len(groups)-1]; {
		case glob[i] == '\\':
			i++
		case glob[i] == '{':
			groups = append(groups, group{0, 1})
		case glob[i] == ',' && len(groups) > 1:
			*inner = group{inner.closed + inner.open, 1}
		case glob[i] == '}' && len(groups) > 1:
			groups = groups[:len(groups)-1]
			outer := &groups[len(groups)-1]
			outer.open = min(outer.open*(inner.closed+inner.open), maxChoices+1)
		}
	}
	total := 1
	for _, g := range groups { // more than one is left by a brace in [ ]
		total = min(total*(g.closed+g.open), maxChoices+1)
	}
	return total
}

// MatchAny takes globs that Check has passed.
func MatchAny(globs []string, name string) bool {
	for _, glob := range globs {
		if doublestar.MatchUnvalidated(strings.TrimPrefix(glob, "./"), name) {
			return true
		}
	}
	return false
}
