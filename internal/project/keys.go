package project

import (
	"strings"
)

// nesting holds the keys that the next line may be a child of.
type nesting []parent

type parent struct {
	key    string
	indent int
}

func (n *nesting) read(line string) []setting {
	content := strings.TrimLeft(line, " \t\u00a0")
	if content == "" || content[0] == '#' {
		return nil
	}
	margin := line[:len(line)-len(content)]
	indent := len(margin) + 3*strings.Count(margin, "\t")
	item, listed := cutBullet(content)
	key, value, isPair := cutPair(item)
	if listed && !isPair {
		indent++ // a list's items may stand at their key's own indent
	}
	for len(*n) > 0 && (*n)[len(*n)-1].indent >= indent {
		*n = (*n)[:len(*n)-1]
	}
	prefix := ""
	if len(*n) > 0 {
		prefix = (*n)[len(*n)-1].key + "."
	}
	switch {
	case !isPair && listed && prefix == "check.ignore.":
		return []setting{{key: "check.ignore", value: cutComment(item)}}
	case !isPair && !listed && prefix != "" && len(strings.Fields(cutComment(item))) == 1: // a value on the line after its key
		return flatten(strings.TrimSuffix(prefix, "."), cutComment(item), 0)
	case !isPair:
		return nil
	case value == "" && len(*n) < maxDepth:
		*n = append(*n, parent{prefix + key, indent})
		return nil
	}
	return flatten(prefix+key, value, 0)
}

// cutBullet drops the mark of a list's item: "-", "*", "+" or a number such as "1.".
func cutBullet(text string) (item string, listed bool) {
	rest, marks := strings.TrimLeft(text, "0123456789"), "-*+"
	if rest != text {
		marks = ".)"
	}
	if len(rest) > 1 && strings.IndexByte(marks, rest[0]) >= 0 && (rest[1] == ' ' || rest[1] == '\t') {
		return strings.TrimSpace(rest[1:]), true
	}
	return text, false
}

// cutPair reads "key: value" or "key = value", with the key plain, bold or quoted, or all of it in backticks.
func cutPair(text string) (key, value string, ok bool) {
	text = strings.Replace(text, "：", ":", 1) // as a Chinese or Japanese keyboard types it
	sign := strings.IndexAny(text, ":=")
	if sign < 0 {
		return "", "", false
	}
	key, value = text[:sign], text[sign+1:]
	if key = normalKey(key); key == "" || strings.ContainsFunc(key, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '.'
	}) {
		return "", "", false
	}
	return key, strings.TrimSpace(cutComment(strings.TrimLeft(value, "*_`"))), true
}

func normalKey(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.Trim(unquote(key), "_")), "_", "-")
}

func cutComment(text string) string {
	for i := 1; i < len(text); i++ {
		if text[i] == '#' && (text[i-1] == ' ' || text[i-1] == '\t') {
			return text[:i]
		}
	}
	return text
}

func unquote(text string) string { return strings.Trim(text, " \t\u00a0\"'`*“”‘’") }

// flatten turns a value into settings: one, or one for each leaf of a { } map.
func flatten(key, value string, depth int) []setting {
	value = unquote(value)
	inner, isMap := strings.CutPrefix(value, "{")
	if !isMap || depth >= maxDepth {
		return []setting{{key: key, value: value}}
	}
	inner = strings.TrimSuffix(inner, "}") + ","
	var settings []setting
	level, start := 0, 0
	for i, mark := range inner {
		switch {
		case mark == '{' || mark == '[':
			level++
		case mark == '}' || mark == ']':
			level--
		case mark == ',' && level == 0:
			if child, value, ok := cutPair(inner[start:i]); ok {
				settings = append(settings, flatten(key+"."+child, value, depth+1)...)
			}
			start = i + 1
		}
	}
	return settings
}
