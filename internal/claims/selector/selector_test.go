package selector

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestBundlesCountUTF16(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, exact, after := rapid.String().Draw(t, "before"), rapid.String().Draw(t, "exact"), rapid.String().Draw(t, "after")
		ruler := Ruler{Text: before + exact + after}
		b, err := OfSpan("a.txt", &ruler, len(before), len(before+exact), false, "")
		if err != nil {
			t.Skip(err)
		}
		q, _ := b.Quote()
		position, _ := b.Position()
		if position != Units(before) || ruler.Offset(position) != len(before) || q.Exact != exact || !strings.HasSuffix(before, q.Prefix) || !strings.HasPrefix(after, q.Suffix) ||
			Units(q.Prefix) > contextUnits || Units(q.Suffix) > contextUnits {
			t.Fatalf("got %+v", q)
		}
	})
}

func TestAValueIsWrittenOnlyWhenCertain(t *testing.T) {
	for line, want := range map[string]string{
		"const Max = 12": "12", `var name string = "kiln"`: `"kiln"`, "Max = 12 * 2": "", "x[3] = 4": "", "Max = 0x10": "",
		"Max = other": "", `a = "b" + "c"`: "", "if a == 1": "", "Max = 1.5": "",
	} {
		if got, certain := valueOf("a.go", line+"\n", 0, len(line)); certain != (want != "") || certain && got.Value != want {
			t.Errorf("%s: got %q, %v", line, got.Value, certain)
		}
	}
}
