package term

import "strings"

// The frame around everything that a repository's files tell the model.
const (
	NotesOpen  = "<recorded-notes>"
	NotesClose = "</recorded-notes>"
)

// Inert is Scrub for text that goes to the model: it also disarms the tags that
// could close our frame or pass for a host's own.
func Inert(text string) string {
	text = Scrub(text)
	if !strings.Contains(text, "<") {
		return text
	}
	var inert strings.Builder
	for i, part := range strings.Split(text, "<") {
		switch {
		case i == 0:
		case startsWithReservedTag(part):
			inert.WriteString("‹")
		default:
			inert.WriteByte('<')
		}
		inert.WriteString(part)
	}
	return inert.String()
}

func startsWithReservedTag(text string) bool {
	name := strings.TrimLeft(text, "/ ")
	name = strings.ToLower(name[:min(len(name), 24)])
	for _, reserved := range []string{
		"recorded", "system", "hook", "session-", "user-", "user_", "user>", "assistant", "human",
		"developer", "instructions", "environment_", "function_", "task-notification", "|",
	} {
		if strings.HasPrefix(name, reserved) {
			return true
		}
	}
	return false
}

// Frame wraps lines from a repository's files as notes for the model, under a heading of ours.
func Frame(heading string, lines []string) string {
	framed := []string{heading, NotesOpen}
	for _, line := range lines {
		framed = append(framed, Inert(line))
	}
	return strings.Join(append(framed, NotesClose), "\n")
}
