package shell

import "strings"

// Complains reports whether output tells of a failure, for a step whose exit status was hidden.
func Complains(output string) bool {
	for line := range strings.Lines(output) {
		words := strings.Fields(line)
		for i, word := range words {
			word = strings.Trim(word, ",.:;()[]|")
			counted := i > 0 && strings.Trim(words[i-1], "0123456789") == "" && strings.Trim(words[i-1], "0") != ""
			if among(" FAIL FAILED ERR! Traceback ELIFECYCLE *** ", word) || counted && among(" fail failed failing failure failures error errors ", word) ||
				among(" error Error ERROR fatal panic ", word) && (i == 0 || strings.HasSuffix(words[i], ":") || strings.HasSuffix(words[i-1], ":") || words[i-1] == "npm") {
				return true
			}
		}
	}
	return false
}

// Passes reports whether output tells of tests that passed. It may tell of others too.
func Passes(output string) bool {
	for word := range strings.FieldsSeq(output) {
		if among(" ok OK PASS pass passed passing ", strings.Trim(word, ",.:;()[]|")) {
			return true
		}
	}
	return false
}
