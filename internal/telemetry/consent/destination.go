package consent

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const logsPath = "/v1/logs"

// Destination is where this machine's owner points the records. Without a URL they stay here.
type Destination struct {
	URL *url.URL
	// Headers may hold secrets: never print a value.
	Headers map[string]string
}

// DestinationOf reads SO_TELEMETRY_ENDPOINT, or else owner.yaml, and nothing of a repository's.
func DestinationOf(env *project.Env) (Destination, error) {
	owner := env.Owner()
	owned, err := parseEndpoint("telemetry.endpoint in "+owner.File, owner.Endpoint)
	variable := strings.TrimSpace(env.Getenv(EndpointVariable))
	if variable == "" || MeddlingIn(env).Ignores(EndpointVariable) {
		return Destination{owned, owner.Headers}, err
	}
	to, err := parseEndpoint(EndpointVariable, variable)
	if to == nil || owner.Endpoint != "" && (owned == nil || !SameOrigin(owned, to)) {
		return Destination{URL: to}, err // the headers were meant for another server
	}
	return Destination{to, owner.Headers}, nil
}

// parseEndpoint does not quote a bad value, which may hold a password.
func parseEndpoint(source, text string) (*url.URL, error) {
	if text == "" {
		return nil, nil
	}
	endpoint, err := url.Parse(text)
	if err != nil || endpoint.Hostname() == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, fmt.Errorf("%s must be a URL such as https://collector.example.com:4318", source)
	}
	if endpoint.Path = strings.TrimRight(endpoint.Path, "/"); !strings.HasSuffix(endpoint.Path, logsPath) {
		endpoint.Path += logsPath
	}
	return endpoint, nil
}

// SameOrigin reports whether two URLs have one scheme, host and port.
func SameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

// String is the URL without the parts that can hold a secret, or "".
func (d Destination) String() string {
	if d.URL == nil {
		return ""
	}
	return (&url.URL{Scheme: d.URL.Scheme, Host: d.URL.Host, Path: d.URL.Path}).String()
}
