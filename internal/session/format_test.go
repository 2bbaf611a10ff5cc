package session

import (
	"reflect"
	"testing"
)

// The snapshot has every key, so this also finds a field that the format lacks.
func TestSnapshotOpensWhole(t *testing.T) {
	state, stored, ok := read("../test/e2e/testdata/snapshots/v1/session/state.json")
	if again := state.fields().Encode(); !ok || again != stored {
		t.Fatalf("written back as %s", again)
	}
	for field, value := range reflect.ValueOf(state).Fields() {
		if value.IsZero() {
			t.Errorf("%s was not read", field.Name)
		}
	}
}
