package telemetry

import (
	"slices"
	"strconv"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// The part of OTLP's JSON encoding that we use. It writes 64-bit numbers as strings.
type (
	logsRequest struct {
		ResourceLogs []resourceLogs `json:"resourceLogs"`
	}
	resourceLogs struct {
		Resource  resource    `json:"resource"`
		ScopeLogs []scopeLogs `json:"scopeLogs"`
	}
	resource struct {
		Attributes []attribute `json:"attributes"`
	}
	scopeLogs struct {
		Scope      scope       `json:"scope"`
		LogRecords []logRecord `json:"logRecords"`
	}
	scope struct {
		Name string `json:"name"`
	}
	logRecord struct {
		Time       string      `json:"timeUnixNano"`
		Severity   int         `json:"severityNumber"`
		Event      string      `json:"eventName"`
		Body       value       `json:"body"`
		Attributes []attribute `json:"attributes"`
	}
	attribute struct {
		Key   string `json:"key"`
		Value value  `json:"value"`
	}
	value struct {
		String string           `json:"stringValue,omitempty"`
		Int    string           `json:"intValue,omitempty"`
		Bool   *bool            `json:"boolValue,omitempty"`
		Array  *list[value]     `json:"arrayValue,omitempty"`
		Map    *list[attribute] `json:"kvlistValue,omitempty"`
	}
	list[Item any] struct {
		Values []Item `json:"values"`
	}
)

const (
	recordKind   = "usage-ping"
	eventName    = "session_orchestrator.session"
	severityInfo = 9
)

// Payload returns the JSON body of an OTLP/HTTP logs request, with a log record for each Record.
// It applies the allow-list itself, so it is safe for records from anywhere.
func Payload(records []Record) ([]byte, error) {
	groups := []resourceLogs{} // neighbours from one build share a resource
	for _, record := range records {
		record = record.allowed()
		from := record.resource()
		if len(groups) == 0 || !slices.Equal(groups[len(groups)-1].Resource.Attributes, from.Attributes) {
			groups = append(groups, resourceLogs{Resource: from, ScopeLogs: []scopeLogs{{Scope: scope{self.Name}}}})
		}
		logs := &groups[len(groups)-1].ScopeLogs[0]
		logs.LogRecords = append(logs.LogRecords, record.logRecord())
	}
	return store.Marshal(logsRequest{groups})
}

func (r Record) resource() resource {
	return resource{[]attribute{
		text("service.name", self.Name),
		text("service.version", r.Version),
		text("os.type", find(systems(), r.OS).convention),
		text("host.arch", find(architectures(), r.Arch).convention),
	}}
}

func (r Record) logRecord() logRecord {
	phases, skills := list[attribute]{[]attribute{}}, list[value]{[]value{}}
	for _, name := range phaseNames() {
		if status, ran := r.Phases[name]; ran {
			phases.Values = append(phases.Values, text(name, status))
		}
	}
	for _, name := range r.Skills {
		skills.Values = append(skills.Values, value{String: name})
	}
	return logRecord{
		Time: strconv.FormatInt(max(0, r.Time.UnixNano()), 10), Severity: severityInfo, Event: eventName, Body: value{String: recordKind},
		Attributes: []attribute{
			text("record_kind", recordKind),
			{"schema_version", value{Int: strconv.Itoa(schemaVersion)}},
			text("anon_id", r.ID),
			text("plugin_version", r.Version),
			text("platform", r.Host),
			text("os", r.OS),
			text("arch", r.Arch),
			{"ci", value{Bool: &r.CI}},
			{"fleet", value{Bool: &r.Fleet}},
			text("duration_bucket", r.Duration),
			{"phases", value{Map: &phases}},
			text("learnings_shown", r.LearningsShown),
			text("learnings_stale", r.LearningsStale),
			{"skills", value{Array: &skills}},
		},
	}
}

func text(key, content string) attribute { return attribute{key, value{String: content}} }
