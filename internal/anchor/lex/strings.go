package lex

import (
	"slices"
	"strconv"
	"strings"
)

// spread makes a token of each line of a string's meaning, so that an anchor can hold part of a long one.
func (w *word) spread(meaning string) {
	if w.Mark = 0; !strings.Contains(meaning, "\n") {
		w.respell(meaning)
		return
	}
	start, written := int(w.End)-len(w.text), w.text
	for line := range strings.SplitSeq(meaning, "\n") {
		length := LineEnd(written, 0)
		w.more = append(w.more, Token{Hash: hashOf(strings.TrimSuffix(line, "\r")), Start: int32(start), End: int32(start + length), StartsLine: true, InString: true})
		next := min(length+1, len(written))
		if start, written = start+next, written[next:]; len(w.more) == maxTokens {
			w.more[maxTokens-1].Hash = hashOf(meaning)
			break
		}
	}
	w.Hash = w.more[0].Hash
}

// requote makes the kind of quotes no matter.
func (w *word) requote() { w.spread(`"` + unescapeQuotes(w.text[1:len(w.text)-1])) }

// unescapeQuotes takes the backslash from quotation marks, and spells \xAB and \uABCD in lower case.
func unescapeQuotes(content string) string {
	if !strings.Contains(content, `\`) {
		return content
	}
	var plain strings.Builder
	for {
		before, escape, found := strings.Cut(content, `\`)
		if plain.WriteString(before); !found || escape == "" {
			return plain.String() + content[len(before):]
		}
		length := min(len(escape), 1+2*strings.Count(escape[:1], "x")+4*strings.Count(escape[:1], "u")+8*strings.Count(escape[:1], "U"))
		if escape[0] != '"' && escape[0] != '\'' {
			plain.WriteByte('\\')
		}
		plain.WriteString(escape[:1] + strings.ToLower(escape[1:length]))
		content = escape[length:]
	}
}

// embed stands for the code inside a string by the hash of its tokens. It has none of the code's line breaks.
func (l words) embed(code string) string {
	var hash uint64
	for _, t := range l.Tokens("f((" + code + "\n))") {
		hash = hash*31 + t.Hash
	}
	return "\x00" + strconv.FormatUint(hash, 36) + "\x00"
}

// readScriptString makes the kind of quotes no matter, nor whether a key has any.
func (l words) readScriptString(w *word) {
	content := w.text[1 : len(w.text)-1]
	isKey := (w.next.Is(":(=") || w.next.Mark == '?' && w.next.next.Mark == ':') && !w.prev.is("?", "case") && l.startsMember(w)
	switch {
	case w.text[0] == '`':
		w.spread(l.template(content))
	case isKey && content != "" && content[0] != '0' && strings.Trim(content, "0123456789") == "":
		w.respell(script.number(content))
	case isKey && content != "" && !isDigit(content[0]) && strings.TrimFunc(content, inName) == "":
		w.respell(content)
	default:
		w.requote()
	}
}

// startsMember reports whether a string stands where a key can, and not at the end of an operation.
func (l words) startsMember(w *word) bool {
	_, afterInfix := scriptInfix(w.prev.text)
	_, afterPrefix := scriptPrefix(w.prev.text)
	return !afterInfix && !afterPrefix || w.separated || strings.IndexByte(",;", l.source[w.prev.End-1]) >= 0 || w.StartsLine && w.prev.is(">", ">>", ">>>", "void")
}

func inName(r rune) bool { return r == '_' || r == '$' || joinsWords(r) }

func (l words) template(content string) string {
	meaning := []byte{'`'}
	for i := 0; i < len(content); i++ {
		length := 0
		if content[i] == '$' {
			length = embeddedLength(content[i+1:min(len(content), i+1+maxInterpolated)], true)
		}
		switch {
		case length > 0:
			meaning = append(meaning, l.embed(content[i+2:i+length])...)
			i += length
		case content[i] == '\\' && i+1 < len(content):
			meaning = append(meaning, content[i:i+2]...)
			i++
		default:
			meaning = append(meaning, content[i])
		}
	}
	return string(meaning)
}

// readPythonStrings gives each string its meaning, and joins those that stand side by side.
func (l words) readPythonStrings() {
	for w := range l.all {
		if !w.quoted {
			continue
		}
		kind, meaning := l.pythonString(w)
		var joined strings.Builder
		joined.WriteString(meaning)
		for next := w.next; next.Depth == 0 && !strings.Contains(w.text, "\n"); next = w.next {
			if next.isStringPrefix() {
				next = next.next
			}
			if !next.quoted || strings.Contains(next.text, "\n") {
				break
			}
			_, meaning = l.pythonString(next)
			joined.WriteString(meaning)
			w.End, w.next, next.next.prev = next.End, next.next, w
		}
		if w.Depth > 0 && (w.next.Depth > 0 || w.next == l.head) {
			w.readDocstring(joined.String())
		} else {
			w.spread(kind + joined.String())
		}
	}
}

func (w *word) isStringPrefix() bool {
	return w.next.quoted && w.next.follows(w) && len(w.text) <= 2 && strings.Trim(w.text, "rRbBuUfFtT") == ""
}

// pythonString takes in a string's prefix. Its kind tells bytes and templates from text.
func (l words) pythonString(w *word) (kind, meaning string) {
	letters, marks := "", 1
	if w.prev.isStringPrefix() {
		letters = strings.ToLower(w.prev.text)
		w.prev.drop()
	}
	if len(w.text) >= 6 && hasAnyPrefix(w.text, `"""`, "'''") {
		marks = 3
	}
	if meaning = w.text[marks : len(w.text)-marks]; strings.ContainsAny(letters, "ft") {
		meaning = l.formatted(meaning)
	}
	if strings.Contains(letters, "r") {
		meaning = strings.ReplaceAll(meaning, `\`, `\\`)
	}
	return `"` + strings.Trim(letters, "ruf") + `"`, unescapeQuotes(meaning)
}

// formatted reads the content of an f-string.
func (l words) formatted(content string) string {
	var meaning strings.Builder
	for i := 0; i < len(content); i++ {
		switch rest := content[i:min(len(content), i+maxEmbedded)]; {
		case hasAnyPrefix(rest, "{{", "}}"):
			meaning.WriteByte(content[i])
			i++
		case rest[0] == '{' && embeddedLength(rest, false) > 0:
			field := rest[1 : embeddedLength(rest, false)-1]
			code, format := splitField(field)
			meaning.WriteString(l.embed(code) + format + "\x00")
			i += len(field) + 1
		default:
			meaning.WriteByte(content[i])
		}
	}
	return meaning.String()
}

// splitField parts the code in an f-string's braces from how it is shown. With an "=", the code is shown as written.
func splitField(field string) (code, format string) {
	depth, quote := 0, byte(0)
	for i := range len(field) {
		switch b := field[i]; {
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case b == '"', b == '\'':
			quote = b
		case b == '(', b == '[', b == '{':
			depth++
		case b == ')', b == ']', b == '}':
			depth--
		case depth == 0 && (b == ':' || b == '!' && !strings.HasPrefix(field[i:], "!=")):
			field, format = field[:i], field[i:]
		}
		if format != "" {
			break
		}
	}
	if strings.HasSuffix(strings.TrimSpace(field), "=") {
		return "", field + format
	}
	return field, format
}

// readDocstring leaves out the blanks at the ends of a docstring's lines, and its blank lines.
func (w *word) readDocstring(content string) {
	lines := strings.SplitN(content, "\n", maxTokens)
	for i, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			line = `"""` + line
		}
		lines[i] = line
	}
	w.spread(strings.Join(lines, "\n"))
	if w.more = slices.DeleteFunc(w.more, func(t Token) bool { return t.Hash == hashOf("") }); len(w.more) > 0 {
		w.Hash = w.more[0].Hash
	}
}
