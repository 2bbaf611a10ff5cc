package project

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// The Node plugin shows this many of the latest entries.
const (
	maxDeadEnds  = 10
	maxQuestions = 20
)

// Handover is what a STATE.md, kept by the Node plugin or by hand, leaves for the next session.
type Handover struct {
	File   string
	Branch string
	// Status is active, paused, completed or idle.
	Status           string
	Wave, TotalWaves string
	Task             string
	// DeadEnds are the entries under "What Not To Retry", and Questions the unanswered ones.
	DeadEnds, Questions []string
}

// Unfinished reports whether the work was left in the middle.
func (h Handover) Unfinished() bool { return h.Status == "active" || h.Status == "paused" }

// Handover reads the first STATE.md there is. One from another branch counts as none.
func (p Project) Handover(host string, getenv func(string) string) (Handover, error) {
	folders := []string{".claude", ".codex", ".cursor", ".pi"}
	if host != "" && host != "claude" {
		folders = append([]string{"." + host}, folders...)
	}
	if own := strings.TrimSpace(getenv("SO_STATE_DIR")); own != "" {
		folders = append([]string{own}, folders...)
	}
	for _, folder := range folders {
		file, read := path.Join(filepath.ToSlash(folder), "STATE.md"), p.ReadNote
		if filepath.IsAbs(folder) {
			read = store.ReadText // only the user's own variable can name one
		}
		text, err := read(file, store.MaxConfig)
		if store.Missing(err) {
			continue
		}
		found := parseHandover(text)
		if branch := p.Branch(); branch != "" && found.Branch != "" && found.Branch != branch {
			return Handover{}, nil
		}
		found.File = file
		return found, err
	}
	return Handover{}, nil
}

// parseHandover reads the body whatever the front matter holds.
func parseHandover(text string) Handover {
	var h Handover
	front, body := store.SplitFrontMatter(store.SplitLines(text))
	for _, line := range front {
		if key, value, ok := cutPair(line); ok && line[0] != ' ' && line[0] != '\t' {
			h.set(key, unquote(value))
		}
	}
	sections := splitSections(body)
	for _, line := range sections["current wave"] {
		if h.Task == "" {
			h.Task = strings.TrimSpace(line)
		}
	}
	for _, item := range listItems(sections["what not to retry"]) {
		h.DeadEnds = append(h.DeadEnds, strings.ReplaceAll(item, "**", ""))
	}
	for _, item := range listItems(sections["open questions"]) {
		if !strings.HasPrefix(strings.ToLower(item), "[x]") {
			h.Questions = append(h.Questions, strings.TrimSpace(strings.TrimPrefix(item, "[ ]")))
		}
	}
	h.DeadEnds = h.DeadEnds[max(0, len(h.DeadEnds)-maxDeadEnds):]
	h.Questions = h.Questions[max(0, len(h.Questions)-maxQuestions):]
	return h
}

func (h *Handover) set(key, value string) {
	if value == "null" || value == "none" {
		return
	}
	switch key {
	case "branch":
		h.Branch = value
	case "status":
		h.Status = strings.ToLower(value)
	case "current-wave":
		h.Wave = value
	case "total-waves":
		h.TotalWaves = value
	}
}

// splitSections gives the visible lines under each second-level heading, by its title in lower case.
func splitSections(lines []string) map[string][]string {
	sections := map[string][]string{}
	var page markdown
	current := ""
	for _, line := range lines {
		line, fenced := page.read(line)
		if level, title := heading(line); !fenced && level > 0 && level <= 2 {
			current = strings.ToLower(title)
		} else if !fenced {
			sections[current] = append(sections[current], line)
		}
	}
	return sections
}

// listItems gives each item of a list as one line, with what is indented under it.
func listItems(lines []string) []string {
	var items [][]string
	margin := 0
	for _, line := range lines {
		content := strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		item, listed := cutBullet(strings.TrimSpace(content))
		switch {
		case listed && (items == nil || indent <= margin):
			items, margin = append(items, []string{item}), indent
		case items == nil || item == "" || indent <= margin:
		case listed:
			items[len(items)-1] = append(items[len(items)-1], "—", item)
		default:
			items[len(items)-1] = append(items[len(items)-1], item)
		}
	}
	joined := make([]string, len(items))
	for i, parts := range items {
		joined[i] = strings.Join(parts, " ")
	}
	return joined
}
