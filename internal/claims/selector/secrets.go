package selector

import (
	"errors"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
)

// ErrSecret means that a span cannot be stored.
var ErrSecret = errors.New("this span holds what looks like a secret, and the store would keep a copy of it")

// clearAround returns how far the text on each side of a span is free of secrets.
func clearAround(text string, start, end int) (from, to int, err error) {
	const reach = 8 << 10 // more than a private key, which only its first line gives away
	offset := max(0, start-reach)
	from, to = offset, min(len(text), end+reach)
	for first, last := range secret.Spans(text[from:to]) {
		switch first, last = first+offset, last+offset; {
		case last <= start:
			from = last
		case first >= end:
			return from, first, nil
		default:
			return 0, 0, ErrSecret
		}
	}
	return from, to, nil
}
