package record

import (
	"errors"
	"io"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Masked returns a line with its secrets masked.
func Masked(line []byte) []byte {
	if object, valid := store.ParseValue(line); valid {
		return []byte(secret.MaskJSON(object))
	}
	return []byte(secret.Mask(string(line)))
}

// Kept returns a ledger's line as the journal keeps it. It is quick for one without a secret.
func Kept(line []byte) (kept []byte, hadSecret bool) {
	if line = trimLine(line); !secret.Contains(borrowed(line)) {
		return line, false
	}
	return Masked(line), true
}

// ErrSecret is what is said of a line with one.
var ErrSecret = errors.New("holds what looks like a secret")

// firstSecret names the first line that holds what looks like a secret, or is nil.
func firstSecret(name string, text io.Reader) (at *store.FileError) {
	_ = store.ScanLines(text, func(line store.Line) bool { // whoever parses it reports a failed read
		if secret.Contains(string(line.Text)) {
			at = &store.FileError{Path: name, Line: line.Number, Err: ErrSecret}
		}
		return at == nil && line.Number < MaxLines
	})
	return at
}
