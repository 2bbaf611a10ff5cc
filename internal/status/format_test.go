package status

import (
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

const version2 = `{"version":2,"ttl_seconds":120,"updated_at":5,"agents":{},
	"sessions":{"claude":{},"codex":{"codex:a":{"state":"approval","message":"Bash","event":"E","updated_at":5.5}}}}`

func winner(b *Board, agent string) Session {
	s, _ := b.mostUrgent(agent)
	return s
}

func TestReadsOlderAndEditedFiles(t *testing.T) {
	utf16 := store.DetectEncoding([]byte("\xff\xfe"))
	for name, c := range map[string]struct{ content, winner string }{
		"version 2":        {version2, "codex:a"},
		"slots only":       {`{"agents":{"codex":{"state":"approval"},"claude":{"state":"idle"}}}`, "codex:legacy"},
		"UTF-16":           {string(utf16.Encode([]byte(version2))), "codex:a"},
		"a quoted number":  {strings.Replace(version2, "5.5", `"5.5"`, 1), "codex:a"},
		"other spellings":  {strings.Replace(version2, "5.5", `1767225600000,"pid":7.0,"pid_start":"8"`, 1), "codex:a"},
		"a state in caps":  {strings.Replace(version2, "approval", "Approval", 1), "codex:a"},
		"a null slot":      {strings.Replace(version2, `"claude":{}`, `"claude":null`, 1), "codex:a"},
		"after power loss": {"\x00\x00\x00", ""},
	} {
		b, err := decode("state.json", []byte(c.content))
		if err != nil || winner(b, Codex).ID != c.winner || len(b.sessions) > 1 {
			t.Errorf("%s: %+v, %v", name, b, err)
		}
	}
}

func TestRefusesWhatItWouldSpoil(t *testing.T) {
	for content, want := range map[string]string{
		`{"version":4,"sessions":{}}`:         "version 4",
		`{"sessions":[]}`:                     `"sessions" must hold`,
		`[]`:                                  "state.json",
		`{"a":` + strings.Repeat("[", 500000): "state.json",
	} {
		if _, err := decode("state.json", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: %v, want %q", content, err, want)
		}
	}
}

func TestARewriteKeepsWhatIsNotOurs(t *testing.T) {
	file := File{t.TempDir()}
	must(t, os.WriteFile(file.path(), []byte(`{"version":2,"ttl_seconds":120,"note":1,"sessions":{
		"aider":{"x":{"state":"working"}},
		"codex":{"a":{"state":"approval","asker":"sub","colour":"teal"},"b":{"state":"dreaming"},"c":7}}}`), 0o644))
	must(t, file.Apply(Update{Agent: Codex, State: Error, Session: "a"}, epoch, nil))
	content, err := file.content()
	must(t, err)
	for part, want := range map[string]bool{
		`"note": 1`: true, `"session": "x"`: true, `"colour": "teal"`: true, `"dreaming"`: true, `"c": 7`: true, `"version": 3`: true,
		"ttl_seconds": false, "asker": false,
	} {
		if strings.Contains(string(content), part) != want {
			t.Errorf("has %s: want %v, in\n%s", part, want, content)
		}
	}
}

func TestEveryFieldOfASessionIsStored(t *testing.T) {
	s := Session{Agent: Claude, ID: "s", State: Error}
	for _, field := range reflect.ValueOf(&s).Elem().Fields() {
		switch {
		case !field.IsZero():
		case field.Kind() == reflect.String:
			field.SetString("\"é\n")
		case field.Kind() == reflect.Bool:
			field.SetBool(true)
		default:
			field.Set(reflect.ValueOf(7).Convert(field.Type()))
		}
	}
	b := emptyBoard()
	b.put(s)
	again, err := decode("state.json", []byte(b.JSON()))
	if must(t, err); !maps.Equal(again.sessions, b.sessions) {
		t.Errorf("%+v came back as %+v", s, again.sessions)
	}
}

func FuzzFile(f *testing.F) {
	f.Add([]byte(version2))
	f.Add([]byte(`{"agents":{"codex":{"state":"error","updated_at":"1"}},"x":[null]}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		b, err := decode("state.json", content)
		if err != nil {
			return
		}
		b.apply(Codex, Update{State: Working, Session: "codex:a"}, 99)
		written, err := store.Indent([]byte(b.JSON()))
		must(t, err)
		again, err := decode("state.json", written)
		must(t, err)
		if !maps.Equal(again.sessions, b.sessions) {
			t.Errorf("%+v came back as %+v", b.sessions, again.sessions)
		}
	})
}
