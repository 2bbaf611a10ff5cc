package codex

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

var transcripts = transcript.Reader{List: listTranscripts, Read: readTranscript, Resume: "codex resume ", Named: true}

// listTranscripts looks in sessions/YEAR/MONTH/DAY, the latest first. No name tells the project.
func listTranscripts(search transcript.Search) (sources []transcript.Source) {
	const enough = 40
	var walk func(folder string, depth int)
	walk = func(folder string, depth int) {
		if search.Quick && len(sources) >= enough {
			return
		}
		sources = append(sources, transcript.Files(folder, "rollout-", ".jsonl")...)
		if depth > 0 {
			for _, below := range slices.Backward(transcript.Folders(folder)) {
				walk(below, depth-1)
			}
		}
	}
	walk(filepath.Join(search.Folder, "sessions"), 3)
	walk(filepath.Join(search.Folder, "archived_sessions"), 3)
	return sources
}

func readTranscript(source transcript.Source, from transcript.Cursor, visit func(transcript.Entry) bool) (transcript.Cursor, error) {
	return transcript.ReadLines(source, from, visit, parseLine, `"type":"response_item"`, `"type":"CommandExecution"`, `"type":"token_count"`, `"type":"compacted"`)
}

// parseLine reads the current format and the older one alike, since one file can hold both.
func parseLine(line store.Value) []transcript.Entry {
	var kind string
	var payload store.Value
	e := transcript.Entry{Kind: transcript.Other}
	_ = store.Fields{"timestamp": &e.At, "type": &kind, "payload": &payload}.Decode(line)
	switch kind {
	case "session_meta":
		e = parseMeta(e, payload)
	case "event_msg":
		e = parseEvent(e, payload)
	case "response_item":
		e = parseResponse(e, payload)
	case "turn_context", "compacted":
	default:
		return nil
	}
	return []transcript.Entry{e}
}

func parseMeta(e transcript.Entry, meta store.Value) transcript.Entry {
	var parent string
	var source store.Value
	_ = store.Fields{
		"id": &e.SessionID, "cwd": &e.Dir, "git": store.Fields{"branch": &e.Branch},
		"source": &source, "parent_thread_id": &parent, "forked_from_id": &e.ForkOf,
	}.Decode(meta)
	e.Subagent = parent != "" || source.Get("subagent") != ""
	if meta.Get("history_base").IsObject() {
		e.ForkOf = "" // it refers to its parent's lines, and does not copy them
	}
	return e
}

func parseEvent(e transcript.Entry, event store.Value) transcript.Entry {
	kind, body := event.Get("type").Text(), event
	if kind == "item_completed" {
		body = event.Get("item")
		kind = body.Get("type").Text()
	}
	text := func() string { return transcript.TextOf(cmp.Or(body.Get("message"), body.Get("content"))) }
	switch kind {
	case "UserMessage", "user_message":
		return e.With(transcript.Prompt, typed(text()))
	case "AgentMessage", "agent_message":
		return e.With(transcript.Answer, text())
	case "task_complete":
		return e.With(transcript.Answer, body.Get("last_agent_message").Text())
	case "CommandExecution", "exec_command_end":
		if body.Get("source").Text() != "user_shell" {
			e = e.With(transcript.Result, script(body.Get("command")))
			e.In = pathOf(body.Get("cwd").Text())
			e.Outcome, e.Output = transcript.OutcomeOf(string(body.Get("exit_code"))), body.Get("aggregated_output").Text()
		}
	case "FileChange", "patch_apply_end":
		e.Kind, e.Outcome = transcript.Result, transcript.Failed
		if body.Get("status").Text() == "completed" || body.Get("success") == "true" {
			e.Outcome = transcript.Succeeded
		}
		for path := range body.Get("changes").Members() {
			e.Files = append(e.Files, path)
		}
	case "task_started", "token_count", "turn_aborted", "error", "warning":
		return e
	default:
		e.Kind = transcript.Unknown // of no matter as long as the prompts are understood
	}
	e.ID = cmp.Or(body.Get("call_id"), body.Get("id")).Text()
	return e
}

// typed leaves out what the editor extension puts first.
func typed(prompt string) string {
	if _, request, ok := strings.Cut(prompt, "\n## My request for Codex:"); ok && strings.HasPrefix(strings.TrimSpace(prompt), "# ") {
		prompt = request
	}
	return transcript.Typed(prompt)
}

// pathOf takes a path or a file URL.
func pathOf(location string) string {
	escaped, isURL := strings.CutPrefix(location, "file://")
	path, err := url.PathUnescape(escaped)
	switch {
	case !isURL || err != nil:
		return location
	case strings.Index(path, ":") == len("/C"):
		return path[1:]
	}
	return path
}

// script returns the command in ["bash", "-lc", command], or else all the words.
func script(command store.Value) string {
	words := command.Texts()
	if n := len(words); n >= 3 && slices.Contains([]string{"-lc", "-c", "-Command", "/c"}, words[n-2]) {
		return words[n-1]
	}
	return strings.Join(words, " ")
}

// parseResponse reads the tool calls as the model saw them: all there is of them in older files, and of
// a command that the sandbox denied. Its messages mix the person's words with others', and are left.
func parseResponse(e transcript.Entry, item store.Value) transcript.Entry {
	var kind, tool string
	var arguments, input, output store.Value
	_ = store.Fields{"type": &kind, "name": &tool, "call_id": &e.ID, "arguments": &arguments, "input": &input, "output": &output}.Decode(item)
	arguments, _ = store.ParseValue([]byte(arguments.Text()))
	argument := arguments.Get
	e.In = argument("workdir").Text()
	switch {
	case kind == "function_call_output" || kind == "custom_tool_call_output":
		return parseOutput(e, output)
	case tool == "exec_command":
		return e.With(transcript.Call, argument("cmd").Text())
	case tool == "shell" || tool == "shell_command":
		return e.With(transcript.Call, script(argument("command")))
	case tool == "exec":
		return e.With(transcript.Call, onlyCommand(input.Text()))
	case tool == "write_stdin":
		e.Kind, e.ID, e.Text = transcript.Handoff, "process "+string(argument("session_id")), e.ID
	case tool == "apply_patch":
		e.Kind, e.Files = transcript.Call, host.PatchedPaths(input.Text()+argument("input").Text())
	}
	return e
}

// onlyCommand returns the command of a script in code mode that runs just one.
func onlyCommand(javaScript string) string {
	_, call, _ := strings.Cut(javaScript, "tools.exec_command({")
	_, literal, ok := strings.Cut(call, ":")
	if !ok || strings.Count(javaScript, "tools.") != 1 || !strings.HasPrefix(strings.TrimLeft(call, "\" \n"), "cmd") {
		return ""
	}
	quoted, _ := strconv.QuotedPrefix(strings.TrimSpace(literal))
	command, _ := strconv.Unquote(quoted)
	return command
}

func parseOutput(e transcript.Entry, output store.Value) transcript.Entry {
	e.Kind = transcript.Result
	var text string
	for part := range output.Items() { // a script's has its value last
		text = part.Text() + part.Get("text").Text()
	}
	if result, _ := store.ParseValue([]byte(text)); result.IsObject() {
		e.Outcome = transcript.OutcomeOf(string(cmp.Or(result.Get("exit_code"), result.Get("metadata").Get("exit_code"))))
		e.Output = result.Get("output").Text()
		return e
	}
	var header string
	header, e.Output, _ = strings.Cut(text, "\nOutput:\n")
	for line := range strings.Lines(header) {
		if status, ok := strings.CutPrefix(line, "Process exited with code "); ok {
			e.Outcome = transcript.OutcomeOf(status)
		} else if status, ok := strings.CutPrefix(line, "Exit code: "); ok {
			e.Outcome = transcript.OutcomeOf(status)
		} else if process, ok := strings.CutPrefix(line, "Process running with session ID "); ok {
			e.Kind, e.Text = transcript.Handoff, "process "+strings.TrimSpace(process)
		}
	}
	if strings.HasPrefix(header, "Success. Updated") {
		e.Outcome = transcript.Succeeded
	}
	return e
}
