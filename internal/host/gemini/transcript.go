package gemini

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

var transcripts = transcript.Reader{List: listTranscripts, Read: readTranscript, Resume: "gemini --resume ", Named: true}

// listTranscripts looks in tmp/PROJECT/chats. Only the folder tells where a session worked.
func listTranscripts(search transcript.Search) (sources []transcript.Source) {
	for _, folder := range transcript.Folders(filepath.Join(search.Folder, "tmp")) {
		root := rootOf(folder, search)
		if search.Quick && !strings.HasPrefix(root, search.Root) {
			continue
		}
		chats := filepath.Join(folder, "chats")
		found := transcript.Files(chats, "session-", ".jsonl")
		for _, older := range transcript.Files(chats, "session-", ".json") {
			if _, converted := transcript.File(older.Path + "l"); !converted {
				found = append(found, older)
			}
		}
		for _, source := range found {
			source.Dir = root
			sources = append(sources, source)
		}
	}
	return sources
}

// rootOf returns the project that a folder is for. Older versions named it by a hash of the project's path.
func rootOf(folder string, search transcript.Search) string {
	if root, err := store.ReadText(filepath.Join(folder, ".project_root"), store.MaxConfig); err == nil {
		return strings.TrimSpace(root)
	}
	named := func(root string) bool {
		sum := sha256.Sum256([]byte(root))
		return hex.EncodeToString(sum[:]) == filepath.Base(folder)
	}
	if named(search.Root) {
		return search.Root
	}
	known, _ := store.ReadValue(filepath.Join(search.Folder, "projects.json"), store.MaxConfig) // without it the project is unknown
	for root, slug := range known.Get("projects").Members() {
		if slug.Text() == filepath.Base(folder) || named(root) {
			return root
		}
	}
	return ""
}

func readTranscript(source transcript.Source, from transcript.Cursor, visit func(transcript.Entry) bool) (transcript.Cursor, error) {
	if strings.HasSuffix(source.Path, ".json") {
		return transcript.ReadWhole(source, from, visit, parseRecord)
	}
	return transcript.ReadLines(source, from, visit, parseRecord, `"toolCalls":[{`, `"content":[{"functionResponse"`)
}

// parseRecord reads a header, which in an older file holds the messages, or one message. Patches and
// rewinds change what the model is sent and not what was said, so they are passed over.
func parseRecord(record store.Value) []transcript.Entry {
	var kind, role string
	var messages, change, content, shown, calls store.Value
	e := transcript.Entry{Kind: transcript.Other}
	_ = store.Fields{
		"sessionId": &e.SessionID, "startTime": &e.At, "kind": &kind, "messages": &messages,
		"$set": &change, "$patch": &change, "$rewindTo": &change,
		"id": &e.ID, "timestamp": &e.At, "type": &role, "content": &content, "displayContent": &shown, "toolCalls": &calls,
	}.Decode(record)
	hasContent := content.IsString() || content.IsArray()
	switch {
	case e.SessionID != "":
		e.Subagent = kind == "subagent"
		entries := []transcript.Entry{e}
		for message := range messages.Items() {
			if message.IsObject() && message.Get("messages") == "" {
				entries = append(entries, parseRecord(message)...)
			}
		}
		return entries
	case role == "user" && hasContent:
		e = e.With(transcript.Prompt, typedIn(transcript.TextOf(cmp.Or(shown, content))))
	case role == "gemini" && calls.IsArray() && calls != "[]":
		return parseCalls(e, calls)
	case role == "gemini" && hasContent:
		e = e.With(transcript.Answer, transcript.TextOf(content))
	case change == "" && role != "info" && role != "error" && role != "warning":
		return nil
	}
	return []transcript.Entry{e}
}

// typedIn leaves out the files that a prompt names with "@", and the account of a "!" command.
func typedIn(prompt string) string {
	prompt, _, _ = strings.Cut(prompt, "\n--- Content from referenced files ---")
	if prompt = transcript.Typed(prompt); strings.HasPrefix(prompt, "I ran the following shell command:") {
		return ""
	}
	return prompt
}

// parseCalls gives the calls that have ended. The message is written again whenever one of them moves on.
func parseCalls(message transcript.Entry, calls store.Value) []transcript.Entry {
	entries := []transcript.Entry{message}
	for call := range calls.Items() {
		var tool, status string
		var arguments, results, shown store.Value
		e := transcript.Entry{Kind: transcript.Result, At: message.At, Outcome: transcript.Succeeded}
		_ = store.Fields{"id": &e.ID, "name": &tool, "status": &status, "args": &arguments, "result": &results, "resultDisplay": &shown}.Decode(call)
		switch {
		case status != "success": // as it is for a command that ran and failed
			continue
		case tool == "run_shell_command" && arguments.Get("is_background") != "true":
			e.Text, e.In = arguments.Get("command").Text(), cmp.Or(arguments.Get("dir_path"), arguments.Get("directory")).Text()
			for result := range results.Items() {
				e.Outcome, e.Output = outcome(result.Get("functionResponse").Get("response").Get("output").Text())
			}
		case tool == "write_file" || tool == "replace":
			e.Files = cmp.Or(shown.Get("filePath"), arguments.Get("file_path")).Texts()
		}
		entries = append(entries, e)
	}
	return entries
}

// outcome reads what the model is told of a command: its output, and then a line each on how it ended.
func outcome(told string) (_ transcript.Outcome, output string) {
	_, output, ran := strings.Cut(told, "Output: ")
	if !ran || strings.HasPrefix(told, "Command was") { // cancelled
		return transcript.Unfinished, ""
	}
	ended := transcript.Succeeded
	for output = strings.TrimSpace(output); ; {
		at := strings.LastIndexByte(output, '\n')
		switch name, value, _ := strings.Cut(output[at+1:], ": "); {
		case at < 0:
			return ended, output
		case name == "Exit Code":
			return transcript.OutcomeOf(value), output[:at]
		case name == "Signal" && value != "(none)":
			ended = transcript.Unfinished
		case name != "Signal" && name != "Background PIDs" && name != "Process Group PGID" && name != "</untrusted_context>":
			return ended, output
		}
		output = output[:at]
	}
}
