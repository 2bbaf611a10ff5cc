// Package cache keeps values that were worked out from files, for as long as those files
// stay as they were. A cache that is missing, out of date, damaged or unwritable costs
// time, and never changes an answer.
package cache

import (
	"bytes"
	"math"
	"os"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Cache is one file of values. It is for one goroutine.
type Cache struct {
	path  string
	stamp Stamp
	build func() (values Values, complete bool)

	file  *os.File
	table table
}

// New touches no disk. With an empty path nothing is kept, and nor is a build that was not complete.
func New(path string, stamp Stamp, build func() (values Values, complete bool)) *Cache {
	return &Cache{path: path, stamp: stamp, build: build}
}

// Get returns the value for key, or nil when there is none.
func (c *Cache) Get(key Key) []byte {
	if c.table.content == nil && c.open() != nil {
		c.rebuild()
	}
	value, err := c.table.get(key)
	if err != nil {
		c.rebuild()
		value, _ = c.table.get(key) // it is in memory now
	}
	return value
}

func (c *Cache) open() error {
	file, info, err := store.Open(c.path, math.MaxUint32)
	if err != nil {
		return err
	}
	c.file = file
	c.table, err = openTable(file, info.Size(), c.stamp.sum)
	return err
}

func (c *Cache) rebuild() {
	c.Close() // Windows does not replace a file that is open
	values, complete := c.build()
	content := encodeTable(c.stamp.sum, values)
	if c.path != "" && complete && !c.stamp.unsettled {
		_ = store.WriteVolatile(c.path, store.Private, content) // the next caller builds it again
	}
	c.table, _ = openTable(bytes.NewReader(content), int64(len(content)), c.stamp.sum)
}

// Close releases the file.
func (c *Cache) Close() {
	if c.file != nil {
		c.file.Close()
	}
	c.file, c.table = nil, table{}
}
