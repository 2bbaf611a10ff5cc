package qwen

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

var transcripts = transcript.Reader{List: listTranscripts, Read: readTranscript, Resume: "qwen --resume ", Named: true}

func readTranscript(source transcript.Source, from transcript.Cursor, visit func(transcript.Entry) bool) (transcript.Cursor, error) {
	return transcript.ReadLines(source, from, visit, parseLine)
}

// listTranscripts looks in projects/FOLDER/chats. A folder's name has a hyphen for all but ASCII letters and digits.
func listTranscripts(search transcript.Search) (sources []transcript.Source) {
	if own := search.Getenv("QWEN_RUNTIME_DIR"); filepath.IsAbs(own) {
		search.Folder = own
	}
	for _, folder := range transcript.Folders(filepath.Join(search.Folder, "projects")) {
		if !search.Quick || strings.HasPrefix(lettersOf(filepath.Base(folder)), lettersOf(search.Root)) {
			sources = append(sources, transcript.Files(filepath.Join(folder, "chats"), "", ".jsonl")...)
		}
	}
	return sources
}

func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func parseLine(line store.Value) []transcript.Entry {
	var kind, subtype, from, shown string
	var parts store.Value
	e := transcript.Entry{Kind: transcript.Other}
	_ = store.Fields{
		"type": &kind, "subtype": &subtype, "provenance": &from, "timestamp": &e.At, "sessionId": &e.SessionID, "cwd": &e.Dir, "gitBranch": &e.Branch,
		"forkedFrom": store.Fields{"sessionId": &e.ForkOf}, "message": store.Fields{"parts": &parts},
		"systemPayload": store.Fields{"displayText": &shown, "customTitle": &e.Title},
	}.Decode(line)
	switch {
	case kind == "system":
	case !parts.IsArray():
		return nil
	case kind == "user" && (from == "real_user" || from == "" && subtype == ""):
		typed, _, _ := strings.Cut(transcript.TextOf(parts), "<qwen:user-prompt-submit-context>")
		typed, _, _ = strings.Cut(typed, "\n--- Content from referenced files ---")
		e = e.With(transcript.Prompt, transcript.Typed(cmp.Or(shown, typed)))
	case kind == "assistant":
		return append([]transcript.Entry{e.With(transcript.Answer, transcript.TextOf(parts))}, toolsIn(parts, e.At)...)
	case kind == "tool_result":
		return append([]transcript.Entry{e}, toolsIn(parts, e.At)...)
	case kind != "user":
		return nil
	}
	return []transcript.Entry{e}
}

// toolsIn gives the commands and the edits among a message's calls or results.
func toolsIn(parts store.Value, at time.Time) (entries []transcript.Entry) {
	for part := range parts.Items() {
		var name string
		var arguments, response store.Value
		e := transcript.Entry{Kind: transcript.Call, At: at}
		tool := store.Fields{"id": &e.ID, "name": &name, "args": &arguments, "response": &response}
		_ = store.Fields{"functionCall": tool, "functionResponse": tool}.Decode(part)
		switch {
		case name != shellTool && name != "write_file" && name != "edit":
			continue
		case response == "":
			e.Text, e.In, e.Files = arguments.Get("command").Text(), arguments.Get("directory").Text(), arguments.Get("file_path").Texts()
		case name == shellTool:
			e.Kind = transcript.Result
			e.Outcome, e.Output = outcome(cmp.Or(response.Get("output"), response.Get("error")).Text())
		case response.Get("error") == "":
			e.Kind, e.Outcome = transcript.Result, transcript.Succeeded
		default:
			e.Kind = transcript.Result
		}
		entries = append(entries, e)
	}
	return entries
}

// outcome reads what the model is told of a command: a line each for it, its folder, its output, its error and its status.
func outcome(told string) (_ transcript.Outcome, output string) {
	const exit = "\nExit Code: "
	at := strings.LastIndex(told, exit)
	if at < 0 {
		return transcript.Unfinished, ""
	}
	status, _, _ := strings.Cut(told[at+len(exit):], "\n")
	_, output, _ = strings.Cut(told[:at], "\nOutput: ")
	return transcript.OutcomeOf(status), strings.TrimSuffix(output, "\nError: (none)")
}
