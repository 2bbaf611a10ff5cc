package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Use is what a tool is for. It is zero for any other.
type Use int

// The uses.
const (
	// Reads is a tool that changes nothing.
	Reads Use = iota + 1
	Edits
	Shell
	// Skill loads a skill, and so changes nothing either.
	Skill
)

// Tools are a host's names for its tools, where they are not Claude Code's, which many hosts report theirs by.
type Tools struct {
	Reads, Edits, Shell, Skill []string
	// Asks put a question to the person, and wait for the answer.
	Asks []string
	// PathKey is the argument that names a file, if that is not file_path.
	PathKey string
}

// UseOf returns what the host's tool of that name is for.
func (h *Host) UseOf(tool string) Use {
	for i, names := range [...][]string{h.Tools.Reads, h.Tools.Edits, h.Tools.Shell, h.Tools.Skill} {
		if slices.Contains(names, tool) {
			return Reads + Use(i)
		}
	}
	switch tool {
	case "Read", "Grep", "Glob", "LS", "NotebookRead", "Task", "Agent", "TodoWrite", "BashOutput", "WebFetch", "WebSearch", "ToolSearch", "AskUserQuestion":
		return Reads
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		return Edits
	case "Bash":
		return Shell
	case "Skill":
		return Skill
	}
	return 0
}

// Tool is the tool call that an event is about.
type Tool struct {
	Name            string
	Use             Use
	Input, Response store.Value
	// Outcome and Output are those of a shell command, where the payload tells them.
	Outcome transcript.Outcome
	Output  string
	// In is the folder that the command started in, absolute or relative to the event's Dir.
	In string

	pathKey string
}

// maxPaths bounds the work that one long command or patch can cause.
const maxPaths = 200

// Files are the paths in a tool call, absolute or relative to the event's Dir.
type Files struct {
	// Named has all of them. From a shell command it has every word that could be one.
	Named []string
	// Edited has those that the call changes, as far as the host says.
	Edited []string
}

// Files returns the paths that the call names.
func (t Tool) Files() Files {
	var path, command, dir string
	_ = store.Fields{
		cmp.Or(t.pathKey, "file_path"): &path, "notebook_path": &path, "absolute_path": &path, "command": &command, "workdir": &dir, "dir_path": &dir,
	}.Decode(t.Input) // another shape names no file
	var files Files
	switch {
	case path != "":
		files.Named = []string{path}
		if t.Use == Edits {
			files.Edited = files.Named
		}
	case strings.Contains(command, "*** Begin Patch"):
		files.Named = PatchedPaths(command)
		files.Edited = files.Named
	default:
		files.Named = shellPaths(command, dir)
	}
	return files
}

// PatchedPaths returns the files that a patch in the "*** Begin Patch" format changes.
func PatchedPaths(patch string) []string {
	var paths []string
	for line := range strings.Lines(patch) {
		for _, marker := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if path, ok := strings.CutPrefix(line, marker); ok && len(paths) < maxPaths {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}

// shellPaths returns the words of a command that could be paths, following any cd.
func shellPaths(command, dir string) []string {
	var paths []string
	add := func(word string) {
		if _, value, isOption := strings.Cut(word, "="); isOption {
			word = value
		}
		if word == "" || word[0] == '-' || len(paths) >= maxPaths {
			return
		}
		paths = append(paths, project.Join(dir, word))
		// Tools write a line as main.go:12, and a revision as HEAD:main.go.
		if before, after, ok := strings.Cut(word[1:], ":"); ok && filepath.VolumeName(word) == "" {
			paths = append(paths, project.Join(dir, word[:1]+before), project.Join(dir, after))
		}
	}
	previous := ""
	for _, word := range shellWords(command) {
		if previous == "cd" {
			dir = project.Join(dir, word)
		} else {
			add(word)
		}
		if strings.ContainsAny(word, " \n") { // perhaps a command itself: sh -c "cat main.go"
			for _, inner := range shellWords(word) {
				add(inner)
			}
		}
		previous = word
	}
	return paths
}

// shellWords splits at blanks and operators and removes quotes. It expands nothing.
func shellWords(command string) []string {
	var (
		words []string
		word  []byte
		quote byte
	)
	end := func() {
		if len(word) > 0 {
			words, word = append(words, string(word)), word[:0]
		}
	}
	for i := 0; i < len(command) && len(words) < 4*maxPaths; i++ {
		switch c := command[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '\'' || c == '"':
			quote = c
		case c == '\\' && i+1 < len(command) && strings.IndexByte(" '\"()&;[]$", command[i+1]) >= 0:
			i++ // before anything else it stays, as in a Windows path
			word = append(word, command[i])
		case strings.IndexByte(" \t\r\n;|&<>()`", c) >= 0:
			end()
		default:
			word = append(word, c)
		}
	}
	end()
	return words
}
