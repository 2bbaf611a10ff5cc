package guard

import (
	"sync"
	"sync/atomic"
)

// Together calls work for each index below n at once, the first in the caller's goroutine, and waits for all.
// A panic in any of them reaches the caller: in a bare goroutine it would end the program, past every guard.
func Together(n int, work func(i int)) {
	if n <= 1 {
		for i := range n {
			work(i)
		}
		return
	}
	var others sync.WaitGroup
	var caught atomic.Pointer[any]
	for i := 1; i < n; i++ {
		others.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					caught.Store(&cause)
				}
			}()
			work(i)
		})
	}
	work(0)
	others.Wait()
	if cause := caught.Load(); cause != nil {
		panic(*cause)
	}
}
