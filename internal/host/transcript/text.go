package transcript

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/secret"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// injected are the starts of the names of the elements that hosts, editors, wrappers and hooks put into a prompt.
var injected = [...]string{
	"system-reminder", "system-instruction", "system_instruction", "hook_context", "session_context", "state_snapshot", "recorded-notes",
	"ide_", "task-notification", "teammate-message", "ci-monitor-event", "local-command-", "bash-input", "bash-std", "user-prompt-submit-hook", "session-start-hook",
	"environment_context", "user_instructions", "user_shell_command", "subagent_notification", "turn_aborted", "hook_prompt", "send_user_message_",
}

// Typed returns a prompt without the elements that others put into it. Each of those starts a
// line or follows another; a person who writes about one in a sentence keeps their words.
func Typed(prompt string) string {
	var typed strings.Builder
	for prompt != "" {
		if rest, ok := cutInjected(strings.TrimLeft(prompt, " \t")); ok {
			prompt = rest
			continue
		}
		end := strings.IndexByte(prompt, '\n') + 1
		if end == 0 {
			end = len(prompt)
		}
		typed.WriteString(prompt[:end])
		prompt = prompt[end:]
	}
	return strings.TrimSpace(typed.String())
}

// cutInjected returns what follows the injected element that text starts with. One that was cut short takes all.
func cutInjected(text string) (rest string, ok bool) {
	if tag, isTag := strings.CutPrefix(text, "<"); isTag {
		for _, name := range injected {
			if strings.HasPrefix(tag, name) {
				name = tag[:max(0, strings.IndexAny(tag, "> \n"))]
				_, rest, _ = strings.Cut(tag, "</"+name+">")
				return rest, true
			}
		}
	}
	return "", false
}

// TextOf joins the text of a message's content, which is a string or a list of parts that may have a "text".
func TextOf(content store.Value) string {
	if !content.IsArray() {
		return content.Text()
	}
	var texts []string
	for part := range content.Items() {
		if text := part.Get("text").Text() + part.Text(); text != "" && part.Get("thought") != "true" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// With returns the entry as one of a kind with a text, or as Other if the text is empty.
func (e Entry) With(kind Kind, text string) Entry {
	if e.Kind, e.Text = kind, strings.TrimSpace(text); e.Text == "" {
		e.Kind = Other
	}
	return e
}

// Clean makes a transcript's text fit to be kept: masked, and with no control character but its line ends.
func Clean(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = term.Plain(line)
	}
	return secret.Mask(strings.Join(lines, "\n"))
}

// Line is Clean for text that is shown as one line.
func Line(text string) string { return strings.Join(strings.Fields(Clean(text)), " ") }
