package transcript

import (
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// maxCalls is far above the calls that a model has running at once.
const maxCalls = 24

// Calls pairs calls with their results. It can be kept between one read and the next.
type Calls struct {
	open  []Entry
	ended []string
}

// Take is given every entry in order. For a call's first Result it returns that with what the call said.
func (c *Calls) Take(e Entry) (whole Entry, ok bool) {
	at := slices.IndexFunc(c.open, func(call Entry) bool { return call.ID == e.ID })
	switch {
	case e.Kind == Prompt:
		*c = Calls{} // what a turn left running is no part of the next
	case e.Kind == Call && at < 0:
		c.open = append(c.open[max(0, len(c.open)+1-maxCalls):], Entry{ID: e.ID, Text: e.Text, Files: e.Files, In: e.In})
	case e.Kind == Handoff && at >= 0:
		c.open[at].ID = e.Text
	case e.Kind == Result && (at >= 0 || e.ID == "" || !slices.Contains(c.ended, e.ID)):
		if at < 0 && e.Text != "" { // a call from a script, which has another id
			at = slices.IndexFunc(c.open, func(call Entry) bool { return call.Text == e.Text })
		}
		if at >= 0 {
			if e.Text == "" && e.Files == nil {
				e.Text, e.Files, e.In = c.open[at].Text, c.open[at].Files, c.open[at].In
			}
			c.open = slices.Delete(c.open, at, at+1)
		}
		if e.Text != "" || e.Files != nil {
			c.ended = append(c.ended[max(0, len(c.ended)+1-maxCalls):], strings.Clone(e.ID))
			return e, true
		}
	}
	return Entry{}, false
}

// Encode returns the calls that are open, with each command put through mask.
func (c *Calls) Encode(mask func(string) string) store.Value {
	if len(c.open) == 0 {
		return ""
	}
	return store.Array(c.open, func(call Entry) store.Value {
		call.Text = mask(call.Text)
		return callFields(&call).Encode()
	})
}

// DecodeCalls reads what Encode wrote.
func DecodeCalls(stored store.Value) (c Calls) {
	for item := range stored.Items() {
		var call Entry
		if item.IsObject() && callFields(&call).Decode(item) == nil {
			c.open = append(c.open, call)
		}
	}
	return c
}

func callFields(call *Entry) store.Fields {
	return store.Fields{"id": &call.ID, "command": &call.Text, "files": &call.Files, "in": &call.In}
}
