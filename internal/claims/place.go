package claims

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	folderName = ".claims"
	configName = "config.json"
	lockWait   = 30 * time.Second
)

// Place is where a store is. Making one reads nothing.
type Place struct {
	// Tree is the folder that the store's paths start from, and cannot leave.
	Tree project.Project
	// The store is at folder inside home, which is Tree unless the user put it elsewhere.
	home   project.Project
	folder string
}

// In returns the place of the store of root, which is absolute and has its symlinks resolved.
func In(root string) Place {
	return Place{Tree: project.At(root), home: project.At(root), folder: folderName}
}

// Locate returns the nearest store at or above the working folder, and never one above the
// project's root. Without one it returns where a new one belongs. At the root it costs one stat.
func Locate(env *project.Env) (place Place, found bool) {
	around, inProject := env.Project()
	start := around.Root
	if env.Dir != start {
		start = realPath(env.Dir)
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, folderName)); err == nil {
			return In(dir), true
		}
		if dir == around.Root || dir == filepath.Dir(dir) {
			break
		}
	}
	if inProject {
		return In(around.Root), false
	}
	return In(start), false
}

// StoredAt returns p with its store in another folder.
func (p Place) StoredAt(dir string) Place {
	dir = realPath(dir)
	p.home, p.folder = project.At(filepath.Dir(dir)), filepath.Base(dir)
	return p
}

func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Dir returns the store's folder.
func (p Place) Dir() string { return filepath.Join(p.home.Root, p.folder) }

// name returns a file of the store as messages call it.
func (p Place) name(file string) string { return path.Join(p.folder, file) }

func (p Place) resolve(file string) (string, error) { return p.home.Resolve(p.name(file)) }

// lock guards the store and the banners. Where the system allows it, it makes no file.
func (p Place) lock() (unlock func(), err error) {
	folder, err := p.resolve(".")
	if err != nil {
		return nil, err
	}
	if unlock, err = store.LockFolder(folder, lockWait); err == nil || errors.Is(err, store.ErrBusy) {
		return unlock, err
	}
	if folder, err = p.resolve("cache"); err != nil {
		return nil, err
	}
	return store.Lock(filepath.Join(folder, "lock"), store.Shared, lockWait)
}

// Init makes the store. One that is there keeps its config.
func (p Place) Init() (config Config, created bool, err error) {
	// This makes the folder to lock. Two at once write the same bytes.
	if _, err := p.create(".gitignore", []byte("cache/\n")); err != nil {
		return Config{}, false, err
	}
	unlock, err := p.lock()
	if err != nil {
		return Config{}, false, err
	}
	defer unlock()
	fresh, err := store.MarshalFile(Config{Version: ModelVersion, Nonce: randomHex(4)})
	if err != nil {
		return Config{}, false, err
	}
	if created, err = p.create(configName, fresh); err != nil {
		return Config{}, false, err
	}
	config, err = p.readConfig()
	return config, created, err
}

func (p Place) create(file string, content []byte) (created bool, err error) {
	target, err := p.resolve(file)
	if err != nil {
		return false, err
	}
	if _, err := os.Lstat(target); err == nil {
		return false, nil
	}
	return true, store.WriteFile(target, store.Shared, content)
}

func randomHex(bytes int) string {
	random := make([]byte, bytes)
	_, _ = rand.Read(random) // it never fails
	return hex.EncodeToString(random)
}

// FromProject returns a path of the tree as the project's root sees it. They differ for a store in a subfolder.
func (p Place) FromProject(env *project.Env, file string) string {
	if around, ok := env.Project(); ok {
		if rel, inside := around.Rel(p.Tree.Root, file); inside {
			return rel
		}
	}
	return file
}
