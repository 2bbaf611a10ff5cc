package watch

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// kind is what a file's words show.
type kind int

const (
	// record is a file that still has a name long after the code lost it, or never was code.
	record kind = iota
	prose
	code
)

func kindOf(file string) kind {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	listed := func(list, word string) bool { return strings.Contains(list, " "+word+" ") }
	switch {
	case listed(" .jsonl .ndjson .log .lock .sum .map .snap .patch .diff .orig .bak .csv .tsv .svg .png .jpg .jpeg .gif .ico .pdf .zip .gz .woff2 ", extension),
		strings.Contains(name, ".min."), strings.Contains(name, "-lock."):
		return record
	case extension != "" && !listed(" .md .mdx .mdc .markdown .rst .adoc .txt ", extension), name == "cmakelists.txt":
		return code
	case listed(" changelog changes history news releases ", strings.TrimSuffix(name, extension)):
		return record
	case extension == "" && name != "readme":
		return code
	}
	return prose
}

// holds reports whether a file's text has a symbol as a whole word, and in code outside a comment.
// An ordinary word counts only where it is declared.
func holds(text []byte, k kind, symbol string) bool {
	for from, word := 0, []byte(symbol); ; {
		i := bytes.Index(text[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || !inIdentifier(text[start-1])) && (end == len(text) || !inIdentifier(text[end])) && counts(text, k, start, end) {
			return true
		}
		from = end
	}
}

func counts(text []byte, k kind, start, end int) bool {
	const farthest = 300 // so that one long line is not read again for each of its words
	before := text[max(0, start-farthest):start]
	before = bytes.TrimLeft(before[bytes.LastIndexByte(before, '\n')+1:], " \t")
	switch {
	case k == code && (commented(before) || inLongComment(text[:start])):
		return false
	case compound(string(text[start:end])):
		return true
	}
	words := bytes.Fields(before)
	declared := len(words) > 0 && slices.Contains([]string{
		"class", "const", "def", "enum", "fn", "fun", "func", "function", "interface", "module", "struct", "trait", "type",
	}, string(words[len(words)-1]))
	after, _, _ := bytes.Cut(text[end:min(len(text), end+farthest)], []byte("\n"))
	method := bytes.HasPrefix(after, []byte("(")) && bytes.HasSuffix(bytes.TrimSpace(after), []byte("{")) &&
		!bytes.ContainsAny(before, ".=") && !bytes.HasPrefix(before, []byte("if ")) || bytes.HasPrefix(before, []byte("func (")) && bytes.HasSuffix(before, []byte(") "))
	atMargin := start == 0 || text[start-1] == '\n'
	assigned := bytes.HasPrefix(after, []byte(" = ")) && (atMargin || len(before) == 0 && text[start] < 'a')
	return k == code && (declared || method || assigned)
}

// commented goes by how a line starts, which is near enough in every common language.
func commented(line []byte) bool {
	has := func(mark string) bool { return bytes.Contains(line, []byte(mark)) }
	starts := func(mark string) bool { return bytes.HasPrefix(line, []byte(mark)) }
	return starts("//") || starts("/*") || starts("* ") || starts("# ") || starts("##") || starts("-- ") || starts("<!--") || has(" //") || has(" # ")
}

// inLongComment reports whether head ends in a block comment or a docstring that started a line not far above.
func inLongComment(head []byte) bool {
	const farthest = 2 << 10
	head = head[max(0, len(head)-farthest):]
	above := func(opener int) (line []byte, opensLine bool) {
		before := bytes.TrimRight(head[:opener], " \t")
		opensLine = len(before) == 0 || before[len(before)-1] == '\n'
		before = bytes.TrimSpace(before)
		return before[bytes.LastIndexByte(before, '\n')+1:], opensLine
	}
	if at := bytes.LastIndex(head, []byte("/*")); at >= 0 && !bytes.Contains(head[at:], []byte("*/")) {
		if _, opensLine := above(at); opensLine {
			return true
		}
	}
	at := bytes.LastIndex(head, []byte(`"""`))
	if at < 0 {
		return false
	}
	line, opensLine := above(at)
	startsFile := len(head) < farthest && bytes.Count(head, []byte(`"""`)) == 1 && (len(line) == 0 || line[0] == '#')
	return opensLine && (startsFile || bytes.HasSuffix(line, []byte(":")))
}

// A sieve finds which of many symbols a text holds.
type sieve struct {
	symbols []string
	known   map[string]bool
	// lengths has, by a symbol's first byte, a bit for its length.
	lengths [256]uint64
}

func newSieve(symbols []string) *sieve {
	s := &sieve{known: map[string]bool{}}
	for _, symbol := range symbols {
		if !s.known[symbol] {
			s.symbols, s.known[symbol] = append(s.symbols, symbol), true
			s.lengths[symbol[0]] |= 1 << (len(symbol) % 64)
		}
	}
	return s
}

func (s *sieve) heldBy(text []byte, k kind) (held []string) {
	const few = 6 // up to so many, searching for each is quicker than looking at each word
	if len(s.symbols) <= few {
		return slices.DeleteFunc(slices.Clone(s.symbols), func(symbol string) bool { return !holds(text, k, symbol) })
	}
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && inIdentifier(text[end]) {
			end++
		}
		word := text[start:end]
		if s.lengths[text[start]]&(1<<(len(word)%64)) != 0 && s.known[string(word)] && !slices.Contains(held, string(word)) && counts(text, k, start, end) {
			held = append(held, string(word))
		}
		start = end
	}
	return held
}
