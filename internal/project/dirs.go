package project

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/adrg/xdg"
)

const folderName = "session-orchestrator"

// Dirs are the user's folders. Making them touches no disk. One that
// cannot be known, as when HOME is unset, is empty: nothing is kept there.
type Dirs struct {
	Home string
	// Config, State and Cache are our own.
	Config, State, Cache string
	// DefaultConfig is where Config is when no variable moves it.
	DefaultConfig string
	// ConfigHome, CacheHome and DataHome are shared with other programs.
	ConfigHome, CacheHome, DataHome string
}

// UserDirs returns the folders that an environment names.
func UserDirs(getenv func(string) string) Dirs {
	absolute := func(name string) string {
		if path := strings.TrimSpace(getenv(name)); filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return ""
	}
	home := absolute("HOME")
	if runtime.GOOS == "windows" {
		home = cmp.Or(absolute("USERPROFILE"), home)
	}
	// xdg knows each system's folders, but only for this process's own environment.
	base := func(variable, native, fallback string) string {
		if home == "" || home != filepath.Clean(xdg.Home) {
			native = Under(home, fallback)
		}
		return cmp.Or(absolute(variable), native)
	}
	dirs := Dirs{
		Home:          home,
		DefaultConfig: Under(home, ".config", folderName),
		ConfigHome:    cmp.Or(absolute("XDG_CONFIG_HOME"), Under(home, ".config")),
		CacheHome:     base("XDG_CACHE_HOME", xdg.CacheHome, ".cache"),
		DataHome:      base("XDG_DATA_HOME", xdg.DataHome, ".local/share"),
		State:         Under(base("XDG_STATE_HOME", xdg.StateHome, ".local/state"), folderName),
	}
	dirs.Config = cmp.Or(absolute("SO_CONFIG_HOME"), Under(dirs.ConfigHome, folderName))
	dirs.Cache = Under(dirs.CacheHome, folderName)
	return dirs
}

// Without returns d with the caches, data and state in the system's usual places, wherever
// a variable moved them that is not to be followed. It asks only about those that did.
func (d Dirs) Without(getenv func(string) string, ignored func(variable string) bool) Dirs {
	cache, data, state := Under(d.Home, ".cache"), Under(d.Home, ".local/share"), Under(d.Home, ".local/state")
	switch runtime.GOOS { // as xdg has them, which cannot be asked to leave a variable out
	case "darwin":
		data = Under(d.Home, "Library", "Application Support")
		cache, state = Under(d.Home, "Library", "Caches"), data
	case "windows":
		data = Under(d.Home, "AppData", "Local")
		cache, state = Under(data, "cache"), data
	}
	restore := func(variable string, folder *string, usual string) {
		if getenv(variable) != "" && *folder != usual && ignored(variable) {
			*folder = usual
		}
	}
	restore("XDG_CACHE_HOME", &d.CacheHome, cache)
	restore("XDG_DATA_HOME", &d.DataHome, data)
	restore("XDG_STATE_HOME", &d.State, Under(state, folderName))
	d.Cache = Under(d.CacheHome, folderName)
	return d
}

// Hidden is where the settings would be, but for a variable.
type Hidden struct {
	By   string
	Dirs Dirs
}

// Hidden returns the settings that variables have put out of sight.
func (d Dirs) Hidden() (hidden []Hidden) {
	shared := Under(d.ConfigHome, folderName)
	if d.Config != shared {
		hidden = append(hidden, Hidden{"SO_CONFIG_HOME", Dirs{Config: shared}})
	}
	if shared != d.DefaultConfig {
		hidden = append(hidden, Hidden{"XDG_CONFIG_HOME", Dirs{Config: d.DefaultConfig}})
	}
	return hidden
}

// Under joins names to a folder, or returns "" when the folder is unknown, so
// that an unset HOME never turns into a path inside the working directory.
func Under(folder string, names ...string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(append([]string{folder}, names...)...)
}
