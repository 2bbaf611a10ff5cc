package hook

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/host"
)

func TestReadPayloadDoesNotWaitForTheEnd(t *testing.T) {
	for _, test := range []struct {
		sent, want string
		err        error
		wait       time.Duration
	}{
		{sent: "\ufeff\n" + `{"a":"}\"{","b":{}} {"next":1}`, want: `{"a":"}\"{","b":{}}`},
		{sent: "not json"},
		{sent: "", err: errSilent, wait: 300 * time.Millisecond},
		{sent: `{"a":`, err: errSilent, wait: 300 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) { // the clock in here is a fake
			in, host := io.Pipe()
			defer func() { _ = in.Close() }()
			go func() { _, _ = io.WriteString(host, test.sent) }()
			began := time.Now()
			got, err := readPayload(in)
			if string(got) != test.want || !errors.Is(err, test.err) || time.Since(began) != test.wait {
				t.Errorf("%q: got %q, %v after %v", test.sent, got, err, time.Since(began))
			}
		})
	}
}

func TestReadPayloadRefusesATornOrEndlessEvent(t *testing.T) {
	for want, sent := range map[error]string{errTorn: `{"hook_event_name":"Sto`, errTooLarge: `{"a":"` + strings.Repeat("x", maxPayload)} {
		synctest.Test(t, func(t *testing.T) {
			if _, err := readPayload(strings.NewReader(sent)); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		})
	}
}

func FuzzReadPayload(f *testing.F) {
	f.Add([]byte(`{"a":["}",{"b":"\\"}]}`))
	f.Fuzz(func(t *testing.T, sent []byte) {
		synctest.Test(t, func(t *testing.T) {
			got, _ := readPayload(iotest.OneByteReader(bytes.NewReader(sent)))
			if object := bytes.TrimSpace(sent); json.Valid(sent) && object[0] == '{' && !bytes.Equal(got, object) {
				t.Errorf("got %q", got)
			}
		})
	})
}

func TestAStepFailsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		got := new(call).take([]step{
			{"panics", func(*call) (host.Reply, error) { panic("oops") }},
			{"works", func(*call) (host.Reply, error) { return host.Reply{Context: "c"}, nil }},
			{"hangs", func(*call) (host.Reply, error) { <-release; return host.Reply{}, nil }},
		}, time.Second)
		want := host.Reply{
			Message: "⚠ session-orchestrator, panics: stopped by a bug (oops)\n⚠ session-orchestrator, hangs: left out, since it took over 1s",
			Context: "c",
		}
		if got != want {
			t.Errorf("got %+v", got)
		}
	})
}
