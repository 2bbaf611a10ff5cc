//go:build !linux

package store

func renameQuickly(from, to string) error { return rename(from, to) }
