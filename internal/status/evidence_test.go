package status

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const Claude, Codex, Gemini = "claude", "codex", "gemini"

// weigh returns the state of a session once its host has written to its two files.
func weigh(t *testing.T, agent string, state State, hostFile, rows string) State {
	t.Helper()
	folder := t.TempDir()
	s := Session{Agent: agent, ID: agent + ":s", HostFile: filepath.Join(folder, "host"), Transcript: filepath.Join(folder, "rows")}
	must(t, os.WriteFile(s.Transcript, []byte("{}\n"), 0o600))
	s.report(state, "", "", 1)
	must(t, os.WriteFile(s.HostFile, []byte(hostFile), 0o600))
	must(t, os.WriteFile(s.Transcript, []byte("{}\n"+rows), 0o600))
	s.weighEvidence(hostFiles{}, 2)
	settled := s
	if s.weighEvidence(hostFiles{}, 3); s != settled {
		t.Errorf("the same evidence moved it on from %+v to %+v", settled, s)
	}
	return s.State
}

func row(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name + ".jsonl")
	must(t, err)
	return string(content)
}

func TestEvidence(t *testing.T) {
	says := func(status string) string { return `{"sessionId":"s","status":` + status + `}` }
	interrupted, failed := row(t, "claude-interrupted"), row(t, "codex-failed")
	for name, c := range map[string]struct {
		agent          string
		from           State
		hostFile, rows string
		want           State
	}{
		"Esc while the answer streams": {Claude, Working, says(`"idle"`), "", Idle},
		"Esc with a server running":    {Claude, Working, says(`"shell"`), "", Idle},
		"an approval":                  {Claude, Approval, says(`"busy"`), "", Working},
		"a second question":            {Claude, Working, says(`"waiting","waitingFor":"permission prompt"`), "", Approval},
		"a menu that is open":          {Claude, Idle, says(`"waiting","waitingFor":"dialog open"`), "", Idle},
		"an error stays":               {Claude, Error, says(`"idle"`), "", Error},
		"another session's file":       {Claude, Working, `{"sessionId":"other","status":"idle"}`, "", Working},
		"a file of a new shape":        {Claude, Approval, says(`{"is":"idle"}`), "", Approval},
		"a denial in the transcript":   {Claude, Approval, "", interrupted + `{"type":"mode"}` + "\n{torn", Idle},
		"the transcript is ahead":      {Claude, Working, says(`"busy"`), interrupted, Idle},
		"an interruption as a string":  {Claude, Working, "", `{"type":"user","message":{"content":"[Request interrupted by user]"}}`, Idle},
		"after a long turn":            {Claude, Working, "", strings.Repeat("x", 2*maxTail) + "\n" + interrupted, Idle},
		"the talk went on":             {Claude, Working, "", interrupted + row(t, "claude-answer"), Working},
		"a subagent's interruption":    {Claude, Working, "", strings.Replace(interrupted, "false", "true", 1), Working},
		"a tool that prints the words": {Claude, Working, "", `{"type":"user","message":{"content":[{"type":"tool_result","content":"[Request interrupted"}]}}`, Working},

		"Codex's API error":  {Codex, Working, "", failed, Error},
		"Codex's completion": {Codex, Working, "", row(t, "codex-complete"), Idle},
		"Codex's abort":      {Codex, Approval, "", row(t, "codex-aborted"), Idle},
		"Codex's next turn":  {Codex, Working, "", failed + `{"type":"event_msg","payload":{"type":"task_started"}}`, Working},

		"Copilot's abort":                {"copilot", Approval, "", `{"type":"permission.completed"}` + "\n" + `{"type":"abort"}`, Idle},
		"Copilot's late cancellation":    {"copilot", Approval, "", `{"type":"abort"}` + "\n" + `{"type":"permission.completed","data":{"result":{"kind":"cancelled"}}}`, Idle},
		"Copilot's approval":             {"copilot", Approval, "", `{"type":"permission.completed"}` + "\n" + `{"type":"hook.start"}`, Working},
		"Copilot's prompt taken back":    {"copilot", Working, "", `{"type":"session.start"}` + "\n" + `{"type":"session.usage_checkpoint"}`, Idle},
		"Copilot's file is cut back":     {"copilot", Working, "", "", Idle},
		"Copilot's checkpoint in a turn": {"copilot", Working, "", `{"type":"assistant.message"}` + "\n" + `{"type":"session.usage_checkpoint"}`, Working},
		"Pi's API error":                 {"pi", Working, "", `{"type":"message","message":{"stopReason":"error"}}`, Error},

		"Gemini's Esc":         {Gemini, Working, "", `{"$rewindTo":"m1"}` + "\n" + `{"$set":{}}`, Idle},
		"Gemini's denial":      {Gemini, Approval, "", `{"$patch":{"removeIds":["m1"]}}`, Idle},
		"Gemini's next prompt": {Gemini, Working, "", `{"$rewindTo":"m1"}` + "\n" + `{"type":"user"}`, Working},
		"Gemini's API error":   {Gemini, Idle, "", `{"type":"error","content":"[API Error: 400]"}`, Error},
		"Gemini's other error": {Gemini, Idle, "", `{"type":"error","content":"Unknown command"}`, Idle},
	} {
		if got := weigh(t, c.agent, c.from, c.hostFile, c.rows); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestAnApprovalCountsWhenTheHostsFileReturnsToWhatItSaidBefore(t *testing.T) {
	s := Session{Agent: Claude, ID: "claude:s", HostFile: filepath.Join(t.TempDir(), "host")}
	must(t, os.WriteFile(s.HostFile, []byte(`{"sessionId":"s","status":"busy"}`), 0o600))
	s.report(Approval, "", "", 1)
	if s.weighEvidence(hostFiles{}, 2); s.State != Approval {
		t.Fatalf("what the file said before the request made the session %s", s.State)
	}
	must(t, os.Chtimes(s.HostFile, epoch, epoch))
	if s.weighEvidence(hostFiles{}, 3); s.State != Working {
		t.Errorf("the session is %s", s.State)
	}
}

func FuzzEvidence(f *testing.F) {
	f.Add(`{"sessionId":"s","status":"busy"}`, row(f, "claude-interrupted"))
	f.Add("", row(f, "codex-failed"))
	f.Add("[", `{"$patch":{"removeIds":["m1"]}}`)
	f.Fuzz(func(t *testing.T, hostFile, rows string) {
		for _, agent := range Agents() {
			if got := weigh(t, agent, Approval, hostFile, rows); priority(got) < 0 {
				t.Errorf("%q is no state", got)
			}
		}
	})
}
