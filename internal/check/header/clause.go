package header

import "github.com/sessionorchestrator/session-orchestrator/internal/host/all"

// Permission is the mode that a live session last reported. Without one there is no clause.
type Permission struct {
	Host string `json:"host,omitempty"`
	Mode string `json:"mode,omitempty"`
	// Other is true when a session is shown another session's mode.
	Other bool `json:"other,omitempty"`
}

// forms says what the agent may do without asking, in three lengths.
// The same mode's name means different things to different hosts.
func (p Permission) forms() []string {
	switch {
	case p.Mode == "":
		return nil
	case p.Mode == "bypassPermissions":
		return []string{"acts without asking: permission prompts are off", "acts without asking", "never asks"}
	case p.Mode == "default" && all.Named(p.Host).Sandboxed:
		return []string{"works inside its sandbox, and needs approval to go beyond it", "needs approval beyond its sandbox", "sandboxed"}
	case p.Mode == "default":
		return []string{"reads freely, and asks before what you have not allowed", "reads freely, asks for the rest", "asks first"}
	case p.Mode == "acceptEdits":
		return []string{"edits files without asking, and asks before most commands", "edits without asking", "edits freely"}
	case p.Mode == "plan":
		return []string{"explores and plans, and asks before it edits", "plans, asks before edits", "plans first"}
	case p.Mode == "auto":
		return []string{"acts without asking, behind its own safety checks", "acts unasked, with checks", "acts unasked"}
	case p.Mode == "dontAsk":
		return []string{"does what you have allowed, and refuses the rest unasked", "does only what is allowed", "allowed only"}
	}
	return []string{"is in permission mode " + p.Mode, "is in mode " + p.Mode, "mode " + p.Mode}
}

// sentences are the forms with their subject. Only a session's own mode can do without one.
func (p Permission) sentences() []string {
	who, forms := hostName(p.Host), p.forms()
	if len(forms) == 0 {
		return nil
	}
	brief := forms[2]
	if p.Other {
		who, brief = "another "+who+" session", "other session: "+brief
	}
	return []string{who + " " + forms[0], who + " " + forms[1], brief}
}

// clause is the longest sentence that fits, or nil.
func (l Look) clause(p Permission, width int) row {
	bullet := span{l.either("◆ ", "> "), style{hue: teal}}
	if p.Mode == "bypassPermissions" || p.Mode == "auto" {
		bullet.style.hue = gold
	}
	room := width - widest(bullet.text)
	sentences := p.sentences()
	for i, sentence := range sentences {
		if sentence = l.clean(sentence); widest(sentence) <= room || i == len(sentences)-1 {
			return row{bullet, {l.cut(sentence, room), faint}}
		}
	}
	return nil
}
