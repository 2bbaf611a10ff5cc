package phases

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/check"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/report"
	"github.com/sessionorchestrator/session-orchestrator/memory"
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

func TestCheckThatHangsStillLeavesAReport(t *testing.T) {
	home, entered, release := t.TempDir(), make(chan struct{}), make(chan struct{})
	s := newStart(Event{Host: "claude", Dir: home}, Options{Getenv: func(name string) string { return map[string]string{"HOME": home}[name] }})
	s.history = func() memory.History {
		close(entered)
		<-release
		return memory.History{}
	}
	defer close(release)
	ctx, giveUp := context.WithTimeout(t.Context(), time.Minute)
	defer giveUp()
	go func() {
		<-entered
		giveUp()
	}()
	run(ctx, s, []phase{checkPhase()})
	saved := report.Of(s.env).Read()
	if !strings.Contains(saved.Metadata, "completed=false") || !strings.Contains(saved.Banner, "Codex: unknown") || !strings.Contains(saved.Banner, "check: left out") {
		t.Errorf("got %+v", saved)
	}
}
