package past

import (
	"cmp"
	"slices"
	"time"
)

// Prompt is one thing that the person typed, masked.
type Prompt struct {
	SessionID string `json:"session_id"`
	Host      string `json:"host"`
	At        string `json:"at"`
	Text      string `json:"text"`
}

// Prompts returns what the person has typed since a time, the oldest first. What a fork repeats is given once.
func (p *Past) Prompts(since time.Time, allProjects bool) (prompts []Prompt, err error) {
	err = p.with(allProjects, func(x *index, entries []*entry) error {
		prompts = []Prompt{}
		given := map[Prompt]bool{} // without their sessions
		for _, e := range slices.Backward(entries) {
			if time.UnixMilli(e.ended).Before(since) {
				continue
			}
			typed, err := x.ownPrompts(e, entries)
			if err != nil {
				return err
			}
			for _, t := range typed {
				if !given[Prompt{"", e.host, timeText(t.at), t.text}] && !time.UnixMilli(t.at).Before(since) {
					prompts = append(prompts, Prompt{e.SessionID, e.host, timeText(t.at), t.text})
				}
			}
			for _, t := range typed {
				given[Prompt{"", e.host, timeText(t.at), t.text}] = true
			}
		}
		slices.SortStableFunc(prompts, func(a, b Prompt) int { return cmp.Compare(a.At, b.At) })
		return nil
	})
	return prompts, err
}

// ownPrompts leaves out those that a fork copied from its parent with new times.
func (x *index) ownPrompts(e *entry, among []*entry) ([]turn, error) {
	own, err := x.typed(e)
	if err != nil || e.ForkOf == "" {
		return own, err
	}
	parent := slices.IndexFunc(among, func(other *entry) bool { return other.SessionID == e.ForkOf && other != e })
	if parent < 0 {
		return own, nil
	}
	copied, err := x.typed(among[parent])
	for len(own) > 0 && len(copied) > 0 && own[0].text == copied[0].text {
		own, copied = own[1:], copied[1:]
	}
	return own, err
}

func (x *index) typed(e *entry) ([]turn, error) {
	turns, err := x.turns(e)
	return slices.DeleteFunc(turns, func(t turn) bool { return t.role != Person }), err
}
