package record

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// CountMemoryFiles counts the Markdown files that Claude Code's own memory has for the project.
func CountMemoryFiles(p project.Project, dirs project.Dirs) int {
	for _, folder := range memoryFolders(p, dirs) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			continue
		}
		count := 0
		for _, entry := range entries {
			if entry.Type().IsRegular() && strings.EqualFold(filepath.Ext(entry.Name()), ".md") {
				count++
			}
		}
		return count
	}
	return 0
}

// memoryFolders lists where the memory may be, likeliest first. All worktrees share the main checkout's.
func memoryFolders(p project.Project, dirs project.Dirs) []string {
	if folder := chosenMemoryFolder(p, dirs); folder != "" {
		return []string{folder}
	}
	if dirs.Claude == "" {
		return nil
	}
	var folders []string
	for _, root := range []string{p.Main, p.Root} {
		for _, key := range []string{claudeKey(root), nodePluginKey(root)} {
			if folder := filepath.Join(dirs.Claude, "projects", key, "memory"); !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// chosenMemoryFolder follows the autoMemoryDirectory setting. The project's own settings
// can only name a folder inside it, like every other file of a repository.
func chosenMemoryFolder(p project.Project, dirs project.Dirs) string {
	for _, name := range []string{".claude/settings.local.json", ".claude/settings.json"} {
		settings, _ := p.ReadText(name, store.MaxConfig) // the check tells of unreadable settings
		if folder := memoryFolderIn(settings, dirs); folder != "" {
			if rel, inside := p.Rel(p.Root, folder); inside {
				if folder, err := p.Resolve(rel); err == nil {
					return folder
				}
			}
		}
	}
	settings, _ := store.ReadText(project.Under(dirs.Claude, "settings.json"), store.MaxConfig)
	return memoryFolderIn(settings, dirs)
}

func memoryFolderIn(settings string, dirs project.Dirs) string {
	const key = "autoMemoryDirectory"
	if !strings.Contains(settings, key) {
		return ""
	}
	object, _ := objectOn([]byte(settings))
	for name, field := range object.members() {
		if !strings.EqualFold(name, key) {
			continue
		}
		if rest, ok := strings.CutPrefix(field.text(), "~/"); ok {
			return project.Under(dirs.Home, rest)
		}
		if filepath.IsAbs(field.text()) {
			return field.text()
		}
	}
	return ""
}

// claudeKey is Claude Code's name for a project: a hyphen for each UTF-16 unit that is
// no ASCII letter or digit, and past 200 of them a hash of the whole path.
func claudeKey(root string) string {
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
