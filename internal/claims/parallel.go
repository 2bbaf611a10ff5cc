package claims

import (
	"runtime"
	"sync/atomic"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/guard"
)

// inParallel calls work once for each index below n.
func inParallel(n int, work func(i int)) {
	const leastPerWorker = 16
	var next atomic.Int64
	guard.Together(max(1, min(runtime.GOMAXPROCS(0), n/leastPerWorker)), func(int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(i)
		}
	})
}
