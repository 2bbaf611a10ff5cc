package consent

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

const (
	fileName = "telemetry.json"
	idLife   = 90 * 24 * time.Hour
)

// The keys of telemetry.json. The Node plugin writes the first six too.
const (
	keyVersion   = "schema_version"
	keyAnswer    = "consent"
	keyDecidedAt = "decided_at"
	keyID        = "anon_id"
	keyIDMadeAt  = "anon_id_created_at"
	keyFlushedAt = "last_flush_at"
	keyAttempts  = "ask_count"
	keyAskedAt   = "asked_at"
	keyAskedIn   = "asked_in"
	keyShownAt   = "shown_at"
)

var errNoHome = errors.New("there is no folder for " + fileName + ", since HOME is not set")

// File is telemetry.json, with the fields that we do not know.
type File struct {
	Path    string
	fields  store.Object
	changed bool
}

// Read returns the file in force, which may not exist yet. An error means that it is unreadable.
func Read(dirs project.Dirs) (File, error) {
	if dirs.Config == "" {
		return File{}, errNoHome
	}
	file, err := readFile(project.Under(dirs.Config, fileName))
	if older := olderPath(dirs); store.Missing(err) && older != "" {
		if found, err := readFile(older); !store.Missing(err) {
			return found, err
		}
	}
	if store.Missing(err) {
		return file, nil
	}
	return file, err
}

// olderPath is where the Node plugin keeps the file, if a variable has moved ours away from there.
func olderPath(dirs project.Dirs) string {
	if dirs.DefaultConfig == dirs.Config {
		return ""
	}
	return project.Under(dirs.DefaultConfig, fileName)
}

func readFile(path string) (File, error) {
	var fields store.Object
	value, err := store.ReadValue(path, store.MaxConfig)
	if err == nil && fields.UnmarshalJSON([]byte(value)) != nil {
		err = &store.FileError{Path: path, Err: errors.New("not a JSON object")}
	}
	if store.Missing(err) {
		if _, linkErr := os.Readlink(path); linkErr == nil { // as into a disk that is not mounted
			err = &store.FileError{Path: path, Err: errors.New("is a link that leads nowhere")}
		}
	}
	if err != nil {
		return File{Path: path}, err
	}
	return File{Path: path, fields: fields}, nil
}

// Answer returns Granted, Denied or "". Only a yes must be spelled exactly.
func (f *File) Answer() telemetry.Answer {
	switch text := f.text(keyAnswer); {
	case text == string(telemetry.Granted):
		return telemetry.Granted
	case strings.EqualFold(strings.TrimSpace(text), string(telemetry.Denied)):
		return telemetry.Denied
	}
	return ""
}

// Term names the time since the answer last changed.
func (f *File) Term() string { return string(f.Answer()) + "@" + f.text(keyDecidedAt) }

// ID returns the random id, or "" if there is none or it is anything but a UUID.
func (f *File) ID() string {
	id, err := uuid.Parse(f.text(keyID))
	if err != nil {
		return ""
	}
	return id.String()
}

// CurrentID is ID, but "" too for one that is due to be replaced.
func (f *File) CurrentID(now time.Time) string {
	if made, ok := store.ParseTime(f.text(keyIDMadeAt)); !ok || now.Sub(made) > idLife {
		return ""
	}
	return f.ID()
}

// MintID returns the id for a record, and makes one if need be.
func (f *File) MintID(now time.Time) string {
	if f.CurrentID(now) == "" {
		f.set(keyID, uuid.NewString())
		f.set(keyIDMadeAt, store.FormatTime(now))
	}
	return f.ID()
}

// FlushedAt returns when records were last delivered, or "".
func (f *File) FlushedAt() string { return f.text(keyFlushedAt) }

// NoteFlush notes that records were delivered.
func (f *File) NoteFlush(now time.Time) { f.set(keyFlushedAt, store.FormatTime(now)) }

func (f *File) attempts() int {
	n, _ := strconv.Atoi(strings.Trim(string(f.fields.Get(f.spelling(keyAttempts))), `"`)) // absent is none
	return n
}

// text returns "" for a value that is no string.
func (f *File) text(key string) string { return store.Value(f.fields.Get(f.spelling(key))).Text() }

// spelling returns key in the case in which the file has it.
func (f *File) spelling(key string) string {
	if f.fields.Get(key) == nil {
		for _, member := range f.fields {
			if strings.EqualFold(member.Key, key) {
				return member.Key
			}
		}
	}
	return key
}

// set writes "" as null.
func (f *File) set(key, text string) {
	if text == "" {
		f.put(key, nil)
	} else {
		f.put(key, text)
	}
}

func (f *File) put(key string, value any) {
	if !f.changed {
		f.changed = true
		f.fillIn()
	}
	_ = f.fields.Set(f.spelling(key), value) // strings and numbers always encode
}

// fillIn adds the keys that the Node plugin expects, in its order.
func (f *File) fillIn() {
	if f.fields.Get(f.spelling(keyVersion)) == nil {
		f.put(keyVersion, 1)
	}
	for _, key := range []string{keyAnswer, keyDecidedAt, keyID, keyIDMadeAt, keyFlushedAt} {
		if f.fields.Get(f.spelling(key)) == nil {
			f.put(key, nil)
		}
	}
}

// Save writes the file if it was changed. The caller holds the lock.
func (f *File) Save() error {
	if !f.changed {
		return nil
	}
	content, err := store.MarshalFile(f.fields)
	if err != nil {
		return err
	}
	f.changed = false
	return store.WriteFile(f.Path, store.Private, content)
}
