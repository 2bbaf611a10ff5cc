package claude

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// memoryFolders is Host.Memory. All worktrees share the main checkout's.
func memoryFolders(h *host.Host, env *project.Env) []string {
	p, _ := env.Project()
	if folder := chosenMemoryFolder(h, env, p); folder != "" {
		return []string{folder}
	}
	var folders []string
	for _, root := range []string{p.Main, p.Root} {
		for _, key := range []string{projectKey(root), nodePluginKey(root)} {
			if folder := project.Under(h.Folder(env), "projects", key, "memory"); folder != "" && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// chosenMemoryFolder follows the autoMemoryDirectory setting. The project's own settings
// can only name a folder inside it, like every other file of a repository.
func chosenMemoryFolder(h *host.Host, env *project.Env, p project.Project) string {
	const key = "autoMemoryDirectory"
	for _, file := range slices.Backward(h.ReadFiles(env, key).Files) { // the check tells of unreadable ones
		folder := file.Root.Get(key).Text()
		if rest, ok := strings.CutPrefix(folder, "~/"); ok {
			folder = project.Under(env.Dirs.Home, rest)
		}
		switch rel, inside := p.Rel(p.Root, folder); {
		case !filepath.IsAbs(folder):
		case file.Scope == host.InUser:
			return folder
		case inside:
			if folder, err := p.Resolve(rel); err == nil {
				return folder
			}
		}
	}
	return ""
}

// projectKey is Claude Code's name for a project: a hyphen for each UTF-16 unit that is
// no ASCII letter or digit, and past 200 of them a hash of the whole path.
func projectKey(root string) string {
	const longest = 200
	var key []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(root)) {
		hash = 31*hash + int32(unit)
		if letter := unit | 0x20; (letter < 'a' || letter > 'z') && (unit < '0' || unit > '9') {
			unit = '-'
		}
		key = append(key, byte(unit))
	}
	if len(key) <= longest {
		return string(key)
	}
	return string(key[:longest]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

func nodePluginKey(root string) string {
	return strings.ReplaceAll(strings.ReplaceAll(filepath.ToSlash(root), "/", "-"), ".", "-")
}
