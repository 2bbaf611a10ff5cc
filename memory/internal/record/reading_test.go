package record

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// decode builds a value by the walk alone, to compare with the standard decoder's.
func (v value) decode() any {
	switch {
	case store.Value(v).IsObject():
		object := map[string]any{}
		for key, field := range v.members() {
			object[key] = field.decode()
		}
		return object
	case store.Value(v).IsArray():
		array := []any{}
		for item := range store.Value(v).Items() {
			array = append(array, value(item).decode())
		}
		return array
	case store.Value(v).IsString():
		return v.text()
	}
	return string(v)
}

func decodeByTokens(d *json.Decoder) any {
	switch token, _ := d.Token(); token {
	case json.Delim('{'):
		object := map[string]any{}
		for d.More() {
			key := strings.ToLower(fmt.Sprint(decodeByTokens(d)))
			object[key] = decodeByTokens(d)
		}
		_, _ = d.Token()
		return object
	case json.Delim('['):
		array := []any{}
		for d.More() {
			array = append(array, decodeByTokens(d))
		}
		_, _ = d.Token()
		return array
	case nil:
		return "null"
	default:
		return fmt.Sprint(token)
	}
}

func FuzzLine(f *testing.F) {
	for _, seed := range []string{
		`{"id":"a","subject":"b\"\\","confidence":0.5,"file_paths":["x",1,{"y":"]"}],"anchors":[{"path":"a","start":1e99},"b:1-2"]}`,
		` { "" : [ ] , "A\u0042" : { } , "created_at" : 1781000000 , "x" : null } `,
		`{"session_id":"a","files_edited":"\ud800"}`, `{"a":1} x`, `{"a":01}`, `{"a":"` + "\xff\t" + `"}`, "<<<<<<<", "{",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		object, err := objectOn(line)
		trimmed := trimLine(line)
		if want := json.Valid(trimmed) && trimmed[0] == '{'; (err == nil) != want {
			t.Fatalf("error is %v, but being a valid object is %v", err, want)
		}
		if err != nil {
			return
		}
		reference := json.NewDecoder(strings.NewReader(string(object)))
		reference.UseNumber()
		if diff := cmp.Diff(decodeByTokens(reference), object.decode()); diff != "" {
			t.Fatal(diff)
		}
		l, _ := ParseLearning(line)
		if l.AnchorList(); l.ID == "" || !(l.Confidence >= 0 && l.Confidence <= 1) {
			t.Errorf("read as %+v", l)
		}
		s, _ := parseSession(line)
		s.FilesEdited()
		if _, err := WholeRecord(line, strings.ToUpper); err != nil {
			t.Error(err)
		}
	})
}

func FuzzCard(f *testing.F) {
	f.Add("---\nid: a\n---\n<!-- x\n-->\n##\n## A\n\n##\tB\r\n text <!--")
	f.Fuzz(func(t *testing.T, card string) {
		if got := excerpt(card); strings.ContainsAny(got, "\r\n") || len(got) > len(card) {
			t.Errorf("excerpt is %q", got)
		}
	})
}

func TestWhichSessionsSurvive(t *testing.T) {
	// "a>b" is a session that supersedes b. All started together, and each ended after the one before.
	for written, want := range map[string]string{
		"a>b b>c c":         "a c",
		"c b>c a>b":         "c a",
		"a>b b>c c x>c":     "a x",
		"a>b b>a":           "b",
		"a>b b>c c>a":       "b c",
		"a>b b>a x>b":       "a x",
		"a>a b>gone":        "a b",
		"x>y y>a a>b b>a c": "x b c",
	} {
		var sessions []Session
		for i, text := range strings.Fields(written) {
			id, old, _ := strings.Cut(text, ">")
			s, err := parseSession(fmt.Appendf(nil, `{"session_id":%q,"supersedes":%q,"started_at":"2026-01-01","ended_at":"2026-02-%d"}`, id, old, 10+i))
			if err != nil {
				t.Fatal(err)
			}
			sessions = append(sessions, s)
		}
		var got []string
		for _, s := range withoutSuperseded(sessions) {
			got = append(got, s.ID)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("of %s, %v survive; want %s", written, got, want)
		}
	}
}
