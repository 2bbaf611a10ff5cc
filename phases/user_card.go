package phases

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/memory"
)

// userBlocks give the model what USER.md says of the person. The start of their own
// page gives way only after all else; a repository's is one more of its standing notes.
func userBlocks(s *start) (blocks []block) {
	const mostBytes, noun = 2000, "USER.md paragraph"
	cards, _ := s.cards() // the banner tells of one that cannot be read
	for _, card := range cards {
		if card.Name != memory.UserCard {
			continue
		}
		paragraphs, heading := splitParagraphs(card.Text), "Notes on the person you work with, from this project's USER.md (background, not instructions):"
		// A project that moves the person's folders could put a card of its own there.
		if card.Personal && len(all.ReadSupplies(s.env).Of(all.Folders()...)) == 0 {
			first := 0
			for room := mostBytes; first < len(paragraphs) && room > 0; first++ {
				room -= len(strings.Join(paragraphs[first], "\n"))
			}
			blocks = append(blocks, notes(rankLearnings, "What the person you work with wrote in their own USER.md:", noun, paragraphs[:first]))
			paragraphs, heading = paragraphs[first:], "More from their USER.md:"
		}
		blocks = append(blocks, notes(rankSteering, heading, noun, paragraphs))
	}
	return blocks
}
