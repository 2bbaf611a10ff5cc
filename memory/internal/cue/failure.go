package cue

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// Failure is the lines of a tool's output that say what went wrong.
type Failure struct{ lines [][]word }

const (
	// shortOutput is a number of lines that are all about the failure. Of more, the last few are, and those that sound like it.
	shortOutput = 8
	lastLines   = 3
	mostLines   = 16
	maxLine     = 400
	maxOutput   = 64 << 10
)

// FailureIn reads the two ends of a failed tool's output.
func FailureIn(output string) Failure {
	if half := maxOutput / 2; len(output) > maxOutput {
		output = output[:half] + "\n" + output[len(output)-half:]
	}
	lines := slices.Collect(strings.Lines(strings.TrimSpace(output)))
	var telling []string
	for i, line := range lines {
		line = line[:min(len(line), maxLine)]
		if (len(lines) <= shortOutput || i >= len(lines)-lastLines || alarming(line)) && !slices.Contains(telling, line) {
			telling = append(telling, line)
		}
		if len(telling) > mostLines { // the first errors are the causes, and the last sum up
			telling = slices.Delete(telling, mostLines/2, mostLines/2+1)
		}
	}
	var f Failure
	for _, line := range telling {
		if words := wordsOf(term.Plain(line)); len(words) > 0 && !strings.HasPrefix(strings.ToLower(line), "exit code") {
			f.lines = append(f.lines, words)
		}
	}
	return f
}

func alarming(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc([]string{
		"err", "fail", "fatal", "panic", "exception", "cannot", "can't", "could not", "unable", "not found", "no such", "denied", "refused",
		"invalid", "undefined", "unknown", "unexpected", "missing", "timed out", "timeout", "abort", "fault", "locked", "exceeded", "already",
	}, func(sign string) bool { return strings.Contains(line, sign) })
}

// String is the failure's words, to search for.
func (f Failure) String() string {
	var text strings.Builder
	for _, line := range f.lines {
		for _, w := range line {
			text.WriteString(w.written + " ")
		}
	}
	return text.String()
}

// QuotedIn reports whether a text has the failure's code, or enough of one line's words in a row.
func (f Failure) QuotedIn(text string) bool {
	words := wordsOf(text)
	for _, line := range f.lines {
		for i := range line {
			for j := range words {
				length := 0
				for i+length < len(line) && j+length < len(words) && alike(line[i+length], words[j+length]) {
					length++
				}
				if length > 0 && isQuotation(line, i, words[j:j+length]) {
					return true
				}
			}
		}
	}
	return false
}

// alike takes any number for any other, since a port or a line differs from one time to the next.
func alike(a, b word) bool {
	number := func(w word) bool { return strings.Trim(w.lower, "0123456789.:") == "" }
	return a.lower == b.lower || a.lower[0] <= '9' && b.lower[0] <= '9' && number(a) && number(b)
}

// isQuotation judges a run of a text's words that line has from its word start on.
func isQuotation(line []word, start int, run []word) bool {
	if run[0].written == line[start].written && isCode(run[0].written) {
		return true
	}
	particular := 0
	for _, w := range run {
		if startsWithLetter(w.lower) && !listed(smallWords, w.lower) && !listed(errorWords, w.lower) {
			particular++
		}
	}
	end := start + len(run)
	inQuotes := run[0].opens && slices.IndexFunc(run, func(w word) bool { return w.closes }) > 0
	clause := (start == 0 || line[start-1].ends) && (end == len(line) || line[end-1].ends)
	switch {
	case inQuotes && (particular > 0 || clause):
		return true
	case len(run) >= 4:
		return particular > 0
	}
	return clause && particular >= 2
}

// errorWords are in so many errors that they alone do not show which one is meant.
const errorWords = " argument call code command directory err errno error errors exception exit exited expected fail failed failure fatal file filenotfounderror find found " +
	"function got last line module modulenotfounderror most named npm panic passed permission denied properties property read reading received recent run script " +
	"status such test tests traceback type typeerror undefined value want "

// isCode reports whether a word alone names an error, as TS2345, SQLITE_BUSY, EADDRINUSE and StaleElementException do.
func isCode(word string) bool {
	if name, ok := strings.CutSuffix(strings.Replace(word, "Exception", "Error", 1), "Error"); ok {
		name = name[strings.LastIndexByte(name, '.')+1:]
		return name != "" && strings.ContainsFunc(name[1:], unicode.IsUpper) && !listed(" ModuleNotFound FileNotFound NullPointer ", name)
	}
	if len(word) < 5 || word[0] < 'A' || word[0] > 'Z' || strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return false
	}
	numbered := len(strings.TrimRight(word, "0123456789")) <= len(word)-4
	return numbered || strings.Contains(word, "_") || word[0] == 'E' && !listed(" ERROR ERRORS ENOENT EXPECTED EXCEPTION EXAMPLE EVERY EMPTY ELIFECYCLE ", word)
}
