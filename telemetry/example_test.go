package telemetry_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

func ExampleDecide() {
	env := map[string]string{"DO_NOT_TRACK": "1"}
	decision := telemetry.Decide(telemetry.Inputs{
		Getenv: func(name string) string { return env[name] },
		Stored: telemetry.Granted,
	})
	fmt.Println(decision.State, decision.Send, decision.Reason)
	// Output: disabled-env false DO_NOT_TRACK is set
}

func ExampleInCI() {
	env := map[string]string{"JENKINS_URL": "https://ci.example.com"}
	fmt.Println(telemetry.InCI(func(name string) string { return env[name] }))
	// Output: true
}

func ExampleNewRecord() {
	started := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	record := telemetry.NewRecord("3f0c1f0e-6f0b-4c57-9a55-0d8f4f6f2a11", telemetry.Usage{
		Host: "codex", Started: started, Ended: started.Add(20 * time.Minute),
		LearningsShown: 12, Skills: []string{"recall", "deploy-to-production"},
	})
	fmt.Println(record.Host, record.Duration, record.LearningsShown, record.Skills)
	// Output: codex 15-60m 6-15 [session-orchestrator:recall]
}

func ExamplePayload() {
	payload, err := telemetry.Payload([]telemetry.Record{{Host: "claude"}})
	fmt.Println(strings.Contains(string(payload), `{"key":"platform","value":{"stringValue":"claude"}}`), err)
	// Output: true <nil>
}
