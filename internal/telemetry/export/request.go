package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/telemetry/consent"
)

const (
	maxResponse  = 64 << 10
	maxRedirects = 3
)

// verdict is what an answer means for the records of a request.
type verdict int

const (
	delivered verdict = iota
	// tryLater keeps them.
	tryLater
	// tooLarge and malformed may be the fault of only some, so the request is split.
	tooLarge
	malformed
	// refused drops them: OTLP forbids another try.
	refused
)

type response struct {
	verdict verdict
	// cause is for a person, and holds no header's value.
	cause string
	// rejected counts the records that a partial success did not take.
	rejected   int
	retryAfter time.Duration
}

func post(ctx context.Context, to consent.Destination, payload []byte, now time.Time) response {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL.String(), bytes.NewReader(payload))
	if err != nil {
		return noAnswer(to, err)
	}
	request.Header.Set("User-Agent", self.Name)
	for name, value := range to.Headers {
		request.Header.Set(name, strings.TrimSpace(value))
	}
	request.Header.Set("Content-Type", "application/json")
	answer, err := (&http.Client{CheckRedirect: onlyWithinOrigin}).Do(request)
	if err != nil {
		return noAnswer(to, err)
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(answer.Body, maxResponse)) // the status has decided already
	judged := judge(to, answer.StatusCode, body)
	if judged.verdict == tryLater {
		judged.retryAfter = parseRetryAfter(answer.Header.Get("Retry-After"), now)
	}
	return judged
}

// onlyWithinOrigin keeps headers and records from any other server, and a POST from becoming a GET.
func onlyWithinOrigin(next *http.Request, earlier []*http.Request) error {
	if next.Method != http.MethodPost || len(earlier) > maxRedirects || !consent.SameOrigin(next.URL, earlier[0].URL) {
		return http.ErrUseLastResponse
	}
	return nil
}

func noAnswer(to consent.Destination, err error) response {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // without the URL, whose query may hold a key
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return response{verdict: tryLater, cause: "no answer in time"}
	}
	return response{verdict: tryLater, cause: redact(to, err.Error())}
}

// judge follows the OTLP/HTTP specification, which retries four statuses and never a partial success.
func judge(to consent.Destination, status int, body []byte) response {
	var details struct {
		Message string `json:"message"`
		Partial struct {
			Rejected json.RawMessage `json:"rejectedLogRecords"` // a number, or one in a string
			Message  string          `json:"errorMessage"`
		} `json:"partialSuccess"`
	}
	_ = json.Unmarshal(body, &details) // a proxy may answer with anything
	if status/100 == 2 && isPage(body) {
		return response{verdict: tryLater, cause: fmt.Sprintf("HTTP %d with a web page in place of an OTLP answer, as from a login portal", status)}
	}
	if status/100 == 2 {
		rejected, _ := strconv.Atoi(strings.Trim(string(details.Partial.Rejected), `"`))
		return response{verdict: delivered, rejected: max(0, rejected), cause: redact(to, details.Partial.Message)}
	}
	judged := response{verdict: refused, cause: strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))}
	switch status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
		http.StatusProxyAuthRequired, http.StatusNetworkAuthenticationRequired: // these two are the network's, and the endpoint saw nothing
		judged.verdict = tryLater
	case http.StatusRequestEntityTooLarge:
		judged.verdict = tooLarge
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		judged.verdict = malformed
	}
	if status/100 == 3 {
		judged.verdict, details.Message = tryLater, "only a 307 or 308 to the same server is followed"
	}
	if details.Message != "" {
		judged.cause += ": " + redact(to, details.Message)
	}
	return judged
}

// isPage is true of text for a person. A receiver answers with nothing, JSON, protobuf, or a word such as "OK".
func isPage(body []byte) bool {
	decoded, _ := store.Decode(body)
	text := string(bytes.TrimSpace(decoded))
	isProtobuf := strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && !unicode.IsSpace(r) })
	return strings.HasPrefix(text, "<") || !strings.HasPrefix(text, "{") && !isProtobuf && len(strings.Fields(text)) > 2
}

// redact takes our secrets out of a server's words, which may repeat them.
func redact(to consent.Destination, text string) string {
	password, _ := to.URL.User.Password()
	secrets := []string{password}
	for _, value := range to.Headers {
		secrets = append(secrets, strings.Fields(value)...)
	}
	for _, values := range to.URL.Query() {
		secrets = append(secrets, values...)
	}
	text = term.Scrub(text)
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) }) // one may be a part of another
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "…")
		}
	}
	return term.Cut(text, 200)
}

// parseRetryAfter reads seconds or a date, and returns 0 for anything else.
func parseRetryAfter(text string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(text, 10, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(min(seconds, uint64(maxPause/time.Second))) * time.Second
	}
	if date, err := http.ParseTime(text); err == nil {
		return max(0, min(date.Sub(now), maxPause))
	}
	return 0
}
