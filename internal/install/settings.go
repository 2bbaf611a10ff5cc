package install

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/jsonedit"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

const emptySettings = "{}\n"

// settings is a host's file while it is being edited.
type settings struct {
	editor
	path     string
	exists   bool
	access   store.Access
	raw      []byte
	encoding store.Encoding
	doc      *jsonedit.Document
	// parsed is the document before any edit.
	parsed []byte
	// text stands in for doc in a TOML file.
	text []byte
}

func (in *Installer) openSettings(h *host.Host) (*settings, error) {
	return in.openFile(h, h.UserFile(in.env))
}

func (in *Installer) openFile(h *host.Host, path string) (*settings, error) {
	s := &settings{path: path}
	if earlier := in.receipt.Settings[s.path]; earlier != nil {
		s.undo = *earlier
	}
	if err := s.read(path == h.UserFile(in.env)); err != nil {
		return nil, refusal(err)
	}
	written := []string{s.undo.Program, in.env.Program} // by this install or the last, and so ours to bring up to date
	s.editor = newEditor(h, s.doc, in.env.Program, s.undo)
	s.stays = func(program, command string) bool {
		return !slices.Contains(written, filepath.FromSlash(program)) && in.leadsHere(program, command)
	}
	return s, nil
}

func (s *settings) read(hooks bool) (err error) {
	limit := int64(store.MaxConfig)
	if s.access = store.Shared; !hooks {
		limit, s.access = host.MaxServerFile, store.Private // a host keeps its servers' keys there
	}
	s.raw, err = store.ReadFile(s.path, limit)
	if s.exists = !store.Missing(err); err != nil && s.exists {
		return err
	}
	s.parsed, s.encoding = store.Decode(s.raw)
	if !bytes.Equal(s.encoding.Encode(s.parsed), s.raw) {
		return &store.FileError{Path: s.path, Err: errors.New("not valid UTF-16")}
	}
	if filepath.Ext(s.path) == ".toml" {
		s.text = s.parsed
		s.doc, err = jsonedit.Parse(s.path, []byte(emptySettings))
		return err
	}
	if len(bytes.TrimSpace(s.parsed)) == 0 {
		if s.undo = (edited{}); s.exists {
			s.undo.Blank = new(string(s.parsed))
		}
		s.parsed = []byte(emptySettings)
	}
	s.doc, err = jsonedit.Parse(s.path, s.parsed)
	return err
}

func refusal(err error) error {
	return &term.Problem{What: err.Error(), Next: "it was left as it is; mend it, then run this again", Err: err}
}

// track makes an edit, and tells whether that changed anything.
func (s *settings) track(edit func()) bool {
	before := s.doc.Bytes()
	edit()
	return !bytes.Equal(before, s.doc.Bytes())
}

// content returns the file as it has been edited, and whether that says nothing.
func (s *settings) content() (text []byte, bare bool) {
	if filepath.Ext(s.path) == ".toml" {
		return s.text, len(s.text) == 0
	}
	text = s.doc.Bytes()
	return text, s.root.Bare() && bytes.Equal(bytes.TrimSpace(text), []byte(s.root.Source()))
}

// save writes the file if it has changed, after a backup, whose path it returns.
func (in *Installer) save(s *settings) (backup string, err error) {
	text, bare := s.content()
	if bytes.Equal(text, s.parsed) {
		return "", nil
	}
	if bare {
		if s.undo.Created != "" && s.undo.Created == resolved(s.path) {
			return "", in.delete(s.undo.Created)
		}
		if s.undo.Blank != nil {
			text = []byte(*s.undo.Blank)
		}
	}
	if err := cmp.Or(writable(s.path), in.unwritable); err != nil || in.dryRun {
		return "", err
	}
	if s.exists {
		if backup, err = store.Backup(s.path, in.env.Now); err != nil {
			return "", err
		}
	}
	if err := in.write(s.path, s.access, s.encoding.Encode(text)); err != nil {
		return "", errors.Join(err, store.Remove(backup))
	}
	if !s.exists {
		s.undo.Created = resolved(s.path)
	}
	return backup, nil
}

// resolved returns where path leads, or path itself if that is nowhere.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// writable goes by the modes, which a rename, or root, would otherwise get around.
func writable(path string) error {
	target := resolved(path)
	paths := []string{target, filepath.Dir(target)}
	if runtime.GOOS == "windows" {
		paths = paths[:1] // there a folder's read-only mark means that it has an icon
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode()&0o222 == 0 {
			return &store.FileError{Path: path, Err: errors.New("is read-only")}
		}
	}
	return nil
}
