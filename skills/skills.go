// Package skills embeds the agent skills that the install command places.
package skills

import (
	"embed"
	"io/fs"
)

//go:embed */SKILL.md
var files embed.FS

// Files holds NAME/SKILL.md for each skill.
func Files() fs.FS { return files }
