//go:build !linux

package store

import "os"

func renameQuickly(from, to string) error { return os.Rename(from, to) }
