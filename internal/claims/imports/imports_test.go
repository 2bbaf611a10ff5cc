package imports

import (
	"reflect"
	"testing"
)

func TestRelativeImports(t *testing.T) {
	if got, want := pythonImports("from ..lib.time import delay"), [][]string{{"../lib/time.py", "../lib/time/__init__.py"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
	if got := scriptImports(`const a = require("./a"), b = require("b"), c = "./c"`); len(got) != 1 || got[0][0] != "./a" {
		t.Errorf("got %q", got)
	}
}
