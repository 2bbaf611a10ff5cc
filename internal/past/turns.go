package past

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/all"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/past/handover"
)

const (
	// maxTalk is the most text that is kept of one session. Past it, the middle gives way.
	maxTalk = 16 << 20
	// excerptBytes is the length of an excerpt.
	excerptBytes = 240
)

// The roles.
const (
	Person = "person"
	// Command is what the person asked for by a slash command or a button.
	Command = "command"
	Model   = "model"
)

// Turn is one thing that was said.
type Turn struct {
	At   string `json:"at"`
	Role string `json:"role"`
	Text string `json:"text"`
}

// A turn is a Turn as it is stored.
type turn struct {
	at         int64
	role, text string
}

func (t *turn) row() row { return row{[]*int64{&t.at}, []*string{&t.role, &t.text}} }

func sumOf(text []byte) int64 { return int64(xxhash.Sum64(text) | 1) }

// turns returns what was said in a session.
func (x *index) turns(e *entry) (turns []turn, err error) {
	stored, err := x.read(e.textFile())
	if err != nil || sumOf(stored) != e.textSum {
		return nil, errDamaged
	}
	var next turn
	fields := next.row()
	for rest := string(stored); rest != ""; turns = append(turns, next) {
		if rest, err = fields.cut(rest); err != nil {
			return nil, err
		}
	}
	return turns, nil
}

// A reading brings one entry up to date with its transcript.
type reading struct {
	*entry
	source transcript.Source
	turns  []turn
	bytes  int
	lastID string
	err    error
}

// read goes on from where the entry stopped. Of a transcript outside the scope it reads only where that worked.
func (r *reading) read(x *index, within *scope) {
	from := transcript.Cursor{Offset: r.offset, Sum: uint64(r.sum)}
	if r.textSum == 0 || r.source.Size == r.size { // what changed without growing was rewritten
		from = transcript.Cursor{}
	} else if r.turns, r.err = x.turns(r.entry); r.err != nil {
		from = transcript.Cursor{}
	}
	if r.readFrom(from, within); errors.Is(r.err, transcript.ErrRewritten) {
		r.readFrom(transcript.Cursor{}, within)
	}
	if r.err != nil {
		*r.entry, r.turns = entry{origin: r.origin}, nil
		return
	}
	r.size, r.modified = r.source.Size, r.source.Modified.UnixNano()
	if !within.holds(r.entry) {
		r.forget()
		return
	}
	r.describe()
	var stored []byte
	for _, t := range r.turns {
		stored = t.row().appendTo(stored)
	}
	r.textSum = sumOf(stored)
	x.write(r.textFile(), stored)
}

// forget leaves of an entry only where it worked.
func (e *entry) forget() { e.About, e.indexed = transcript.About{Dir: e.Dir}, indexed{} }

func (r *reading) readFrom(from transcript.Cursor, within *scope) {
	known := r.Dir
	if from.Offset == 0 {
		r.About, r.indexed, r.turns = transcript.About{Dir: r.source.Dir}, indexed{}, nil
	}
	placed := false
	to, err := all.Named(r.host).Transcripts.Read(r.source, from, func(e transcript.Entry) bool {
		if r.Take(e); !placed && r.Dir != "" {
			if placed = true; r.Dir != known || r.clone == "" {
				r.clone = cloneOf(within.placeOf(r.Dir).project)
			}
			if !within.holds(r.entry) {
				return false
			}
		}
		r.take(e)
		return !r.Subagent
	})
	if r.Subagent { // with no cursor, it is known for one again whenever it grows
		to, r.turns = transcript.Cursor{}, nil
	}
	r.offset, r.sum, r.err = to.Offset, int64(to.Sum), err
}

func (r *reading) take(e transcript.Entry) {
	t := turn{at: cmp.Or(r.ended, r.started)}
	if !e.At.IsZero() {
		t.at = e.At.UnixMilli()
		r.started = min(cmp.Or(r.started, t.at), t.at)
	}
	switch e.Kind {
	case transcript.Prompt:
		t.role = Person
	case transcript.Slash:
		t.role = Command
	case transcript.Answer:
		t.role = Model
	default:
		return
	}
	t.at, t.text = cmp.Or(t.at, r.source.Modified.UnixMilli()), strings.Clone(transcript.Clean(e.Text))
	if n := len(r.turns); n > 0 && r.turns[n-1].role == t.role && (e.ID != "" && e.ID == r.lastID || t.role == Model && t.text == r.turns[n-1].text) {
		r.turns = r.turns[:n-1] // written again
	}
	r.turns, r.lastID, r.ended = append(r.turns, t), e.ID, max(r.ended, t.at)
	if r.bytes += len(t.text); r.bytes > maxTalk/8 {
		r.turns, r.bytes = withinLimit(r.turns), 0
	}
}

// withinLimit keeps the first quarter of maxTalk, and the last three.
func withinLimit(turns []turn) []turn {
	first, last, room := 0, len(turns), maxTalk
	for ; first < last && room > maxTalk*3/4; first++ {
		room -= len(turns[first].text)
	}
	for ; last > first && room >= len(turns[last-1].text); last-- {
		room -= len(turns[last-1].text)
	}
	return slices.Delete(turns, first, last)
}

// describe sets what a list shows. A session in which the person only gave commands to the host is not shown.
func (r *reading) describe() {
	r.turns = withinLimit(r.turns)
	r.opening, r.Title, r.Branch = "", term.CutBytes(transcript.Line(r.Title), excerptBytes), transcript.Line(r.Branch)
	if !slices.ContainsFunc(r.turns, func(t turn) bool { return t.role != Command }) {
		return
	}
	first := slices.IndexFunc(r.turns, func(t turn) bool { return t.role != Model && handover.Substantial(t.text) })
	if first < 0 {
		first = max(0, slices.IndexFunc(r.turns, func(t turn) bool { return t.role == Person }))
	}
	r.opening = strings.Clone(term.CutBytes(transcript.Line(term.CutBytes(r.turns[first].text, 8*excerptBytes)), excerptBytes))
	r.SessionID = cmp.Or(term.Scrub(r.SessionID), r.key, strings.TrimSuffix(filepath.Base(r.path), filepath.Ext(r.path)))
	r.started = cmp.Or(r.started, r.ended)
}
