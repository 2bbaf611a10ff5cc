package pi

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

var transcripts = transcript.Reader{List: listTranscripts, Read: readTranscript, Resume: "pi --session ", Named: true}

func readTranscript(source transcript.Source, from transcript.Cursor, visit func(transcript.Entry) bool) (transcript.Cursor, error) {
	return transcript.ReadLines(source, from, visit, parseLine)
}

// listTranscripts looks in sessions/--FOLDER--, and in the one folder that a variable may name for all projects.
func listTranscripts(search transcript.Search) (sources []transcript.Source) {
	if own := search.Getenv("PI_CODING_AGENT_SESSION_DIR"); filepath.IsAbs(own) {
		sources = transcript.Files(own, "", ".jsonl")
	}
	here := "--" + strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimLeft(search.Root, `/\`))
	for _, folder := range transcript.Folders(filepath.Join(search.Folder, "sessions")) {
		if !search.Quick || strings.HasPrefix(filepath.Base(folder), here) {
			sources = append(sources, transcript.Files(folder, "", ".jsonl")...)
		}
	}
	return sources
}

func parseLine(line store.Value) []transcript.Entry {
	var kind, id, dir, parent, name string
	var message store.Value
	e := transcript.Entry{Kind: transcript.Other}
	_ = store.Fields{"type": &kind, "id": &id, "timestamp": &e.At, "cwd": &dir, "parentSession": &parent, "name": &name, "message": &message}.Decode(line)
	switch kind {
	case "message":
		return parseMessage(e, message)
	case "session":
		e.SessionID, e.Dir = id, dir
		e.ForkOf = strings.TrimSuffix(parent[strings.LastIndexByte(parent, '_')+1:], ".jsonl") // a file is named TIME_ID
	case "session_info":
		e.Title = name
	case "model_change", "thinking_level_change", "compaction", "branch_summary", "context_edit", "custom", "custom_message", "label", "usage":
	default:
		return nil
	}
	return []transcript.Entry{e}
}

func parseMessage(e transcript.Entry, message store.Value) []transcript.Entry {
	var role, tool string
	var content store.Value
	var failed bool
	_ = store.Fields{"role": &role, "content": &content, "toolCallId": &e.ID, "toolName": &tool, "isError": &failed}.Decode(message)
	switch role {
	case "user":
		e = e.With(typedIn(transcript.TextOf(content)))
	case "assistant":
		return append([]transcript.Entry{e.With(transcript.Answer, transcript.TextOf(content))}, callsIn(content, e.At)...)
	case "toolResult":
		if e.Kind, e.Outcome = transcript.Result, transcript.Succeeded; isShell(tool) {
			e.Outcome, e.Output = outcome(transcript.TextOf(content), failed)
		} else if failed {
			e.Outcome = transcript.Unfinished
		}
	case "system", "custom", "bashExecution", "branchSummary", "compactionSummary":
	default:
		return nil
	}
	return []transcript.Entry{e}
}

func callsIn(content store.Value, at time.Time) (calls []transcript.Entry) {
	for part := range content.Items() {
		call := transcript.Entry{Kind: transcript.Call, At: at, ID: part.Get("id").Text()}
		switch name := part.Get("name").Text(); {
		case isShell(name):
			call.Text = part.Get("arguments").Get("command").Text()
		case name == "write" || name == "edit":
			call.Files = part.Get("arguments").Get("path").Texts()
		default:
			continue
		}
		calls = append(calls, call)
	}
	return calls
}

func isShell(tool string) bool { return tool == "bash" || tool == "powershell" }

// typedIn gives a prompt as it was typed. Pi puts a skill's whole text in the place of /skill:NAME.
func typedIn(prompt string) (transcript.Kind, string) {
	if rest, ok := strings.CutPrefix(prompt, `<skill name="`); ok {
		name, _, _ := strings.Cut(rest, `"`)
		_, words, _ := strings.Cut(rest, "</skill>")
		return transcript.Slash, strings.TrimSpace("/" + name + " " + strings.TrimSpace(words))
	}
	return transcript.Prompt, transcript.Typed(prompt)
}

// outcome reads what the model is told of a command. One that failed with no status timed out or was stopped.
func outcome(told string, failed bool) (_ transcript.Outcome, output string) {
	output, _, exited := strings.Cut(told, "Command exited with code ")
	switch {
	case !failed:
		return transcript.Succeeded, told
	case exited:
		return transcript.Failed, strings.TrimSpace(output)
	}
	return transcript.Unfinished, ""
}
