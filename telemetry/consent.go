// Package telemetry decides whether usage may be recorded, and defines all that a record can hold.
//
// Nothing here reads a file or touches the network. docs/reference/telemetry.md lists every field.
package telemetry

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
)

// Answer is what the person at a machine said. Any value but Granted and Denied is no answer.
type Answer string

// The answers, as telemetry.json spells them.
const (
	Granted Answer = "granted"
	Denied  Answer = "denied"
)

// State names what settled a Decision.
type State string

// The states, from the highest precedence to the lowest.
const (
	DisabledByEnv     State = "disabled-env"
	EnabledByEnv      State = "enabled-env"
	EnabledByFleet    State = "enabled-fleet"
	EnabledByConsent  State = "enabled-consent"
	DisabledByConsent State = "disabled-consent"
	NoConsent         State = "no-consent"
)

// Inputs are all that a Decision depends on. The zero value neither sends nor asks.
type Inputs struct {
	// Getenv may be nil, for an empty environment.
	Getenv func(string) string
	// Fleet is telemetry.enabled in owner.yaml.
	Fleet  bool
	Stored Answer
	// Unreadable is why the stored answer could not be read.
	Unreadable error
	// ProjectOff is true when the project's Session Config turns telemetry or persistence off.
	ProjectOff bool
	// Interactive is true when a person is known to be there.
	Interactive bool
}

// Decision says whether to record and send, and whether to ask.
// CI or a project can make Send false in a State that is otherwise enabled.
type Decision struct {
	State  State  `json:"state"`
	Send   bool   `json:"send"`
	Prompt bool   `json:"prompt"`
	Reason string `json:"reason"`
}

// Decide is the consent machine. It is pure, and doubt means no.
func Decide(in Inputs) Decision {
	if in.Getenv == nil {
		in.Getenv = func(string) string { return "" }
	}
	decision := in.precedence()
	switch {
	case decision.Send && in.ProjectOff:
		decision.Send, decision.Reason = false, "this project's Session Config turns telemetry or persistence off"
	case decision.State == EnabledByConsent && InCI(in.Getenv):
		decision.Send, decision.Reason = false, "stored consent: granted, which alone never sends from CI"
	}
	decision.Prompt = decision.Prompt && !in.ProjectOff && !InCI(in.Getenv)
	return decision
}

// precedence takes any plausible spelling of a no, and only the exact one of a yes.
func (in Inputs) precedence() Decision {
	switch own, disabled := in.Getenv("SO_TELEMETRY"), in.Getenv("SO_TELEMETRY_DISABLED"); {
	case forbids(in.Getenv("DO_NOT_TRACK")):
		return Decision{State: DisabledByEnv, Reason: "DO_NOT_TRACK is set"}
	case forbids(disabled):
		return Decision{State: DisabledByEnv, Reason: "SO_TELEMETRY_DISABLED=" + strings.TrimSpace(disabled)}
	case yesno.No(own):
		return Decision{State: DisabledByEnv, Reason: "SO_TELEMETRY=" + strings.TrimSpace(own)}
	case in.Unreadable != nil:
		return Decision{State: NoConsent, Reason: "the stored answer is unreadable: " + in.Unreadable.Error()}
	case own == "1":
		return Decision{State: EnabledByEnv, Send: true, Reason: "SO_TELEMETRY=1"}
	case in.Fleet:
		return Decision{State: EnabledByFleet, Send: true, Reason: "owner.yaml telemetry.enabled=true"}
	case in.Stored == Granted:
		return Decision{State: EnabledByConsent, Send: true, Reason: "stored consent: granted"}
	case in.Stored == Denied:
		return Decision{State: DisabledByConsent, Reason: "stored consent: denied"}
	}
	return Decision{State: NoConsent, Prompt: in.Interactive, Reason: "no consent decision recorded"}
}

// forbids reads a variable that stands in telemetry's way. Only "0" and "false" lift it:
// DO_NOT_TRACK=no and SO_TELEMETRY_DISABLED=off may as well be meant for the tracking.
func forbids(value string) bool {
	value = strings.TrimSpace(value)
	return value != "" && value != "0" && !strings.EqualFold(value, "false")
}
