package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

var transcripts = transcript.Reader{List: listTranscripts, Read: readTranscript, Resume: "copilot --resume="}

func readTranscript(source transcript.Source, from transcript.Cursor, visit func(transcript.Entry) bool) (transcript.Cursor, error) {
	return transcript.ReadLines(source, from, visit, parseEvent)
}

// listTranscripts looks in session-state, where older releases kept a file for each session and newer ones keep a folder.
func listTranscripts(search transcript.Search) []transcript.Source {
	state := filepath.Join(search.Folder, "session-state")
	sources := transcript.Files(state, "", ".jsonl")
	for _, folder := range transcript.Folders(state) {
		if source, ok := transcript.File(filepath.Join(folder, "events.jsonl")); ok {
			sources = append(sources, source)
		}
	}
	return sources
}

func parseEvent(line store.Value) []transcript.Entry {
	var kind, agent string
	var data store.Value
	e := transcript.Entry{Kind: transcript.Other}
	_ = store.Fields{"type": &kind, "timestamp": &e.At, "agentId": &agent, "data": &data}.Decode(line)
	switch family, _, _ := strings.Cut(kind, "."); {
	case !data.IsObject() || !slices.Contains(families[:], family):
		return nil
	case agent != "": // a subagent's words are in its parent's file
	case kind == "session.start", kind == "session.resume":
		_ = store.Fields{"sessionId": &e.SessionID, "context": store.Fields{"cwd": &e.Dir, "branch": &e.Branch}}.Decode(data)
	case kind == "session.context_changed":
		e.Branch = data.Get("branch").Text()
	case kind == "session.title_changed":
		e.Title = data.Get("title").Text()
	case kind == "user.message":
		if source := data.Get("source").Text(); (source == "" || source == "user") && data.Get("isAutopilotContinuation") != "true" {
			e = e.With(transcript.Prompt, transcript.Typed(data.Get("content").Text()))
		}
	case kind == "assistant.message" && data.Get("parentToolCallId") == "":
		e = e.With(transcript.Answer, data.Get("content").Text())
	case kind == "tool.execution_start":
		e = parseCall(e, data)
	case kind == "tool.execution_complete":
		e = parseResult(e, data)
	}
	return []transcript.Entry{e}
}

// families are the first words of the events that a session's file has.
var families = [...]string{
	"session", "user", "assistant", "system", "tool", "hook", "permission", "subagent", "skill", "abort", "model", "command", "external_tool", "mcp",
}

func parseCall(e transcript.Entry, data store.Value) transcript.Entry {
	arguments := data.Get("arguments")
	switch data.Get("toolName").Text() {
	case "bash", "powershell":
		e.Text = arguments.Get("command").Text()
	case "create", "edit":
		e.Files = arguments.Get("path").Texts()
	case "apply_patch":
		e.Files = host.PatchedPaths(cmp.Or(arguments.Text(), arguments.Get("input").Text()))
	default:
		return e
	}
	e.Kind, e.ID = transcript.Call, data.Get("toolCallId").Text()
	return e
}

// parseResult goes by the text for a command, whose call succeeds whatever its status.
func parseResult(e transcript.Entry, data store.Value) transcript.Entry {
	if e.Kind, e.ID = transcript.Result, data.Get("toolCallId").Text(); data.Get("success") != "true" {
		return e
	}
	told := data.Get("result").Get("content").Text()
	if e.Outcome = transcript.Succeeded; strings.Contains(told, "<shellId: ") || strings.Contains(told, "<exited with ") || strings.Contains(told, "<command ") {
		e.Outcome, e.Output = outcome(told)
	}
	return e
}

// outcome reads a command's output, which ends in a line such as "<shellId: 0 completed with exit code 2>".
func outcome(told string) (_ transcript.Outcome, output string) {
	const exit = " with exit code "
	at := strings.LastIndex(told, exit)
	if at < 0 {
		return transcript.Unfinished, ""
	}
	status, _, _ := strings.Cut(told[at+len(exit):], ">")
	return transcript.OutcomeOf(status), strings.TrimSpace(told[:max(0, strings.LastIndexByte(told[:at], '<'))])
}
