package phases

import (
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/check"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
)

func TestCheckGivesWayAdviceFirstAndThenDownToOneLine(t *testing.T) {
	warning := finding.Finding{ID: "w", Severity: finding.Warning, Text: "broken", Fix: "mend it"}
	advice := finding.Finding{ID: "a", Severity: finding.Advice, Text: "odd", Fix: "look"}
	result := &check.Result{Findings: []finding.Finding{warning, advice}}
	const seven = "└── Session check: broken (mend it); 1 suggestion (" + seeCheck + ")"
	for free, want := range map[int]string{
		8: seven + "\nℹ odd (look)",
		7: seven,
		6: "\nSession check: 1 warning, 1 suggestion (" + seeCheck + ")",
	} {
		taken := say(person, keep, strings.Repeat("\n", maxLines-free-1)+"x")
		got := layOut([]block{taken, fullCheck(result, result.Findings[:1]), listed(rankAdvice, result.Findings[1:])}).text(person)
		if !strings.HasSuffix(got, want) {
			t.Errorf("with %d lines free:\n%s", free, strings.TrimSpace(got))
		}
	}
}
