package guard

// GrowStack gives a new goroutine at once the stack that a job would need. Left to itself the runtime doubles
// it several times, deep in a call, and reads the tables of every function on the way: a tenth of a hook's work.
func GrowStack() { reserve(false) }

// reserve never touches its frame, so only the pages that are used later are paid for.
//
//go:noinline
func reserve(touch bool) byte {
	if touch {
		var frame [24 << 10]byte
		return last(frame[:])
	}
	return 0
}

//go:noinline
func last(frame []byte) byte { return frame[len(frame)-1] }
