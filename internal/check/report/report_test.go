package report

import (
	"os"
	"strings"
	"testing"
	"time"
)

func begin(t *testing.T, f Folder, source string, second float64) Event {
	t.Helper()
	event, err := f.Begin(source, time.UnixMilli(int64(second*1000)))
	if err != nil {
		t.Fatal(err)
	}
	return event
}

func TestWhichStartsAreNewEvents(t *testing.T) {
	f, lastRun := Folder{dir: t.TempDir()}, ""
	for _, step := range []struct {
		source   string
		at, want float64
	}{
		{"compact", 50, 0},
		{"resume", 60, 60},
		{"resume", 90, 60},
		{"startup", 100, 100},
		{"startup", 109.5, 100},
		{"startup", 110, 110},
		{"clear", 111, 111},
		{"compact", 200, 111},
		{"clear", 105, 105}, // the clock went back
	} {
		event := begin(t, f, step.source, step.at)
		if event.Time != step.want || event.RunID == lastRun || f.Event() != event {
			t.Errorf("%+v gives %+v", step, event)
		}
		lastRun = event.RunID
	}
}

func TestUnreadableAcknowledgementIsAnOldOne(t *testing.T) {
	f := Folder{dir: t.TempDir()}
	if err := os.WriteFile(f.AckPath(), []byte(`{"ts": "soon"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if event := begin(t, f, "resume", 60); event.Time != 0 {
		t.Errorf("a resume after an acknowledgement made the event %+v", event)
	}
	if event, ack := begin(t, f, "startup", 70), f.Ack(); !ack.Exists || !event.Pending(ack) {
		t.Errorf("%+v answers %+v", ack, event)
	}
}

func TestOnlyTheLatestStartHasAReport(t *testing.T) {
	f := Folder{dir: t.TempDir()}
	write := func(event Event, banner string) {
		if err := f.Write(event, banner, false, time.Unix(0, 0)); err != nil {
			t.Fatal(err)
		}
	}
	slow, quick := begin(t, f, "compact", 100), begin(t, f, "compact", 101)
	write(quick, "quick")
	write(slow, "slow")
	if got := f.Read(); got.Banner != "quick" || !strings.Contains(got.Metadata, "event_ts=none run_id="+quick.RunID+" completed=false") {
		t.Errorf("got %+v", got)
	}
	begin(t, f, "compact", 102) // and is killed
	if got := f.Read(); got.Current || got.Banner != Fallback {
		t.Errorf("got %+v", got)
	}
}

func FuzzMetadata(f *testing.F) {
	f.Add(metadataOpen + "event_ts=1.5 run_id=abc" + metadataClose)
	f.Add(metadataOpen + "event_ts=NaN run_id=abc" + metadataClose)
	f.Fuzz(func(t *testing.T, line string) {
		if belongsTo(Event{}, line) || belongsTo(Event{Time: 1.5, RunID: "abc"}, line) && (!strings.Contains(line, "run_id=abc") || belongsTo(Event{Time: 2, RunID: "abc"}, line)) {
			t.Errorf("accepted %q", line)
		}
	})
}
