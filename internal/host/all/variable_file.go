package all

import (
	"iter"
	"runtime"
	"strconv"
	"strings"
	"unicode"
)

// A variableFile is searched, not parsed: wherever our parser and the host's
// disagreed, a project could set a variable unseen. In doubt, it has set it.
type variableFile struct {
	path string
	// text is as it is on disk, and plain has its escapes and any UTF-16 undone.
	text, plain string
	overrides   bool
	// unread is true of a file over the limit, which may hold anything.
	unread  bool
	filters []string
}

func newVariableFile(path, text string, overrides, unread bool, filters []string) variableFile {
	return variableFile{path, folded(text), folded(unescape(strings.ReplaceAll(text, "\x00", ""))), overrides, unread, filters}
}

// folded drops the case where the system's variables have none.
func folded(text string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(text)
	}
	return text
}

// unescape undoes the escapes with which JSON and TOML can spell a letter.
func unescape(text string) string {
	var plain strings.Builder
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 {
			return plain.String() + text
		}
		letter, _, rest, err := strconv.UnquoteChar(text[at:], '"')
		if err != nil {
			letter, rest = '\\', text[at+1:]
		}
		plain.WriteString(text[:at])
		plain.WriteRune(letter)
		text = rest
	}
}

// maySet reports whether the file may be why a variable has its value, which is empty for one that is unset.
func (f variableFile) maySet(name, value string) bool {
	if name, value = folded(name), strings.TrimLeft(folded(value), quotes); value == "" && !f.overrides {
		return false
	}
	if f.unread || count(f.plain, name) > count(f.text, name) {
		return true
	}
	for before, after := range occurrences(f.text, name) {
		if value != "" && isListed(after) {
			continue // which can withhold a variable, but give it no value
		}
		if start, sets := f.valueStart(before, after); sets && strings.HasPrefix(value, start) {
			return true
		}
	}
	return false
}

func (f variableFile) mentions(word string) bool { return f.unread || count(f.plain, folded(word)) > 0 }

const quotes = "\"'`"

// isListed reports whether what follows a name makes it an item of a list.
func isListed(after string) bool {
	after = strings.TrimSpace(strings.TrimLeft(after, quotes))
	return strings.HasPrefix(after, ",") || strings.HasPrefix(after, "]")
}

// valueStart reads what is around a name, and returns the start of its value as far as every reader would agree on it.
func (f variableFile) valueStart(before, after string) (start string, sets bool) {
	quoted := before != "" && after != "" && before[len(before)-1] == after[0] && strings.IndexByte(quotes, after[0]) >= 0
	after = strings.TrimLeftFunc(strings.TrimLeft(after, quotes), func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
	if after == "" || after[0] != '=' && (after[0] != ':' || f.overrides && !quoted) {
		return "", quoted // as in a list of variables to withhold, or before a comment
	}
	written := strings.TrimLeft(after[1:], " \t")
	literal := strings.TrimLeft(written, quotes)
	if after[0] == ':' && f.overrides && literal == written {
		return "", true // JSON that is no string, which the host turns into one
	}
	return literal[:len(literal)-len(strings.TrimLeftFunc(literal, func(r rune) bool { return inName(r) || strings.ContainsRune("./:@-", r) }))], true
}

// occurrences gives the text before and after each place where name stands as a word, and is not only used as $NAME is.
func occurrences(text, name string) iter.Seq2[string, string] {
	return func(yield func(before, after string) bool) {
		for from := 0; ; {
			at := strings.Index(text[from:], name)
			if at < 0 {
				return
			}
			before := text[:from+at]
			from += at + len(name)
			joined := before != "" && inName(rune(before[len(before)-1])) || from < len(text) && inName(rune(text[from]))
			if !joined && !strings.HasSuffix(before, "$") && !strings.HasSuffix(before, "${") && !yield(before, text[from:]) {
				return
			}
		}
	}
}

func count(text, name string) (n int) {
	for range occurrences(text, name) {
		n++
	}
	return n
}

func inName(r rune) bool {
	return r == '_' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
