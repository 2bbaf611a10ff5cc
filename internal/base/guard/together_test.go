package guard

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTogetherDoesEachOnce(t *testing.T) {
	for n := range 4 {
		done := make([]int, n)
		Together(n, func(i int) { done[i]++ })
		if !slices.Equal(done, slices.Repeat([]int{1}, n)) {
			t.Errorf("of %d: %v", n, done)
		}
	}
}

func TestPanicOfAWorkerCostsOnlyItsJob(t *testing.T) {
	job := Job[int]{Limit: time.Minute, Run: func(context.Context) (int, error) {
		Together(3, func(i int) {
			if i == 2 {
				panic("in the third")
			}
		})
		return 1, nil
	}}
	outcome := Run(t.Context(), []Job[int]{job}, func(Outcome[int]) bool { return false })[0]
	if outcome.Err == nil || !strings.Contains(outcome.Err.Error(), "in the third") {
		t.Errorf("got %+v", outcome)
	}
}
