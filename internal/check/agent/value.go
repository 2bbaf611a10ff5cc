// Package agent reads what Claude Code and Codex are running with, or are set to run with.
package agent

import "strings"

// Source says how a value is known.
type Source string

// The sources, the most telling first.
const (
	// Running is what a live session reported.
	Running Source = "running"
	// Environment is a variable of this process.
	Environment Source = "environment"
	// Configured is what a file says, which a session may have overridden.
	Configured Source = "configured"
)

// Value is a setting and its source. The zero Value is one that nothing sets.
// Its text may come from a repository, and is not scrubbed.
type Value struct {
	Text   string `json:"value"`
	Source Source `json:"source"`
}

func from(source Source, text string) Value {
	if text = strings.TrimSpace(text); text == "" {
		return Value{}
	}
	return Value{text, source}
}

// Live is what a running session reported. Any of it may be empty.
type Live struct {
	Host, Version, Model, Effort string
}

// Program is a host's command-line program.
type Program struct {
	Installed bool `json:"installed"`
	// Version is empty when it could not be learned, and Latest unless a newer one is known.
	Version string `json:"version"`
	Latest  string `json:"latest"`
}

// IsOn reports whether text is one of the spellings of yes.
func IsOn(text string) bool {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "1", "true", "yes", "on":
		return true
	}
	return false
}

// IsOff reports whether text is one of the spellings of no. An empty one is neither on nor off.
func IsOff(text string) bool {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "0", "false", "no", "off", "disabled":
		return true
	}
	return false
}
