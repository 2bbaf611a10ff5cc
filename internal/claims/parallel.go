package claims

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel calls work once for each index below n. A panic in it reaches the caller.
func inParallel(n int, work func(i int)) {
	const leastPerWorker = 16
	var (
		next    atomic.Int64
		workers sync.WaitGroup
		caught  atomic.Pointer[any]
	)
	drain := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	for range min(runtime.GOMAXPROCS(0), n/leastPerWorker) - 1 {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					caught.Store(&cause)
				}
			}()
			drain()
		})
	}
	drain()
	workers.Wait()
	if caught.Load() != nil {
		panic(*caught.Load())
	}
}
