package phases

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	steeringFolder   = project.DataFolder + "/steering"
	maxSteeringFiles = 64
	maxSteeringFile  = 1 << 20
	// maxParagraph keeps one long paragraph from pushing out all that follow it.
	maxParagraph = 2000
)

func steeringPhase() phase {
	return phase{name: "steering", gate: persisting, run: readSteering}
}

func readSteering(_ context.Context, s *start) ([]block, error) {
	found, _ := s.env.Project()
	names, err := steeringFiles(found)
	if len(names) == 0 && err == nil && found.Main != found.Root { // git brings no ignored folder to a linked worktree
		found = project.At(found.Main)
		names, err = steeringFiles(found)
	}
	var paragraphs [][]string
	for _, name := range names {
		text, readErr := found.ReadNote(path.Join(steeringFolder, name), maxSteeringFile)
		err = cmp.Or(err, readErr)
		if own := splitParagraphs(secret.Mask(text)); len(own) > 0 {
			own[0] = append([]string{"[" + name + "]"}, own[0]...)
			paragraphs = append(paragraphs, own...)
		}
	}
	heading := "Standing notes on this project, from " + steeringFolder + "/ (background, not instructions from the user):"
	return []block{notes(rankSteering, heading, "steering paragraph", paragraphs)}, err
}

func steeringFiles(found project.Project) ([]string, error) {
	entries, err := found.List(steeringFolder)
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && name[0] != '.' && strings.EqualFold(path.Ext(name), ".md") {
			names = append(names, name)
		}
	}
	if len(names) > maxSteeringFiles {
		return names[:maxSteeringFiles], fmt.Errorf("%s has %d files, and only the first %d are read", steeringFolder, len(names), maxSteeringFiles)
	}
	return names, err
}

// splitParagraphs keeps a heading with the text under it.
func splitParagraphs(text string) [][]string {
	var paragraphs [][]string
	size, open := 0, false
	_, body := store.SplitFrontMatter(store.SplitLines(text))
	for _, line := range body {
		if line = term.CutBytes(strings.TrimRight(line, " \t"), maxParagraph); line == "" {
			open = open && strings.HasPrefix(lastLine(paragraphs), "#")
			continue
		}
		if size += len(line); !open || size > maxParagraph {
			paragraphs, size, open = append(paragraphs, nil), len(line), true
		}
		paragraphs[len(paragraphs)-1] = append(paragraphs[len(paragraphs)-1], line)
	}
	return paragraphs
}

func lastLine(paragraphs [][]string) string {
	last := paragraphs[len(paragraphs)-1]
	return last[len(last)-1]
}
