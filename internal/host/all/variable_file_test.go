package all

import (
	"strconv"
	"testing"
)

func TestWhatAFileMayHaveSet(t *testing.T) {
	const settings, dotenv = true, false
	for _, test := range []struct {
		overrides   bool
		text, value string
		want        bool
	}{
		{settings, `{"env": {"NAME": "1"}}`, "1", true},
		{settings, `{"env": {"NAME": 10e-1}}`, "1", true},
		{settings, `{"env": {"N\u0041ME": "\u0031"}}`, "1", true},
		{settings, `{"env": {"NAME" /* why */ : "1"}}`, "1", true},
		{settings, `{"env": {"NAME": "$OTHER"}}`, "1", true},
		{settings, `{"env": {"NAME": "0", "NAME": "1"}}`, "1", true},
		{settings, `{"env": {"NAME": ""}}`, "", true},
		{settings, `{"blocked": ["NAME"]}`, "", true},
		{settings, `include_only = ["PATH", "NAME"]`, "/home/me", false},
		{settings, `{"command": "NAME=1 program"}`, "1", true},
		{settings, "set = {NAME = '''1'''}", "1", true},
		{settings, "{\x00\"\x00N\x00A\x00M\x00E\x00\"\x00:\x001\x00}\x00", "1", true},
		{settings, `{"env": {"NAME": "2"}}`, "1", false},
		{settings, `{"env": {"NAME": "1"}}`, "", false},
		{settings, `{"env": {"MY_NAME": "1", "NAMES": "1"}, "note": "NAME: see $NAME or ${NAME:=1}"}`, "1", false},
		{settings, `{"allow": ["Bash(NAME=true npm test)"]}`, "", false},
		{dotenv, "\ufeffexport NAME = 'http://a/b?c' # why\r\n", "http://a/b?c", true},
		{dotenv, "NAME: 1", "1", true},
		{dotenv, "NAME\n=\n\"1\"", "1", true},
		{dotenv, "NAME=http://${WHERE}/", "http://a/", true},
		{dotenv, `NAME=http://a/\u0062`, `http://a/\u0062`, true},
		{dotenv, "NAME=http://a/", "http://mine/", false},
		{dotenv, "NAME=", "", false},
	} {
		if got := newVariableFile("file", test.text, test.overrides, false, nil).maySet("NAME", test.value); got != test.want {
			t.Errorf("%q, with the value %q: got %v", test.text, test.value, got)
		}
	}
}

func FuzzVariableFile(f *testing.F) {
	f.Add(`{"NAME": "\u0031`, uint(1))
	f.Fuzz(func(t *testing.T, text string, number uint) {
		value := strconv.FormatUint(uint64(number), 10)
		if !newVariableFile("file", text+"\nNAME="+value+"\n"+text, false, false, nil).maySet("NAME", value) {
			t.Errorf("%q hides the line between its copies", text)
		}
	})
}
