package claims

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/glob"
)

const (
	maxRecord  = 1 << 20   // bytes in one file of the store
	maxRecords = 100_000   // files in one of its folders
	maxFolder  = 128 << 20 // bytes in one of its folders

	documentsFolder    = "documents"
	propositionsFolder = "propositions"
	claimsFolder       = "claims"

	// Command is how a person or a model calls this package.
	Command = self.Name + " claims"
)

// Store is a store as it was read, and the files that it speaks of as they are read.
type Store struct {
	Place
	config       Config
	documents    table[*Document]
	propositions table[*Proposition]
	claims       table[*Claim]
	files        map[string]*file
	// allFiles lists the tree, for the few claims that need it.
	allFiles func() []string
	// checker finds what has gone to another file.
	checker *anchor.Checker
}

// table is one folder of records.
type table[Record record] struct {
	folder string
	// all is in file-name order, and then in the order of adding.
	all  []Record
	byID map[string]Record
	// fileOf names the file of each record that was read.
	fileOf map[string]string
	// changed has the ids that wait to be saved.
	changed map[string]bool
}

// Open reads the whole store. One file that cannot be read is an error: a gate must not pass without it.
func Open(place Place) (*Store, error) {
	s, err := openForVerdicts(place)
	if err != nil {
		return nil, err
	}
	s.propositions, err = load[Proposition](place, propositionsFolder)
	return s, err
}

// openForVerdicts leaves out the propositions, on which no verdict depends.
func openForVerdicts(place Place) (s *Store, err error) {
	s = &Store{Place: place, files: map[string]*file{}, allFiles: sync.OnceValue(place.walk), checker: anchor.NewChecker(place.Tree)}
	if s.config, err = place.readConfig(); err != nil {
		return nil, err
	}
	if s.documents, err = load[Document](place, documentsFolder); err != nil {
		return nil, err
	}
	if s.claims, err = load[Claim](place, claimsFolder); err != nil {
		return nil, err
	}
	return s, nil
}

func (p Place) readConfig() (Config, error) {
	var config Config
	name := p.name(configName)
	text, err := p.home.ReadText(name, maxRecord)
	if store.Missing(err) {
		return config, &term.Problem{What: "there is no claims store at " + p.Dir(), Next: "make one with: " + Command + " init", Err: err}
	}
	if err == nil {
		err = store.UnmarshalFile(name, []byte(text), &config)
	}
	if err != nil {
		return config, err
	}
	if err := config.validate(); err != nil {
		return config, &store.FileError{Path: name, Err: err}
	}
	return config, nil
}

func (c Config) validate() error {
	if !strings.EqualFold(strings.TrimSpace(c.Version), ModelVersion) {
		return fmt.Errorf("version is %q, but only %q can be read", c.Version, ModelVersion)
	}
	if len(c.Nonce) != 8 || strings.Trim(c.Nonce, "0123456789abcdefABCDEF") != "" {
		return fmt.Errorf("nonce is %q, but must be 8 hex digits", c.Nonce)
	}
	return cmp.Or(glob.Check(c.InstructionFiles...), glob.Check(c.Pristine...))
}

// list returns where a folder of the store is, and its records' files by name.
func (p Place) list(folder string) (string, []fs.DirEntry, error) {
	dir, err := p.resolve(folder)
	if err != nil {
		return "", nil, err
	}
	entries, err := os.ReadDir(dir)
	if cause, ok := errors.AsType[*fs.PathError](err); ok && !errors.Is(err, fs.ErrNotExist) { // git keeps no empty folder
		return "", nil, &store.FileError{Path: p.name(folder), Err: cause.Err}
	}
	unfinished := p.unfinished()
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return !strings.HasSuffix(entry.Name(), ".json") || strings.HasPrefix(entry.Name(), ".") || unfinished != nil && unfinished[folder+"/"+entry.Name()]
	})
	if len(entries) > maxRecords {
		return "", nil, &store.FileError{Path: p.name(folder), Err: fmt.Errorf("%w: over %d records", store.ErrTooLarge, maxRecords)}
	}
	return dir, entries, nil
}

func load[Value any, Record interface {
	*Value
	record
}](p Place, folder string) (table[Record], error) {
	dir, entries, err := p.list(folder)
	t := table[Record]{
		folder: folder, all: make([]Record, len(entries)), changed: map[string]bool{},
		byID: make(map[string]Record, len(entries)), fileOf: make(map[string]string, len(entries)),
	}
	if err != nil {
		return t, err
	}
	failures := make([]error, len(entries))
	var total atomic.Int64
	inParallel(len(entries), func(i int) {
		if total.Load() <= maxFolder {
			t.all[i] = new(Value)
			size, err := p.readRecord(dir, folder, entries[i], t.all[i])
			total.Add(int64(size))
			failures[i] = err
		}
	})
	if total.Load() > maxFolder {
		return t, &store.FileError{Path: p.name(folder), Err: fmt.Errorf("%w: over %d MiB", store.ErrTooLarge, maxFolder>>20)}
	}
	for i, r := range t.all {
		if failures[i] != nil {
			return t, failures[i]
		}
		if twin, taken := t.fileOf[r.key()]; taken {
			return t, &store.FileError{Path: p.name(path.Join(folder, entries[i].Name())), Err: fmt.Errorf("%s has the same id", twin)}
		}
		t.byID[r.key()], t.fileOf[r.key()] = r, entries[i].Name()
	}
	return t, nil
}

func (p Place) readRecord(dir, folder string, entry fs.DirEntry, into record) (size int, err error) {
	file := folder + "/" + entry.Name()
	location := dir + string(filepath.Separator) + entry.Name()
	if !entry.Type().IsRegular() { // only a link can lead out of a folder that is already resolved
		if location, err = p.resolve(file); err != nil {
			return 0, err
		}
	}
	raw, err := store.ReadFile(location, maxRecord)
	if err == nil {
		err = decodeRecord(raw, into)
	}
	if failed, ok := errors.AsType[*store.FileError](err); ok {
		failed.Path = p.name(file)
	}
	return len(raw), err
}

func decodeRecord(raw []byte, into record) error {
	text, _ := store.Decode(raw)
	if err := store.UnmarshalFile("", text, into); err != nil {
		return err
	}
	if into.key() == "" {
		return &store.FileError{Err: errors.New(`"id" is missing`)}
	}
	if err := into.settle(); err != nil {
		return &store.FileError{Err: err}
	}
	return nil
}
