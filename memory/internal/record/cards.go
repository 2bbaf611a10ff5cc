package record

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Card is a page of notes on the person, or on the agent.
type Card struct {
	Name string
	// Excerpt is "section: first line", masked and scrubbed.
	Excerpt string
	// Text is the page without its front matter and its comments. It is masked, but not scrubbed.
	Text string
	// Personal is true for the card in the user's own folder, which no repository wrote.
	Personal bool
}

const cardFolder = project.DataFolder + "/peers/"

// UserCard names the card on the person.
const UserCard = "USER.md"

// ReadCards returns the cards that say anything: the user's own, and then
// the project's. A linked worktree that lacks one has the main checkout's.
func ReadCards(p project.Project, dirs project.Dirs) (cards []Card, unread []error) {
	read := func(name string, files []File) {
		for _, file := range slices.Backward(files) {
			text, err := file.readCard(p, name)
			if store.Missing(err) {
				continue
			}
			if err != nil {
				unread = append(unread, err)
			} else if first := excerpt(text); first != "" {
				cards = append(cards, Card{name, term.Scrub(secret.Mask(first)), secret.Mask(visible(text)), file.Root == ""})
			}
			break
		}
	}
	var personal []File
	for _, path := range []string{project.Under(dirs.DataHome, self.Name, UserCard), project.Under(dirs.Config, UserCard)} {
		if filepath.IsAbs(path) {
			personal = append(personal, File{Path: path, Name: path})
		}
	}
	read(UserCard, personal)
	for _, name := range []string{UserCard, "AGENT.md"} {
		if p.Root != "" {
			read(name, Files(p, cardFolder+name))
		}
	}
	return cards, unread
}

func (f File) readCard(p project.Project, name string) (string, error) {
	if f.Root == "" {
		return store.ReadText(f.Path, store.MaxConfig)
	}
	if f.Err != nil || !f.Exists() {
		return "", cmp.Or(f.Err, fs.ErrNotExist)
	}
	if f.Root != p.Root {
		p = project.At(f.Root)
	}
	text, err := p.ReadNote(cardFolder+name, store.MaxConfig)
	return text, f.named(err)
}

// excerpt takes the first section that has text. Failing that it takes the first
// heading, and in a card without sections the first line.
func excerpt(card string) string {
	var section, firstSection, firstLine string
	for line := range strings.Lines(visible(card)) {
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

func visible(card string) string {
	_, body := store.SplitFrontMatter(store.SplitLines(card))
	var visible strings.Builder
	for text := strings.Join(body, "\n"); text != ""; {
		before, comment, _ := strings.Cut(text, "<!--")
		visible.WriteString(before)
		_, text, _ = strings.Cut(comment, "-->")
	}
	return visible.String()
}
