// Package references embeds the pages that skills link to, one for each start phase.
package references

import (
	"embed"
	"io/fs"
)

//go:embed *.md
var pages embed.FS

// Pages holds NAME.md for each phase, and their index, README.md.
func Pages() fs.FS { return pages }
