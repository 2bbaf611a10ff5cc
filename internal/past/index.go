package past

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const catalogFile, lockFile = "catalog", "lock"

// An index is a folder: the catalog, a file of text for each session, and the segments that hold their words.
// Where the folder cannot be written, as in a host's sandbox, what is new is held in memory instead.
type index struct {
	catalog
	folder string
	unlock func()
	opened []*os.File

	mutex sync.Mutex
	// unsaved is nil for as long as the folder can be written.
	unsaved map[string][]byte
}

func indexFolder(env *project.Env) string { return project.Under(env.Dirs.Cache, "past") }

func hasIndex(env *project.Env) bool {
	_, err := os.Stat(project.Under(indexFolder(env), catalogFile))
	return err == nil
}

func openIndex(env *project.Env, wait time.Duration) *index {
	x := &index{folder: indexFolder(env)}
	if x.folder != "" {
		x.unlock, _ = store.Lock(filepath.Join(x.folder, lockFile), store.Private, wait) // or it is only read
	}
	if x.unlock == nil {
		x.unsaved = map[string][]byte{}
	}
	stored, _ := x.read(catalogFile) // or it is empty
	x.catalog = decodeCatalog(stored)
	return x
}

func (x *index) close() {
	x.closeFiles()
	if x.unlock != nil {
		x.unlock()
	}
}

func (x *index) closeFiles() {
	for _, file := range x.opened {
		file.Close()
	}
	x.opened = nil
}

func (x *index) held(name string) ([]byte, bool) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	content, ok := x.unsaved[name]
	return content, ok
}

func (x *index) read(name string) ([]byte, error) {
	if content, ok := x.held(name); ok {
		return content, nil
	}
	return store.ReadFile(project.Under(x.folder, name), math.MaxInt32)
}

// open is read for a file of which only parts are needed.
func (x *index) open(name string) (io.ReaderAt, int64, error) {
	if content, ok := x.held(name); ok {
		return bytes.NewReader(content), int64(len(content)), nil
	}
	file, info, err := store.Open(project.Under(x.folder, name), math.MaxUint32)
	if err != nil {
		return nil, 0, errDamaged
	}
	x.opened = append(x.opened, file)
	return file, info.Size(), nil
}

func (x *index) write(name string, content []byte) {
	x.mutex.Lock()
	writable := x.unsaved == nil
	x.mutex.Unlock()
	if writable && store.WriteVolatile(filepath.Join(x.folder, name), store.Private, content) == nil {
		return
	}
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if x.unsaved == nil {
		x.unsaved = map[string][]byte{}
	}
	x.unsaved[name] = content
}

// save writes the catalog, and removes the files that it does not name.
func (x *index) save() {
	x.closeFiles() // Windows removes no file that is open
	if x.write(catalogFile, x.encode()); x.unsaved != nil {
		return
	}
	named := map[string]bool{catalogFile: true, lockFile: true}
	for _, e := range x.entries {
		if e.textSum != 0 {
			named[e.textFile()], named[e.segment] = true, true
		}
	}
	files, _ := os.ReadDir(x.folder) // what stays is removed by a later save
	for _, file := range files {
		if !named[file.Name()] {
			_ = store.Remove(filepath.Join(x.folder, file.Name()))
		}
	}
}

// reached returns the sessions within a scope, the newest first. Of two transcripts of one session the later counts.
func (x *index) reached(within *scope) []*entry {
	type identity struct{ host, id string }
	place := map[identity]int{}
	var entries []*entry
	for _, e := range x.entries {
		if e.opening == "" || !within.holds(e) {
			continue
		}
		if i, twin := place[identity{e.host, e.SessionID}]; !twin {
			place[identity{e.host, e.SessionID}], entries = len(entries), append(entries, e)
		} else if cmp.Or(cmp.Compare(e.ended, entries[i].ended), cmp.Compare(e.size, entries[i].size)) > 0 {
			entries[i] = e
		}
	}
	slices.SortFunc(entries, newestFirst)
	return entries
}

func newestFirst(a, b *entry) int {
	if a.started != b.started {
		return cmp.Compare(b.started, a.started)
	}
	return cmp.Or(cmp.Compare(b.ended, a.ended), cmp.Compare(b.modified, a.modified), cmp.Compare(a.path, b.path), cmp.Compare(a.key, b.key))
}
