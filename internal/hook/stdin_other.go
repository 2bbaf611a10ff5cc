//go:build !linux

package hook

import "io"

func impatient(in io.Reader) io.Reader { return timed{in} }
