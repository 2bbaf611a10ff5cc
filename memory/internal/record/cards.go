package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Card is a peer card: a page of notes on the person, or on the agent.
type Card struct {
	Name string
	// Excerpt is "section: first line", masked and scrubbed.
	Excerpt string
}

// ReadCards returns the cards that say anything. A linked worktree that lacks one has the main checkout's.
func ReadCards(p project.Project) (cards []Card, unread []error) {
	for _, name := range []string{"USER.md", "AGENT.md"} {
		for _, file := range slices.Backward(Files(p, project.DataFolder+"/peers/"+name)) {
			text, err := file.readText()
			if store.Missing(err) {
				continue
			}
			if err != nil {
				unread = append(unread, err)
			} else if first := excerpt(text); first != "" {
				cards = append(cards, Card{name, term.Scrub(secret.Mask(first))})
			}
			break
		}
	}
	return cards, unread
}

func (f File) readText() (string, error) {
	if f.Err != nil {
		return "", f.Err
	}
	text, err := store.ReadText(f.Path, store.MaxConfig)
	return text, f.named(err)
}

// excerpt takes the first section that has text. Failing that it takes the first
// heading, and in a card without sections the first line.
func excerpt(card string) string {
	_, body := store.SplitFrontMatter(store.SplitLines(card))
	var section, firstSection, firstLine string
	for line := range strings.Lines(withoutComments(strings.Join(body, "\n"))) {
		line = strings.TrimSpace(line)
		switch title, marked := strings.CutPrefix(line, "##"); {
		case line == "" || line == "##":
		case marked && (title[0] == ' ' || title[0] == '\t'):
			section = strings.TrimSpace(title)
			firstSection = cmp.Or(firstSection, section)
		case section != "":
			return section + ": " + line
		default:
			firstLine = cmp.Or(firstLine, line)
		}
	}
	return cmp.Or(firstSection, firstLine)
}

func withoutComments(text string) string {
	var visible strings.Builder
	for text != "" {
		before, comment, _ := strings.Cut(text, "<!--")
		visible.WriteString(before)
		_, text, _ = strings.Cut(comment, "-->")
	}
	return visible.String()
}
