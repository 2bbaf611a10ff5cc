package yesno

import "testing"

func TestSpellings(t *testing.T) {
	type reading struct{ yes, no, set bool }
	for want, texts := range map[reading][]string{
		{yes: true, set: true}: {"1", "TRUE", " yes\r", "On", "enabled"},
		{no: true}:             {"0", "False", "no", " off ", "disabled", "never"},
		{set: true}:            {"2", "maybe", "not on"},
		{}:                     {"", " \t"},
	} {
		for _, text := range texts {
			if got := (reading{Yes(text), No(text), Set(text)}); got != want {
				t.Errorf("%q: got %+v, want %+v", text, got, want)
			}
		}
	}
}
