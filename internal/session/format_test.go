package session

import (
	"reflect"
	"testing"
)

// A field that is newer than the snapshot is given a value, so this also finds one that the format lacks.
func TestSnapshotOpensWhole(t *testing.T) {
	state, stored, ok := read("../test/e2e/testdata/snapshots/v1/session/state.json")
	if again := state.fields().Encode(); !ok || again != stored {
		t.Fatalf("written back as %s", again)
	}
	for field, value := range reflect.ValueOf(&state).Elem().Fields() {
		before := state.fields().Encode()
		switch {
		case !value.IsZero():
			continue
		case value.Kind() == reflect.String:
			value.SetString("1")
		case value.Kind() == reflect.Bool:
			value.SetBool(true)
		}
		if state.fields().Encode() == before {
			t.Errorf("%s is not stored", field.Name)
		}
	}
}
