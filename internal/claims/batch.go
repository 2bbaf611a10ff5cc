package claims

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// MaxBatch is the most bytes that one batch of requests may have.
const MaxBatch = 64 << 20

// verifierList is one verifier or several, each as "kind:ref" or as an object.
type verifierList []Verifier

func (l *verifierList) UnmarshalJSON(text []byte) error {
	var items []json.RawMessage
	if json.Unmarshal(text, &items) != nil {
		items = []json.RawMessage{text}
	}
	for _, item := range items {
		var (
			verifier Verifier
			spelled  string
		)
		if json.Unmarshal(item, &spelled) != nil && json.Unmarshal(item, &verifier) == nil {
			spelled = verifier.Kind + ":" + verifier.Ref
		}
		parsed, err := ParseVerifier(spelled)
		if err != nil {
			return err
		}
		parsed.Proves = verifier.Proves
		*l = append(*l, parsed)
	}
	return nil
}

// ParseBatch reads a JSON array of requests, whose keys are the flags of record in camelCase.
// What an item leaves out is taken from defaults.
func ParseBatch(name string, raw []byte, defaults Request) ([]Request, error) {
	text, _ := store.Decode(raw)
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		return nil, &store.FileError{Path: name, Err: errors.New(`not a JSON array such as [{"doc": "README.md", "docQuote": "…"}]`)}
	}
	var items []json.RawMessage
	if err := store.UnmarshalFile(name, text, &items); err != nil {
		return nil, err
	}
	requests := make([]Request, len(items))
	for i, item := range items {
		var err error
		if requests[i], err = parseRequest(item, defaults); err != nil {
			return nil, &store.FileError{Path: name, Err: fmt.Errorf("item %d: %w", i+1, err)}
		}
	}
	return requests, nil
}

func parseRequest(text []byte, defaults Request) (Request, error) {
	item := struct {
		Request
		Verifier     verifierList `json:"verifier"`
		VerifierList verifierList `json:"verifiers"`
		NoBehavioral bool         `json:"noBehavioral"`
	}{Request: defaults}
	item.Behavioral = nil // or the decoder would write through it
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields() // a mistyped "enforce" would leave a claim that never gates
	if err := decoder.Decode(&item); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return Request{}, fmt.Errorf("a JSON %s does not belong in %s", wrong.Value, wrong.Field)
		}
		return Request{}, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	switch {
	case item.NoBehavioral:
		item.Behavioral = new(false)
	case item.Behavioral == nil:
		item.Behavioral = defaults.Behavioral
	}
	if own := slices.Concat(item.Verifier, item.VerifierList); len(own) > 0 {
		item.Verifiers = own
	}
	return item.Request, nil
}
