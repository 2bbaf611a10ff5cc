//go:build !linux

package hook

import "io"

func polled(io.Reader) (source, bool) { return nil, false }
