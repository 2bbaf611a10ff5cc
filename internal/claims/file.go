package claims

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/banner"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/selector"
)

// maxWalked bounds the search for files by a glob.
const maxWalked = 200_000

// role is the side of a claim that a file is on. It decides whether comments count.
type role string

const (
	docRole  role = "doc"
	codeRole role = "code"
)

// file is a document or a source file, without our own lines. It is for one goroutine.
type file struct {
	*banner.Document
	path    string
	sources map[role]*anchor.Source
	starts  []int
	// quoted says that some of its text is to be stored.
	quoted bool
	ruler  selector.Ruler
}

func (s *Store) read(path string) (*file, error) {
	text, err := s.Tree.ReadText(path, store.MaxSource)
	if err != nil {
		return nil, err
	}
	// A quote is stored as JSON, which cannot hold other bytes.
	return fileOf(path, strings.ToValidUTF8(text, "\uFFFD"), s.config.Nonce), nil
}

func fileOf(path, text, nonce string) *file {
	document := banner.Parse(path, text, nonce)
	return &file{Document: document, path: path, sources: map[role]*anchor.Source{}, ruler: selector.Ruler{Text: document.Text}}
}

// held reads a file only once, since a batch names each many times.
func (s *Store) held(path string) (*file, error) {
	if f, ok := s.files[path]; ok {
		return f, nil
	}
	f, err := s.read(path)
	if err == nil {
		s.files[path] = f
	}
	return f, err
}

func (f *file) source(as role) *anchor.Source {
	switch {
	case f.sources[as] != nil:
	case as == docRole:
		f.sources[as] = anchor.Prose(f.path, f.Text)
	default:
		f.sources[as] = anchor.Code(f.path, f.Text)
	}
	return f.sources[as]
}

// hashes returns the file's hash, and those that it has in a checkout with other line ends or a byte-order mark.
func (f *file) hashes() []string {
	unix := strings.ReplaceAll(f.Text, "\r\n", "\n")
	return []string{hash(f.Text), hash(unix), hash(strings.ReplaceAll(unix, "\n", "\r\n")), hash("\ufeff" + f.Text)}
}

// stat follows links as far as they stay in the tree.
func (s *Store) stat(path string) (fs.FileInfo, error) {
	resolved, err := s.Tree.Resolve(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(resolved)
	if store.Missing(err) {
		err = &store.FileError{Path: path, Err: fs.ErrNotExist}
	}
	return info, err
}

func (s *Store) isFile(path string) bool {
	info, err := s.stat(path)
	return err == nil && info.Mode().IsRegular()
}

// walk lists the tree's regular files. It follows no link, and leaves out what tools keep there.
func (p Place) walk() []string {
	var files []string
	seen := 0
	_ = fs.WalkDir(os.DirFS(p.Tree.Root), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch seen++; {
		case seen > maxWalked:
			return fs.SkipAll
		case entry == nil: // a folder that cannot be listed has nothing to offer
		case entry.Type().IsRegular():
			files = append(files, name)
		case entry.IsDir() && slices.Contains([]string{".git", folderName, "node_modules", ".venv"}, entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	return files
}

// clean gives one spelling to a stored path.
func clean(stored string) string { return path.Clean(strings.ReplaceAll(stored, `\`, "/")) }
