package status

import "strings"

// geminiOutcome returns how the latest turn ended, if it was cut short.
// After Esc or a denial, Gemini CLI takes the turn back out of its history.
func geminiOutcome(lines [][]byte) finding {
	for row := range newestFirst(lines) {
		switch kind := row.Get("type").Text(); {
		case row.Get("$rewindTo").Text() != "", len(row.Get("$patch").Get("removeIds").Texts()) > 0:
			return finding{state: Idle}
		case kind == "error" && strings.HasPrefix(lastText(row.Get("content")), "[API Error"):
			return finding{Error, turnFailed}
		case kind == "user", kind == "gemini":
			return finding{}
		}
	}
	return finding{}
}
