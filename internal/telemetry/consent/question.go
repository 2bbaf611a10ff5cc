package consent

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

// Question is the one question, in the owner's language and true of this machine.
type Question struct {
	Header, Title string
	// Facts say what is collected, what never is, where it goes and how to change the answer.
	Facts   []string
	Yes, No Option

	words wording
}

// Option is one of the two answers.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description"`
}

// QuestionFor looks at the disk, so it is for the moment of asking.
func QuestionFor(env *project.Env) Question {
	words := english()
	if speaksGerman(env) {
		words = german()
	}
	where := words.stays
	if to, _ := DestinationOf(env); to.URL != nil { // nothing goes to an endpoint that is no URL
		where = fmt.Sprintf(words.goesTo, to.URL.Host)
	}
	if NodePluginInstalled(env) {
		where += " " + words.nodePlugin
	}
	return Question{
		Header: words.header, Title: words.title, Facts: []string{words.collected, words.never, where, words.change},
		Yes: words.yes, No: words.no, words: words,
	}
}

func speaksGerman(env *project.Env) bool {
	locale := strings.ToLower(cmp.Or(env.Owner().Language, env.Getenv("LC_ALL"), env.Getenv("LC_MESSAGES"), env.Getenv("LANG")))
	if end := strings.IndexAny(locale, "_-.@"); end >= 0 {
		locale = locale[:end]
	}
	return locale == "de" || locale == "deutsch" || locale == "german"
}

// Numbered is the question as plain lines.
func (q Question) Numbered() string {
	lines := append([]string{q.Header + ": " + q.Title}, q.Facts...)
	return strings.Join(append(lines, "1. "+q.Yes.Label, "2. "+q.No.Label), "\n  ")
}

// List is the question for a host without a dialog, to be answered by a prompt.
func (q Question) List() string { return q.Numbered() + "\n  " + q.words.howToType }

// Placeholder stands in a form where an answer would otherwise be preselected.
func (q Question) Placeholder() string { return q.words.choose }

// Confirmation is the one line that follows an answer, or for "" the lack of one.
func (q Question) Confirmation(answer telemetry.Answer) string {
	switch answer {
	case telemetry.Granted:
		return q.words.granted
	case telemetry.Denied:
		return q.words.denied
	}
	return q.words.unanswered
}

// Typed returns the answer that a whole prompt gives to List, or "".
// A bare "1" or "yes" is none: it could be meant for the model.
func Typed(prompt string) telemetry.Answer {
	if prompt = strings.TrimSpace(prompt); len(prompt) > len("telemetry nein") {
		return ""
	}
	switch strings.ToLower(prompt) {
	case "telemetry 1", "telemetry yes", "telemetry ja":
		return telemetry.Granted
	case "telemetry 2", "telemetry no", "telemetry nein":
		return telemetry.Denied
	}
	return ""
}
