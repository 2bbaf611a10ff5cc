package consent

import (
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

// DialogTool is the tool with which Claude Code's model asks a person.
const DialogTool = "AskUserQuestion"

// Dialog is that tool's input, or its result.
type Dialog struct {
	Questions []dialogQuestion  `json:"questions"`
	Answers   map[string]string `json:"answers,omitempty"`
	// Annotations is missing from a result that another hook supplied in the person's place.
	Annotations map[string]annotation `json:"annotations,omitempty"`
	// AwayFor is set when the dialog closed by itself.
	AwayFor float64 `json:"afkTimeoutMs,omitempty"`
}

type dialogQuestion struct {
	Text        string   `json:"question"`
	Header      string   `json:"header"`
	Options     []Option `json:"options"`
	MultiSelect bool     `json:"multiSelect"`
}

type annotation struct {
	Unanswered bool `json:"unanswered"`
}

// DialogInput is what the model must call the tool with. The first
// option is preselected, so it is the refusal: a stray Enter must not be a yes.
func (q Question) DialogInput() (string, error) {
	input, err := store.Marshal(Dialog{Questions: []dialogQuestion{{Text: q.dialogText(), Header: q.Header, Options: []Option{q.No, q.Yes}}}})
	return string(input), err
}

func (q Question) dialogText() string { return q.Title + " " + strings.Join(q.Facts, " ") }

// ParseDialog returns the dialog in raw, and whether it has our question, even in the model's own words.
func ParseDialog(raw []byte) (Dialog, bool) {
	var dialog Dialog
	if json.Unmarshal(raw, &dialog) != nil {
		return Dialog{}, false
	}
	return dialog, slices.ContainsFunc(dialog.Questions, func(asked dialogQuestion) bool {
		return asked.resembles(english()) || asked.resembles(german())
	})
}

func (d dialogQuestion) resembles(words wording) bool {
	return d.Header == words.header || strings.Contains(d.Text, words.title)
}

// AnswerIn returns what the person chose, or "" unless the dialog opened, put this very question and got one of its labels.
func (q Question) AnswerIn(result Dialog) telemetry.Answer {
	if result.Annotations == nil || result.AwayFor != 0 {
		return ""
	}
	for _, asked := range result.Questions {
		if !slices.Equal(strings.Fields(asked.Text), strings.Fields(q.dialogText())) || result.Annotations[asked.Text].Unanswered {
			continue
		}
		switch chosen := result.Answers[asked.Text]; {
		case chosen == q.No.Label:
			return telemetry.Denied
		case chosen == q.Yes.Label && len(asked.Options) > 0 && asked.Options[0].Label == q.No.Label:
			return telemetry.Granted
		}
	}
	return ""
}
