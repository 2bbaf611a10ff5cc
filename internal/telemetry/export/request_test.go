package export

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
)

func FuzzAnswer(f *testing.F) {
	f.Add(200, `{"partialSuccess":{"rejectedLogRecords":-3,"errorMessage":"s3cr\u200bet"}}`, "99999999999999999999999")
	f.Add(503, `{"message":"Bearer s3cret\u001b"}`, "Mon, 04 May 1999 11:00:00 GMT")
	to := consent.Destination{URL: &url.URL{}, Headers: map[string]string{"Authorization": "Bearer s3cret"}}
	f.Fuzz(func(t *testing.T, status int, body, retryAfter string) {
		got := judge(to, status, []byte(body))
		if got.rejected < 0 || strings.Contains(got.cause, "s3cret") || got.cause != term.Scrub(got.cause) {
			t.Errorf("got %+v", got)
		}
		if wait := parseRetryAfter(retryAfter, time.Unix(1e9, 0)); wait < 0 || wait > maxPause {
			t.Errorf("a wait of %v", wait)
		}
	})
}

func TestPausesGrowToADayAndNoFurther(t *testing.T) {
	now := time.Unix(1e9, 0)
	var pause Pause
	for range 100 {
		if pause = pause.after(response{}, consent.Destination{}, now); !pause.Holds(now) {
			t.Fatalf("no pause after %d failures", pause.Failures)
		}
	}
	if !pause.Holds(now.Add(11*time.Hour)) || pause.Holds(now.Add(24*time.Hour)) || pause.Holds(now.AddDate(-1, 0, 0)) {
		t.Errorf("it lasts until %v", pause.Until)
	}
}
