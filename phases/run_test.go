package phases

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func saying(name string, blocks ...block) phase {
	return phase{name: name, run: func(context.Context, *start) ([]block, error) { return blocks, nil }}
}

func TestABadPhaseCostsOneLine(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	report := run(t.Context(), newStart(Event{Dir: t.TempDir()}, Options{}), []phase{
		{name: "panics", run: func(context.Context, *start) ([]block, error) { panic("two\nlines") }},
		{name: "hangs", deadline: time.Millisecond, run: func(context.Context, *start) ([]block, error) { <-release; return nil, nil }},
		{name: "fails", run: func(context.Context, *start) ([]block, error) {
			return []block{say(model, keep, "a part")}, errors.New("no luck")
		}},
		{name: "gated", gate: func(*start) string { return "not today" }},
		saying("works", say(person, keep, "banner"), say(model, keep, "context")),
	})
	var statuses []Status
	for _, result := range report.Phases {
		statuses = append(statuses, result.Status)
	}
	const banner = "⚠ panics: stopped by a bug (two lines)\n⚠ hangs: left out, since it took over 1ms\n⚠ fails: no luck\nbanner"
	if fmt.Sprint(statuses) != "[failed timed-out failed skipped ran]" || report.Banner != banner || report.Context != "a part\n\ncontext" {
		t.Errorf("got %+v", report)
	}
}

func numbered(noun string, count, size int) [][]string {
	entries := make([][]string, count)
	for i := range entries {
		entries[i] = []string{fmt.Sprintf("%s %d %s.", noun, i, strings.Repeat("é", size/2))}
	}
	return entries
}

func TestModelBudgetGivesWayInOrderAndSaysSo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		banner := say(person, keep, "banner")
		banner.tellsCuts = true
		blocks := []block{banner, say(model, keep, "question")}
		for r, noun := range []string{rankSteering: "paragraph", rankContinuity: "note", rankLearnings: "learning"} {
			if noun != "" {
				entries := numbered(noun, rapid.IntRange(0, 30).Draw(t, noun), rapid.IntRange(0, 1500).Draw(t, "size"))
				blocks = append(blocks, notes(rank(r), "Heading:", noun, entries))
			}
		}
		p := layOut(blocks)
		text := p.text(model)
		if len(text) >= 10_000 || !strings.Contains(text, "question") {
			t.Fatalf("%d bytes", len(text))
		}
		weakerKept := 0
		for _, b := range p[2:] {
			cut := b.entries - b.kept
			if cut > 0 && weakerKept > 0 {
				t.Fatalf("a %s gave way before a weaker entry", b.noun)
			}
			told := fmt.Sprintf(" %d %s", cut, b.noun)
			if cut > 0 && (!strings.Contains(text, told) || !strings.Contains(p.text(person), told)) {
				t.Fatalf("not told of%s", told)
			}
			weakerKept += b.kept
		}
	})
}

func TestPersonBudgetKeepsBannerAndQuestion(t *testing.T) {
	lines := func(word string, n int) string { return strings.TrimSpace(strings.Repeat(word+"\n", n)) }
	check := block{reader: person, rank: rankCheck, entries: 1, text: func(kept int) string { return lines("check", 1+6*kept) }}
	for banner, want := range map[int]string{3: "header advice check", 10: "check", 15: "short"} {
		got := layOut([]block{
			say(person, rankHeader, lines("header", 6)), say(person, rankAdvice, lines("advice", 2)), check,
			say(person, keep, lines("banner", banner)), say(person, keep, lines("question", 6)),
		}).text(person)
		if strings.Count(got, "\n") >= 24 || strings.Count(got, "banner") != banner || strings.Count(got, "question") != 6 ||
			strings.Contains(got, "header") != strings.Contains(want, "header") || (strings.Count(got, "check") == 1) != (want == "short") {
			t.Errorf("with a banner of %d lines, want %s:\n%s", banner, want, got)
		}
	}
}
