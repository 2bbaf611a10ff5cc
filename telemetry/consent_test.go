package telemetry_test

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

type consentRow struct {
	Env           environment
	Fleet, Stored any
	Interactive   bool
	State         telemetry.State
	Send, Prompt  bool
}

type vectors struct {
	Table, Values []consentRow
	CI            []struct {
		Env      environment
		CI       bool
		Headless bool `json:"headless_with_tty"`
	}
	Duration []struct {
		Seconds int
		Bucket  string
	}
}

func readVectors(t *testing.T) vectors {
	t.Helper()
	var all vectors
	text, err := os.ReadFile("testdata/consent.json")
	if err == nil {
		err = json.Unmarshal(text, &all)
	}
	if err != nil || len(all.Table)*len(all.Values)*len(all.CI)*len(all.Duration) == 0 {
		t.Fatalf("no vectors: %v", err)
	}
	return all
}

func (r consentRow) inputs() telemetry.Inputs {
	return telemetry.Inputs{Getenv: r.Env.get, Fleet: r.Fleet == true, Stored: telemetry.Answer(fmt.Sprint(r.Stored)), Interactive: r.Interactive}
}

func TestDecideMatchesTheVectors(t *testing.T) {
	all := readVectors(t)
	for _, row := range append(all.Table, all.Values...) {
		if got := telemetry.Decide(row.inputs()); got.State != row.State || got.Send != row.Send || got.Prompt != row.Prompt || got.Reason == "" {
			t.Errorf("%+v: got %+v", row, got)
		}
	}
}

func TestNothingOverridesAnUnreadableAnswerOrAProject(t *testing.T) {
	for _, row := range readVectors(t).Table {
		unreadable, projectOff := row.inputs(), row.inputs()
		unreadable.Unreadable, projectOff.ProjectOff = errors.New("torn"), true
		for _, in := range []telemetry.Inputs{unreadable, projectOff} {
			if got := telemetry.Decide(in); got.Send || got.Prompt {
				t.Errorf("%+v: got %+v", in, got)
			}
		}
	}
}

func TestCIIsNeverAskedAndAStoredYesAloneNeverSendsFromIt(t *testing.T) {
	for _, row := range readVectors(t).Table {
		row.Env["CI"] = "true"
		want := row.State == telemetry.EnabledByEnv || row.State == telemetry.EnabledByFleet
		if got := telemetry.Decide(row.inputs()); got.Send != want || got.Prompt {
			t.Errorf("%+v: got %+v", row, got)
		}
	}
}

func TestInCI(t *testing.T) {
	for _, row := range readVectors(t).CI {
		asks := telemetry.Decide(telemetry.Inputs{Getenv: row.Env.get, Interactive: true}).Prompt
		if got := telemetry.InCI(row.Env.get); got != row.CI || asks == row.Headless {
			t.Errorf("%v: in CI %v, asks %v", row.Env, got, asks)
		}
	}
	for _, name := range []string{"JENKINS_URL", "TF_BUILD", "TEAMCITY_VERSION", "CODEBUILD_BUILD_ID", "BUILDKITE"} {
		if !telemetry.InCI(environment{name: "x", "CI": "false"}.get) {
			t.Errorf("%s is not taken for CI", name)
		}
	}
}

func TestTheZeroInputsNeitherSendNorAsk(t *testing.T) {
	if got := telemetry.Decide(telemetry.Inputs{}); got.Send || got.Prompt {
		t.Errorf("got %+v", got)
	}
}
