package shell

import (
	"fmt"
	"strings"
	"testing"
)

func TestStepsOverSeveralLines(t *testing.T) {
	for line, want := range map[string]string{
		"go vet # first\ngo test":        "go vet in . hidden; go test in .",
		"cd web # the app\nnpm test":     "npm test in web",
		"# all of them\ngo test # slow":  "go test in .",
		"go test &&\n  go vet":           "go test in .; go vet in .",
		"go test && # then\n\n  go vet":  "go test in .; go vet in .",
		"go test |\n  tail -3":           "go test in . hidden",
		"go test \\\r\n  ./...":          "go test ./... in .",
		"go test\ngo vet":                "go test in . hidden; go vet in .",
		"cat <<EOF | # a\nrm b\nEOF\nwc": "cat in . hidden",
		"echo a#b '# c'":                 "echo a#b # c in .",
	} {
		var got []string
		for _, step := range Parse(line, ".").Steps {
			text := fmt.Sprintf("%s in %s", strings.Join(step.Words, " "), step.Dir)
			if step.Hidden {
				text += " hidden"
			}
			got = append(got, text)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q", line, got)
		}
	}
}
