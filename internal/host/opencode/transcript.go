package opencode

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/sqlite"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/internal/host/transcript"
)

var transcripts = transcript.Reader{List: listSessions, Read: readSession, Resume: "opencode --session "}

// listSessions looks in the database of each release channel. One that cannot be listed is given whole, so that a read says why.
func listSessions(search transcript.Search) (sources []transcript.Source) {
	folder := host.Home{Variable: "XDG_DATA_HOME", Default: ".local/share", Below: "opencode"}.In(search.Home, search.Getenv)
	databases := transcript.Files(folder, "opencode", ".db")
	if own, ok := transcript.File(search.Getenv("OPENCODE_DB")); ok && filepath.IsAbs(own.Path) {
		databases = []transcript.Source{own}
	}
	for _, database := range databases {
		sessions, err := sessionsIn(database.Path, search)
		if sources = append(sources, sessions...); err != nil {
			sources = append(sources, database)
		}
	}
	return sources
}

func sessionsIn(path string, search transcript.Search) (sources []transcript.Source, err error) {
	db, err := sqlite.Open(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	for session, err := range db.Rows("session") {
		if err != nil {
			return sources, err
		}
		dir := filepath.FromSlash(session.Text("directory"))
		if session.Text("parent_id") == "" && (!search.Quick || strings.HasPrefix(dir, search.Root)) {
			sources = append(sources, transcript.Source{
				Path: path, Key: session.Text("id"), Dir: dir, Modified: time.UnixMilli(session.Int("time_updated")),
				Size: 1 + session.Int("tokens_input") + session.Int("tokens_output"), // these grow with each answer, where the time may stay
			})
		}
	}
	return sources, nil
}

// readSession reads a session whole, since its rows change in place.
func readSession(source transcript.Source, from transcript.Cursor, visit func(transcript.Entry) bool) (transcript.Cursor, error) {
	if from.Offset > 0 {
		return transcript.Cursor{}, transcript.ErrRewritten
	}
	db, err := sqlite.Open(source.Path)
	if err != nil {
		return from, err
	}
	defer db.Close()
	roles := map[string]string{}
	for _, table := range []struct {
		name, index string
		parse       func(sqlite.Row) transcript.Entry
	}{
		{"session", "sqlite_autoindex_session_1", parseSession},
		{"message", "message_session_time_created_id_idx", func(message sqlite.Row) transcript.Entry {
			if data := dataOf(message); data.Get("summary") != "true" { // what a compaction wrote is no answer
				roles[message.Text("id")] = data.Get("role").Text()
			}
			return transcript.Entry{Kind: transcript.Other}
		}},
		{"part", "part_session_idx", func(part sqlite.Row) transcript.Entry { return parsePart(part, roles[part.Text("message_id")]) }},
	} {
		for row, err := range db.Lookup(table.name, table.index, source.Key) {
			if err != nil {
				return from, err
			}
			if !visit(table.parse(row)) {
				return transcript.Cursor{Offset: source.Size}, nil
			}
		}
	}
	return transcript.Cursor{Offset: source.Size}, nil
}

func dataOf(row sqlite.Row) store.Value {
	data, _ := store.ParseValue([]byte(row.Text("data")))
	return data
}

func entryAt(row sqlite.Row) transcript.Entry {
	return transcript.Entry{Kind: transcript.Other, At: time.UnixMilli(row.Int("time_created")).UTC()}
}

func parseSession(session sqlite.Row) transcript.Entry {
	e := entryAt(session)
	e.SessionID, e.Dir = session.Text("id"), filepath.FromSlash(session.Text("directory"))
	if title := session.Text("title"); !strings.HasPrefix(title, "New session - ") {
		e.Title = title
	}
	return e
}

func parsePart(row sqlite.Row, role string) transcript.Entry {
	e, part := entryAt(row), dataOf(row)
	switch kind := part.Get("type").Text(); kind {
	case "text":
		switch role {
		case "user":
			return e.With(transcript.Prompt, typedIn(part))
		case "assistant":
			return e.With(transcript.Answer, part.Get("text").Text())
		}
	case "tool":
		if state := part.Get("state"); state.Get("status").Text() == "completed" {
			return resultOf(e, toolOf(part.Get("tool").Text(), state.Get("input"), state))
		}
	case "reasoning", "step-start", "step-finish", "file", "patch", "snapshot", "agent", "subtask", "retry", "compaction":
	default:
		e.Kind = transcript.Unknown
	}
	return e
}

func resultOf(e transcript.Entry, tool host.Tool) transcript.Entry {
	e.Outcome = transcript.Succeeded
	switch tool.Name {
	case "bash":
		e.Text, e.In, e.Outcome, e.Output = tool.Input.Get("command").Text(), tool.In, tool.Outcome, tool.Output
	case "write", "edit", "multiedit":
		e.Files = tool.Input.Get("filePath").Texts()
	case "apply_patch", "patch":
		e.Files = host.PatchedPaths(tool.Input.Get("command").Text())
	default:
		return e
	}
	e.Kind = transcript.Result
	return e
}
