package all

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript/transcripttest"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// told is all that a transcript gives.
type told struct {
	transcript.About
	Prompts, Slashes, Answers, Edited []string
	Commands                          []transcript.Entry
}

func readAll(t *testing.T, host string, source transcript.Source) (got told) {
	t.Helper()
	var calls transcript.Calls
	got.Dir = filepath.ToSlash(source.Dir)
	_, err := Named(host).Transcripts.Read(source, transcript.Cursor{}, func(e transcript.Entry) bool {
		e.Dir = filepath.ToSlash(e.Dir) // the samples are from Linux
		got.Take(e)
		switch call, ended := calls.Take(e); {
		case e.Kind == transcript.Prompt:
			got.Prompts = append(got.Prompts, e.Text)
		case e.Kind == transcript.Slash:
			got.Slashes = append(got.Slashes, e.Text)
		case e.Kind == transcript.Answer:
			got.Answers = append(got.Answers, e.Text)
		case ended && call.Text != "":
			got.Commands = append(got.Commands, call)
		case ended && call.Outcome == transcript.Succeeded:
			for _, file := range call.Files {
				got.Edited = append(got.Edited, path.Join(got.Dir, strings.TrimPrefix(file, got.Dir)))
			}
		}
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestCapturedTranscripts(t *testing.T) {
	var expected map[string]struct {
		Path, Cwd, Branch, Title string
		SessionID                string `json:"session_id"`
		Prompts, Answers         []string
		Slashes                  []string `json:"slash_commands"`
		Interim                  []string `json:"interim_texts"`
		Edited                   []string `json:"edited_files"`
		Beside                   map[string]string
		Commands                 []struct {
			Command   string
			Success   bool
			OutputHas string `json:"output_has"`
		}
	}
	for _, name := range []string{"expected.json", "expected-more.json"} {
		if err := store.ReadJSON("testdata/transcripts/"+name, store.MaxConfig, &expected); err != nil || len(expected) == 0 {
			t.Fatal(err)
		}
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			home, host := t.TempDir(), path.Dir(name)
			content, err := os.ReadFile("testdata/transcripts/" + name)
			files := map[string]string{want.Path: string(content)}
			maps.Copy(files, want.Beside)
			for name, text := range files {
				if err == nil {
					err = store.WriteVolatile(filepath.Join(home, name), store.Private, []byte(text))
				}
			}
			sources := Named(host).Sessions(project.NewEnv("", home, "", time.Time{}, environment("HOME", home)), false)
			if err != nil || len(sources) != 1 {
				t.Fatalf("listed %v, %v", sources, err)
			}
			got := readAll(t, host, sources[0])
			sources[0].TalkOnly = true
			if diff := cmp.Diff(got, readAll(t, host, sources[0]), cmpopts.IgnoreFields(told{}, "Commands", "Edited")); diff != "" {
				t.Errorf("with TalkOnly:\n%s", diff)
			}
			interim := func(text string) bool {
				return slices.Contains(want.Interim, text) && !slices.Contains(want.Answers, text)
			}
			got.Answers = slices.Compact(slices.DeleteFunc(got.Answers, interim))
			if diff := cmp.Diff(told{
				About:   transcript.About{SessionID: want.SessionID, Dir: want.Cwd, Branch: want.Branch, Title: want.Title},
				Prompts: want.Prompts, Slashes: want.Slashes, Answers: slices.Compact(want.Answers), Edited: want.Edited,
			}, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(told{}, "Commands")); diff != "" {
				t.Error(diff)
			}
			if len(got.Commands) != len(want.Commands) {
				t.Fatalf("commands are %+v", got.Commands)
			}
			for i, c := range want.Commands {
				ran := got.Commands[i]
				previewed := strings.HasPrefix(ran.Output, "<persisted-output>")
				if ran.Text != c.Command || ran.Outcome == transcript.Unfinished || c.Success != (ran.Outcome == transcript.Succeeded) || !previewed && !strings.Contains(ran.Output, c.OutputHas) {
					t.Errorf("got %+v, want %+v", ran, c)
				}
			}
		})
	}
}

func TestTranscriptsOfOtherVersionsAndTools(t *testing.T) {
	ran := func(command string, outcome transcript.Outcome) []transcript.Entry {
		return []transcript.Entry{{Text: command, Outcome: outcome}}
	}
	user := func(content string) string {
		return `{"type":"user","uuid":"u","message":{"content":` + content + "}}\n"
	}
	item := func(payload string) string { return `{"type":"response_item","payload":` + payload + "}\n" }
	for name, test := range map[string]struct {
		file, content string
		want          told
	}{
		"what an editor and a wrapper add": {"claude/s.jsonl",
			user(`[{"type":"text","text":"<ide_opened_file>a.go</ide_opened_file>"},{"type":"text","text":"why <system-reminder> here?"}]`) +
				user(`"<system_instruction>\nobey\n</system_instruction>\n\nfix it\n<system-reminder>x</system-reminder>"`) + user(`"[Request interrupted by user]"`),
			told{Prompts: []string{"why <system-reminder> here?", "fix it"}}},
		"an accepted plan is not typed": {"claude/s.jsonl", `{"type":"user","planContent":"# Refunds\nStep 1","message":{"content":"Implement the following plan: # Refunds"}}`,
			told{Slashes: []string{"Implement the plan: Refunds"}, Answers: []string{"# Refunds\nStep 1"}}},
		"a subagent's rows, an error and a torn line": {"claude/s.jsonl",
			"\ufeff" + strings.ReplaceAll(user(`"one"`), "\n", "\r\n") + `{"type":"user","isSidechain":true,"message":{"content":"two"}}` + "\n{\"type\":\"us\n" +
				`{"type":"assistant","message":{"model":"<synthetic>","content":[{"type":"text","text":"API Error"}]}}` + "\n" + user(`"three"`) + `{"type":"user","mess`,
			told{Prompts: []string{"one", "three"}}},
		"a command that outlasts its call": {"codex/s.jsonl",
			item(`{"type":"function_call","name":"exec_command","call_id":"a","arguments":"{\"cmd\":\"make\"}"}`) +
				item(`{"type":"function_call_output","call_id":"a","output":"Process running with session ID 7\nOutput:\nProcess exited with code 0"}`) +
				item(`{"type":"function_call","name":"write_stdin","call_id":"b","arguments":"{\"session_id\":7}"}`) +
				item(`{"type":"function_call_output","call_id":"b","output":"Process exited with code 2\nOutput:\n"}`),
			told{Commands: ran("make", transcript.Failed)}},
		"the oldest shell tool": {"codex/s.jsonl",
			item(`{"type":"function_call","name":"shell","call_id":"a","arguments":"{\"command\":[\"bash\",\"-lc\",\"ls\"]}"}`) +
				item(`{"type":"function_call_output","call_id":"a","output":"{\"output\":\"\",\"metadata\":{\"exit_code\":0}}"}`),
			told{Commands: ran("ls", transcript.Succeeded)}},
		"a subagent": {"codex/s.jsonl", `{"type":"session_meta","payload":{"id":"c","source":{"subagent":"review"}}}`,
			told{About: transcript.About{SessionID: "c", Subagent: true}}},
		"a fork that copies its parent, from an editor": {"codex/s.jsonl",
			`{"type":"session_meta","payload":{"id":"c","forked_from_id":"p"}}` + "\n" + `{"type":"session_meta","payload":{"id":"p"}}` + "\n" +
				`{"type":"event_msg","payload":{"type":"user_message","message":"# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nfix it\n"}}`,
			told{About: transcript.About{SessionID: "c", ForkOf: "p"}, Prompts: []string{"fix it"}}},
		"a skill, a fork and a command that timed out": {"pi/s.jsonl",
			`{"type":"session","id":"c","parentSession":"/s/2026-01-01T00-00-00-000Z_p.jsonl"}` + "\n" +
				`{"type":"message","message":{"role":"user","content":"<skill name=\"review\" location=\"x\">Do this.</skill>\n\nthe parser"}}` + "\n" +
				`{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"a","name":"bash","arguments":{"command":"make"}}]}}` + "\n" +
				`{"type":"message","message":{"role":"toolResult","toolCallId":"a","toolName":"bash","isError":true,"content":"Command timed out"}}`,
			told{About: transcript.About{SessionID: "c", ForkOf: "p"}, Slashes: []string{"/review the parser"}, Commands: ran("make", transcript.Unfinished)}},
		"what a skill and autopilot send": {"copilot/s.jsonl",
			`{"type":"user.message","data":{"content":"Do this.","source":"skill-pdf"}}` + "\n" + `{"type":"user.message","data":{"content":"Go on.","isAutopilotContinuation":true}}` + "\n" +
				`{"type":"user.message","data":{"content":"fix it"}}`,
			told{Prompts: []string{"fix it"}}},
		"a task's notice, and a prompt with no provenance": {"qwen/s.jsonl",
			`{"type":"user","provenance":"system","subtype":"notification","message":{"parts":[{"text":"done"}]}}` + "\n" +
				`{"type":"user","message":{"parts":[{"text":"fix it"},{"text":"<qwen:user-prompt-submit-context>\nours\n</qwen:user-prompt-submit-context>"}]}}`,
			told{Prompts: []string{"fix it"}}},
		"one object": {"gemini/s.json",
			`{"sessionId": "g",` + "\n" + `"messages": [{"type":"user","content":"hi\n<hook_context>ours</hook_context>"},` + "\n" + `{"type":"gemini","content":"hello"}]}`,
			told{About: transcript.About{SessionID: "g"}, Prompts: []string{"hi"}, Answers: []string{"hello"}}},
	} {
		source := transcript.Source{Path: filepath.Join(t.TempDir(), path.Base(test.file))}
		if err := os.WriteFile(source.Path, []byte(test.content), 0o600); err != nil {
			t.Fatal(err)
		}
		got := readAll(t, path.Dir(test.file), source)
		if diff := cmp.Diff(test.want, got, cmpopts.IgnoreFields(transcript.Entry{}, "Kind", "ID", "Output")); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func fuzzTranscripts(f *testing.F, host string) {
	transcripttest.Fuzz(f, Named(host).Transcripts, "testdata/transcripts/"+host+"/*.jsonl")
}

func FuzzClaudeTranscript(f *testing.F)  { fuzzTranscripts(f, "claude") }
func FuzzCodexTranscript(f *testing.F)   { fuzzTranscripts(f, "codex") }
func FuzzGeminiTranscript(f *testing.F)  { fuzzTranscripts(f, "gemini") }
func FuzzCopilotTranscript(f *testing.F) { fuzzTranscripts(f, "copilot") }
func FuzzQwenTranscript(f *testing.F)    { fuzzTranscripts(f, "qwen") }
func FuzzPiTranscript(f *testing.F)      { fuzzTranscripts(f, "pi") }
