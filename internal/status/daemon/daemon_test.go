package daemon

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRefusesALinkInPlaceOfTheSocketsFolder(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(t.TempDir(), link); err != nil {
		t.Skip(err)
	}
	if err := makePrivate(link); err == nil || !strings.Contains(err.Error(), "not a folder of your own") {
		t.Errorf("got %v", err)
	}
}

func TestARefusalNamesWhatIsWrong(t *testing.T) {
	for request, want := range map[string]string{
		`null`:                          "invalid request: not a JSON object",
		`{"action":7}`:                  "unsupported action",
		`{"action":"get","message":[]}`: "unsupported action",
		`{"action":"update","agent":7,"state":"idle"}`:                   "invalid agent: 7",
		`{"action":"update","agent":"codex","state":null}`:               "invalid state: null",
		`{"action":"update","agent":"codex","state":"idle","session":7}`: `invalid request: "session" has a value of the wrong type`,
	} {
		if _, err := parseRequest([]byte(request)); err == nil || err.Error() != want {
			t.Errorf("%s: %v, want %s", request, err, want)
		}
	}
}

func FuzzRequest(f *testing.F) {
	f.Add([]byte(`{"action":"update","agent":"all","state":"idle","observed_at":"1.5"}` + "\n"))
	f.Add([]byte(`{"action":"update","agent":"codex","state":"error","Run":{"Project":"/"}}`))
	f.Fuzz(func(t *testing.T, request []byte) {
		if update, err := readRequest(bytes.NewReader(request)); err == nil && (update.Check() != nil || update.Run != nil) {
			t.Errorf("let through %+v", update)
		}
	})
}
