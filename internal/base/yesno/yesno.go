// Package yesno reads a switch as people write one, in a variable or in a setting.
package yesno

import "strings"

// Parse returns what text says. It is not ok when text is neither a yes nor a no.
func Parse(text string) (yes, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "1", "true", "yes", "y", "on", "enable", "enabled":
		return true, true
	case "0", "false", "no", "n", "off", "disable", "disabled", "never", "none":
		return false, true
	}
	return false, false
}

// Yes reports whether text is a spelling of yes.
func Yes(text string) bool {
	yes, _ := Parse(text)
	return yes
}

// No reports whether text is a spelling of no. Empty text is not.
func No(text string) bool {
	yes, ok := Parse(text)
	return ok && !yes
}

// Set reports whether a variable holds anything but a no.
func Set(text string) bool { return strings.TrimSpace(text) != "" && !No(text) }
