package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

var transcripts = transcript.Reader{List: listTranscripts, Read: readTranscript, Resume: "claude --resume ", Named: true}

// listTranscripts looks in projects/NAME, where NAME is the key of the folder that the session was launched in.
func listTranscripts(search transcript.Search) (sources []transcript.Source) {
	key := projectKey(search.Root)
	for _, folder := range transcript.Folders(filepath.Join(search.Folder, "projects")) {
		if !search.Quick || strings.HasPrefix(filepath.Base(folder), key) {
			sources = append(sources, transcript.Files(folder, "", ".jsonl")...)
		}
	}
	return sources
}

func readTranscript(source transcript.Source, from transcript.Cursor, visit func(transcript.Entry) bool) (transcript.Cursor, error) {
	return transcript.ReadLines(source, from, visit, parseRow, `"type":"tool_result"`, `"tool_use_id":"`, `"type":"progress"`, `"type":"api-request`, `"type":"file-history`)
}

// A row is one line of a transcript.
type row struct {
	transcript.Entry
	kind, origin, plan           string
	message, attachment, content store.Value
	// linked marks a row of the conversation. Bookkeeping has no place in its chain.
	linked, sidechain, injected bool
}

func readRow(line store.Value) (r row) {
	r.Kind = transcript.Other
	for key, value := range line.Members() {
		switch key {
		case "type":
			r.kind = value.Text()
		case "message":
			r.message = value
		case "attachment":
			r.attachment = value
		case "content":
			r.content = value
		case "timestamp":
			r.At, _ = store.ParseTime(value.Text())
		case "sessionId":
			r.SessionID = value.Text()
		case "cwd":
			r.Dir = value.Text()
		case "gitBranch":
			if value != `"HEAD"` { // which is no branch
				r.Branch = value.Text()
			}
		case "customTitle":
			r.Title = value.Text()
		case "origin":
			r.origin = value.Get("kind").Text()
		case "planContent":
			r.plan = value.Text()
		case "uuid":
			r.linked = true
		case "isSidechain":
			r.sidechain = value == "true"
		case "isMeta", "isCompactSummary":
			r.injected = r.injected || value == "true"
		}
	}
	return r
}

func parseRow(line store.Value) []transcript.Entry {
	r := readRow(line)
	switch {
	case r.sidechain || r.injected:
	case r.kind == "user":
		return r.user(r.message.Get("content"))
	case r.kind == "assistant":
		return r.assistant()
	case r.kind == "attachment" && r.attachment.Get("type").Text() == "queued_command": // typed during a turn
		if r.origin = r.attachment.Get("origin").Get("kind").Text(); r.attachment.Get("isMeta") != "true" {
			return r.user(r.attachment.Get("prompt"))
		}
	case r.kind == "system" && strings.HasPrefix(r.content.Text(), "<command-"):
		return r.user(r.content)
	case r.kind == "attachment" || r.kind == "system" || r.kind == "progress":
	case r.kind == "summary" || r.kind == "file-history-snapshot":
	case r.linked || r.SessionID == "" || r.kind == "":
		return nil
	}
	return []transcript.Entry{r.Entry}
}

func (r row) user(content store.Value) (entries []transcript.Entry) {
	if !content.IsString() && !content.IsArray() {
		return nil
	}
	for block := range content.Items() {
		var id, output, failed store.Value
		if _ = (store.Fields{"tool_use_id": &id, "content": &output, "is_error": &failed}).Decode(block); id != "" {
			result := r.Entry
			result.Kind, result.ID = transcript.Result, id.Text()
			result.Outcome, result.Output = outcome(transcript.TextOf(output), failed == "true")
			entries = append(entries, result)
		}
	}
	if entries != nil {
		return entries
	}
	switch text := transcript.Typed(transcript.TextOf(content)); {
	case r.origin != "" && r.origin != "human", madeByClient(text):
		return []transcript.Entry{r.Entry}
	case r.plan != "": // the model's words, which the person accepted with a button
		title, _, _ := strings.Cut(strings.TrimSpace(r.plan), "\n")
		return []transcript.Entry{r.With(transcript.Slash, "Implement the plan: "+strings.TrimPrefix(strings.TrimLeft(title, "# "), "Plan: ")), r.With(transcript.Answer, r.plan)}
	case strings.HasPrefix(text, "<command-"):
		return []transcript.Entry{r.With(transcript.Slash, element(text, "command-name")+" "+element(text, "command-args"))}
	default:
		return []transcript.Entry{r.With(transcript.Prompt, text)}
	}
}

// madeByClient knows the messages that some versions do not mark as their own.
func madeByClient(text string) bool {
	for _, start := range [...]string{
		"[Request interrupted", "Operation stopped by hook", "Stop hook feedback:", "Caveat: The messages below",
		"This session is being continued from a previous conversation",
	} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}

func element(text, name string) string {
	_, text, _ = strings.Cut(text, "<"+name+">")
	text, _, _ = strings.Cut(text, "</"+name+">")
	return text
}

// outcome reads a tool's result. An error without an exit code is a refusal or an interrupt.
func outcome(result string, isError bool) (_ transcript.Outcome, output string) {
	if !isError {
		return transcript.Succeeded, result
	}
	first, output, _ := strings.Cut(result, "\n")
	return transcript.OutcomeOf(strings.TrimPrefix(first, "Exit code ")), output
}

// inspectCommand reads how a command ended from its event. One that goes on in the background has not.
func inspectCommand(event *host.Event) {
	switch tool := &event.Tool; {
	case tool.Name != "Bash" && tool.Name != "PowerShell":
	case event.Kind == host.ToolFailed:
		tool.Outcome, tool.Output = outcome(event.Detail, true)
	case event.Kind == host.AfterTool:
		var stdout, stderr, task string
		var interrupted bool
		_ = store.Fields{"stdout": &stdout, "stderr": &stderr, "interrupted": &interrupted, "backgroundTaskId": &task}.Decode(tool.Response)
		if !interrupted && task == "" && tool.Input.Get("run_in_background") != "true" {
			tool.Outcome, tool.Output = transcript.Succeeded, strings.TrimSpace(stdout+"\n"+stderr)
		}
		// The event's folder is the one that the command left the shell in.
		if words := strings.SplitN(tool.Input.Get("command").Text(), " ", 3); len(words) == 3 && words[0] == "cd" {
			if before, ok := strings.CutSuffix(event.Dir, string(filepath.Separator)+filepath.Clean(strings.Trim(words[1], `"';`))); ok {
				tool.In = before
			}
		}
	}
}

func (r row) assistant() (entries []transcript.Entry) {
	var model string
	var content store.Value
	if _ = (store.Fields{"model": &model, "content": &content}).Decode(r.message); content == "" {
		return nil
	}
	if model == "<synthetic>" { // an error, in the model's place
		return []transcript.Entry{r.Entry}
	}
	for block := range content.Items() {
		var tool string
		var input store.Value
		entry, text := r.Entry, block.Text()
		_ = store.Fields{"text": &text, "id": &entry.ID, "name": &tool, "input": &input}.Decode(block)
		switch tool {
		case "":
			entry = entry.With(transcript.Answer, text)
		case "Bash", "PowerShell":
			if input.Get("run_in_background") != "true" { // whose result says only that it began
				entry = entry.With(transcript.Call, input.Get("command").Text())
				entry.In = r.Dir
			}
		case "Write", "Edit", "MultiEdit", "NotebookEdit":
			entry.Kind, entry.Files = transcript.Call, cmp.Or(input.Get("file_path"), input.Get("notebook_path")).Texts()
		}
		entries = append(entries, entry)
	}
	return entries
}
