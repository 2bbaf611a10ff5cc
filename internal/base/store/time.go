package store

import (
	"strings"
	"time"
)

// FormatTime writes an instant as every file of ours holds it: UTC, with milliseconds.
func FormatTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// ParseTime reads an instant that starts with its year, cut to milliseconds. No zone
// means UTC. A date such as 01/02/2026 is refused, since it can be read two ways.
func ParseTime(text string) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t.Truncate(time.Millisecond), true
	}
	text = strings.ToUpper(strings.TrimSpace(text))
	text = strings.TrimSuffix(strings.TrimSuffix(text, " UTC"), " GMT")
	if len(text) < len("2006-1-2") || text[0] < '0' || text[0] > '9' {
		return time.Time{}, false
	}
	text = strings.ReplaceAll(strings.Replace(text, " ", "T", 1), " ", "")
	if separator := text[4:5]; separator == "/" || separator == "." {
		text = strings.Replace(text, separator, "-", 2)
	}
	for _, clock := range []string{"", "T15:04:05", "T15:04"} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07"} {
			if t, err := time.Parse("2006-1-2"+clock+zone, text); err == nil {
				return t.Truncate(time.Millisecond), true
			}
		}
	}
	return time.Time{}, false
}
