package probe

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Version returns what a program says to --version.
func Version(ctx context.Context, env *project.Env, policy Policy, program string) (string, error) {
	return Question{Name: filepath.Base(program) + "-version", Program: program, Ask: func() (string, []string, error) {
		output, err := Run(ctx, env, Limit, program, "--version")
		if err != nil { // a crash report names the version of Node, not the program's
			return "", nil, err
		}
		if version := cmp.Or(FindVersion(output.Stdout), FindVersion(output.Stderr)); version != "" {
			return version, nil, nil
		}
		return "", nil, errors.New("it printed no version")
	}}.Answer(env, policy)
}

const (
	digits    = "0123456789"
	suffixes  = digits + "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.+-"
	maxSuffix = 40
)

// FindVersion returns the first N.N.N in text, with any suffix such as -alpha.2, or "".
func FindVersion(text string) string {
	for {
		start := strings.IndexAny(text, digits)
		if start < 0 {
			return ""
		}
		text = text[start:]
		if _, rest, ok := cutNumbers(text); ok {
			suffix := len(rest) - len(strings.TrimLeft(rest, suffixes))
			return strings.TrimRight(text[:len(text)-len(rest)+min(suffix, maxSuffix)], ".+-")
		}
		text = strings.TrimLeft(text, digits)
	}
}

// IsRelease reports whether text is N.N.N and nothing more.
func IsRelease(text string) bool {
	_, rest, ok := cutNumbers(text)
	return ok && rest == ""
}

// Older reports whether both are versions, and a is numerically the lower. Suffixes do not count.
func Older(a, b string) bool {
	first, _, okFirst := cutNumbers(a)
	second, _, okSecond := cutNumbers(b)
	return okFirst && okSecond && slices.Compare(first[:], second[:]) < 0
}

func cutNumbers(text string) (numbers [3]int, rest string, ok bool) {
	for i := range numbers {
		if i > 0 {
			if text, ok = strings.CutPrefix(text, "."); !ok {
				return numbers, "", false
			}
		}
		if numbers[i], text, ok = CutNumber(text); !ok {
			return numbers, "", false
		}
	}
	return numbers, text, true
}

// CutNumber reads the digits that text starts with.
func CutNumber(text string) (number int, rest string, ok bool) {
	rest = strings.TrimLeft(text, digits)
	number, err := strconv.Atoi(text[:len(text)-len(rest)])
	return number, rest, err == nil
}
