package store

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

type sample struct {
	Text  string
	Flag  bool
	Count int
	Big   uint64
	List  []string
	At    time.Time
	Inner struct{ Text string }
}

func (s *sample) fields() Fields {
	return Fields{"Text": &s.Text, "Flag": &s.Flag, "Count": &s.Count, "Big": &s.Big, "List": &s.List, "At": &s.At, "Inner": Fields{"Text": &s.Inner.Text}}
}

func TestFieldsAgreeWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := sample{
			Text: rapid.String().Draw(t, "text"), Flag: rapid.Bool().Draw(t, "flag"), Count: rapid.Int().Draw(t, "count"), Big: rapid.Uint64().Draw(t, "big"),
			List: rapid.SliceOfN(rapid.StringN(1, 9, -1), 1, 3).Draw(t, "list"), At: time.UnixMilli(rapid.Int64Range(0, 1e13).Draw(t, "at")).UTC(),
		}
		want.Inner.Text = rapid.String().Draw(t, "inner")
		theirs, err := json.MarshalIndent(want, "", "\t")
		must(t, err)
		var fromOurs, fromTheirs sample
		must(t, json.Unmarshal([]byte(want.fields().Encode()), &fromOurs))
		must(t, fromTheirs.fields().Decode(Value(theirs)))
		if !reflect.DeepEqual(fromOurs, want) || !reflect.DeepEqual(fromTheirs, want) {
			t.Fatalf("they read %+v, and we read %+v", fromOurs, fromTheirs)
		}
	})
}

func TestAFieldOfTheWrongTypeSpoilsNoOther(t *testing.T) {
	var got sample
	err := got.fields().Decode(`{"Count": "7", "Inner": [], "List": null, "Other": 1, "Text": "kept"}`)
	if err == nil || !strings.Contains(err.Error(), `"Count"`) || !reflect.DeepEqual(got, sample{Text: "kept"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzValue(f *testing.F) {
	f.Add([]byte(` { "a" : [ 1, "]\"" , {"b":{}} ] , "\u00e9\ud800" : null, "a": "` + "\xff" + `" } `))
	f.Add([]byte(strings.Repeat("[", 20_000)))
	f.Fuzz(func(t *testing.T, text []byte) {
		value, ok := ParseValue(text)
		if ok != json.Valid(text) {
			t.Fatalf("valid is %v", ok)
		}
		var want map[string]json.RawMessage
		if json.Unmarshal(text, &want) != nil {
			return
		}
		for key, member := range want {
			var wantText string
			_ = json.Unmarshal(member, &wantText)
			if got := value.Get(key); string(got) != string(member) || got.Text() != wantText {
				t.Errorf("%q is %s, want %s", key, got, member)
			}
		}
	})
}
