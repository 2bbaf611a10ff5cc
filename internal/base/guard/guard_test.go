package guard

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

func TestEachJobGetsItsOwnTimeAndNoMore(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		type plan struct{ Needs, Limit, Fate int }
		const panics, isLast = 0, 1
		plans := rapid.SliceOfN(rapid.Custom(func(r *rapid.T) plan {
			return plan{2 * rapid.IntRange(0, 5).Draw(r, "needs"), 1 + 2*rapid.IntRange(0, 5).Draw(r, "limit"), rapid.IntRange(0, 9).Draw(r, "fate")}
		}), 0, 8).Draw(r, "plans")
		var jobs []Job[int]
		for _, p := range plans {
			jobs = append(jobs, Job[int]{Limit: time.Duration(p.Limit), Run: func(context.Context) (int, error) {
				if time.Sleep(time.Duration(p.Needs)); p.Fate == panics {
					panic("oops")
				}
				return p.Fate, nil
			}})
		}
		var got []Outcome[int]
		synctest.Test(t, func(t *testing.T) { // the clock in here is a fake
			got = Run(t.Context(), jobs, func(o Outcome[int]) bool { return o.Value == isLast })
			time.Sleep(time.Second) // for those left behind
		})
		for i, p := range plans {
			late := p.Needs > p.Limit
			if i >= len(got) || got[i].Took != time.Duration(min(p.Needs, p.Limit)) ||
				errors.Is(got[i].Err, ErrTimedOut) != late || (got[i].Err == nil) != (!late && p.Fate != panics) {
				r.Fatalf("job %d of %+v", i, got)
			}
			if !late && p.Fate == isLast {
				plans = plans[:i+1]
				break
			}
		}
		if len(got) != len(plans) {
			r.Fatalf("%d jobs ran, want %d", len(got), len(plans))
		}
	})
}
