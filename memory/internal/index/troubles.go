package index

import (
	"errors"
	"io"
	"sync"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/memory/internal/record"
)

// troubles are what reading the ledgers found wrong. The index keeps them, so that they are told at every start.
type troubles struct {
	record.Damage
	secret *store.FileError
}

func (t troubles) encode() []byte {
	var files, secrets record.Faults
	for _, err := range t.Files {
		if failed, ok := errors.AsType[*store.FileError](err); ok {
			files.Add(failed.Path, failed.Line, failed.Err)
		}
	}
	if t.secret != nil {
		secrets.Add(t.secret.Path, t.secret.Line, t.secret.Err)
	}
	var encoded []byte
	for _, faults := range []record.Faults{files, secrets, t.Lines, t.Fields} {
		encoded = addNumbers(encoded, faults.Count, len(faults.First))
		for _, fault := range faults.First {
			encoded = addText(addText(addNumbers(encoded, fault.Line), fault.Path), fault.Err.Error())
		}
	}
	return encoded
}

func decodeTroubles(encoded []byte) (t troubles) {
	var files, secrets record.Faults
	for _, faults := range []*record.Faults{&files, &secrets, &t.Lines, &t.Fields} {
		faults.Count = takeNumber(&encoded)
		for range takeNumber(&encoded) {
			line, path, cause := takeNumber(&encoded), takeText(&encoded), takeText(&encoded)
			faults.First = append(faults.First, &store.FileError{Path: path, Line: line, Err: errors.New(cause)})
		}
	}
	for _, failed := range files.First {
		t.Files = append(t.Files, failed)
	}
	if secrets.Count > 0 {
		t.secret = secrets.First[0]
	}
	return t
}

// startSecretSearch looks for the first line with a secret on another core, since
// that takes nearly as long as parsing. The function that it returns waits for the answer.
func (m *Memory) startSecretSearch() func() *store.FileError {
	readers := make([]io.Reader, len(m.sources))
	for i, s := range m.sources {
		readers[i] = s.reader()
	}
	search := sync.OnceValue(func() *store.FileError {
		for i, reader := range readers {
			if at := record.FirstSecret(m.sources[i].name, reader); at != nil {
				return at
			}
		}
		return nil
	})
	go func() {
		defer func() { _ = recover() }() // whoever waits gets the same answer, or the same panic
		_ = search()
	}()
	return search
}
