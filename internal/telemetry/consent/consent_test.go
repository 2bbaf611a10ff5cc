package consent

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/telemetry"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// machineWith has a telemetry.json, and nothing else.
func machineWith(t *testing.T, content string) *project.Env {
	home := t.TempDir()
	env := project.NewEnv("", home, "", time.Now(), func(name string) string { return map[string]string{"HOME": home}[name] })
	must(t, store.WriteVolatile(filepath.Join(env.Dirs.Config, fileName), store.Private, []byte(content)))
	return env
}

func TestTheIDIsReplacedAsTheVectorsSay(t *testing.T) {
	const id = "3f0c1f0e-6f0b-4c57-9a55-0d8f4f6f2a11"
	var vectors struct {
		Rotation []struct {
			Made   json.RawMessage `json:"created_at"`
			Now    time.Time
			Rotate bool
		}
	}
	if must(t, store.ReadJSON("../../../telemetry/testdata/consent.json", store.MaxConfig, &vectors)); len(vectors.Rotation) == 0 {
		t.Fatal("no vectors")
	}
	for _, row := range vectors.Rotation {
		file := Check(machineWith(t, fmt.Sprintf(`{"anon_id":%q,"anon_id_created_at":%s}`, id, row.Made)))
		if got := file.MintID(row.Now); got == "" || got != id != row.Rotate || file.MintID(row.Now) != got {
			t.Errorf("made %s, at %v: got %q", row.Made, row.Now, got)
		}
	}
}

func TestARefusalCountsHoweverItWasSaved(t *testing.T) {
	const plain = "{\r\n\t\"consent\" : \"denied\"\r\n}"
	wide := "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00"
	for _, content := range []string{plain, "\ufeff" + plain, wide, `{"Consent":"denied"}`, `{"consent":" Denied"}`} {
		if got := Check(machineWith(t, content)); got.State != telemetry.DisabledByConsent {
			t.Errorf("%q: got %+v", content, got.Decision)
		}
	}
}

func TestResultsThatClaudeCodeSent(t *testing.T) {
	question := QuestionFor(machineWith(t, "{}"))
	ours := strings.NewReplacer("Share anonymous usage data?", question.dialogText(), `"Yes"`, `"Yes, enable"`)
	for name, want := range map[string]telemetry.Answer{
		"choose-no": telemetry.Denied, "prefill-choose-no": telemetry.Denied,
		"afk": "", "free-text": "", "hook-supplies-answers": "", "prefill-skip-second": "",
	} {
		text, err := os.ReadFile("testdata/PostToolUse.AskUserQuestion." + name + ".json")
		must(t, err)
		for sent, want := range map[string]telemetry.Answer{ours.Replace(string(text)): want, string(text): ""} {
			var payload struct {
				Result json.RawMessage `json:"tool_response"`
			}
			must(t, json.Unmarshal([]byte(sent), &payload))
			if result, ok := ParseDialog(payload.Result); !ok || question.AnswerIn(result) != want {
				t.Errorf("%s: recognised %v, answer %q", name, ok, question.AnswerIn(result))
			}
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, seed := range []string{`{"consent":"granted","x":[1]}`, `{"CONSENT":1,"ask_count":"9"}`, "null", `{"consent":"granted"} x`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		env := machineWith(t, content)
		if before := Check(env); before.Send && !json.Valid([]byte(content)) && store.DetectEncoding([]byte(content)) == (store.Encoding{}) {
			t.Fatal("a corrupt file sends")
		}
		_, err := Store(env, telemetry.Denied)
		if after := Check(env); err != nil || after.State != telemetry.DisabledByConsent || after.ID() != "" {
			t.Fatalf("%v: %+v", err, after.Decision)
		}
	})
}

func FuzzDialog(f *testing.F) {
	question := Question{Title: "q", Yes: english().yes, No: english().no}
	f.Add(`{"questions":[{"question":"q","options":[{"label":"No"}]}],"answers":{"q":"Yes, enable"},"annotations":{}}`)
	f.Fuzz(func(t *testing.T, raw string) {
		result, _ := ParseDialog([]byte(raw))
		if question.AnswerIn(result) == telemetry.Granted && !strings.Contains(raw, `\u`) && !strings.Contains(raw, question.Yes.Label) {
			t.Fatal("a yes that nobody gave")
		}
	})
}
