// Package report keeps a project's latest check for front ends that hide a hook's message:
// the start event, the report that was written for it, and the model's acknowledgement.
package report

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	eventFile  = "session-event.json"
	ackFile    = "banner-emitted.json"
	reportFile = "banner.txt"

	// debounce is how many seconds a repeated start stays the same event.
	debounce = 10
	// tolerance is how far apart two spellings of one time may be.
	tolerance = 1e-6
)

var errNowhere = errors.New("there is no state folder, since HOME is not set")

// Folder holds one project's files. All starts outside a project share one.
type Folder struct{ dir, root string }

// Of returns the folder of env's project.
func Of(env *project.Env) Folder {
	found, _ := env.Project()
	return Folder{project.Under(env.Dirs.State, "check", found.Key()), found.Root}
}

// Event is the start that last called for the banner.
type Event struct {
	// Time is in seconds since 1970, and zero when no start has called for one.
	Time   float64
	Source string
	// RunID names the latest start of any kind, whose report is the only one that counts.
	RunID string
}

// Event returns the zero Event where there is none to read.
func (f Folder) Event() Event {
	event, _ := readEvent(f.path(eventFile))
	return event
}

func readEvent(path string) (Event, error) {
	root, err := store.ReadValue(path, store.MaxConfig)
	event := Event{Source: root.Get("source").Text(), RunID: root.Get("run_id").Text()}
	if seconds, err := strconv.ParseFloat(strings.Trim(string(root.Get("ts")), `"`), 64); err == nil && seconds > 0 && !math.IsInf(seconds, 0) {
		event.Time = seconds
	}
	return event, err
}

// Begin notes that a start is under way, which outdates the last report.
func (f Folder) Begin(source string, now time.Time) (Event, error) {
	if f.dir == "" {
		return Event{}, errNowhere
	}
	event, seconds := f.Event(), float64(now.UnixMilli())/1000
	if event.RunID == "" { // only a checkout's first start adds a folder, so no other need look
		f.removeGone()
	}
	event.Source, source = knownSource(event.Source), knownSource(source)
	if f.callsForBanner(event, source, seconds) {
		event.Time, event.Source = seconds, source
	}
	event.RunID = fmt.Sprintf("%016x", rand.Uint64())
	text := fmt.Appendf(nil, `{"ts":%s,"source":"%s","run_id":"%s","root":%s}`, FormatTime(event.Time), event.Source, event.RunID, store.Quote(f.root))
	return event, store.WriteVolatile(f.path(eventFile), store.Private, text)
}

func knownSource(source string) string {
	switch source {
	case "resume", "clear", "compact":
		return source
	}
	return "startup"
}

func (f Folder) callsForBanner(last Event, source string, now float64) bool {
	switch source {
	case "compact":
		return false
	case "resume":
		return last.Time <= 0 && !f.Ack().Exists
	}
	age := now - last.Time
	return last.Time == 0 || source != last.Source || age < 0 || age >= debounce
}

// Ack is the model's word that it showed a banner.
type Ack struct {
	Exists bool
	// Time is that of the event that it answered, or zero when that cannot be read.
	Time float64
}

// Ack reads the acknowledgement.
func (f Folder) Ack() Ack {
	written, err := readEvent(f.AckPath())
	return Ack{Exists: !store.Missing(err), Time: written.Time}
}

// Pending reports whether the event still waits for its acknowledgement.
func (e Event) Pending(ack Ack) bool { return e.Time > max(ack.Time, 0)+tolerance }

// AckPath is the file that acknowledges an event, once it holds that event's AckText.
func (f Folder) AckPath() string { return f.path(ackFile) }

// AckText is the content of the file that acknowledges the event.
func (e Event) AckText() string { return `{"ts": ` + FormatTime(e.Time) + "}" }

// Acknowledge notes that the banner was shown. It writes nothing unless an event is pending.
func (f Folder) Acknowledge() error {
	event := f.Event()
	if !event.Pending(f.Ack()) {
		return nil
	}
	return store.WriteVolatile(f.AckPath(), store.Private, []byte(event.AckText()+"\n"))
}

// FormatTime gives the shortest decimal, with ".0" on a whole number.
func FormatTime(seconds float64) string {
	text := strconv.FormatFloat(seconds, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func (f Folder) path(name string) string { return project.Under(f.dir, name) }
