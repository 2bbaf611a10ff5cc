package secret

import "strings"

// value takes what stands at start, if under a name of that kind it is a secret. A setting is NAME=value.
func value(text string, start int, kind sensitivity, setting bool) span {
	found, quoted := valueAt(text, start)
	v := text[found.start:min(found.end, found.start+maxLookahead)]
	if standsIn(v) || !quoted && isCode(v) || !isSecret(v, kind, quoted, setting) {
		return span{}
	}
	if !quoted {
		found.end = bareEnd(text, found.end)
	}
	return found
}

func isSecret(v string, kind sensitivity, quoted, setting bool) bool {
	switch spaced := strings.Contains(v, " "); {
	case kind == password && (quoted || setting) && len(v) >= 4:
		return true
	case kind >= chosen && len(v) >= 6 && has(v, isLetter) && (has(v, isDigit) || strings.ContainsAny(v, "!@#$%^*")):
		return true
	case spaced:
		return false
	case kind == credential && len(v) >= 12 && (has(v, isDigit) && !readsAsWords(v) || setting && len(v) >= 20):
		return true
	}
	return generated(v) && (kind > possible || strings.Trim(v, "0123456789abcdefABCDEF-") != "")
}

// generated reports whether text has a long run of letters and digits that no person would name anything.
func generated(text string) bool {
	for start := 0; start < len(text); {
		end := skip(text, start, "")
		if run := text[start:end]; len(run) >= 12 && has(run, isLetter) && jumbled(run) {
			return true
		}
		start = end + 1
	}
	return false
}

// jumbled reports whether digits are strewn through a run, or little of it could be spoken.
func jumbled(run string) bool {
	letter := isLower
	if !has(run, isLower) {
		letter = isUpper
	}
	turns, spoken, from := 0, 0, 0
	for i := 0; i <= len(run); i++ {
		if 0 < i && i < len(run) && isDigit(run[i]) != isDigit(run[i-1]) {
			turns++
		}
		if i == len(run) || !letter(run[i]) {
			if from > 0 && i-from >= 2 && isUpper(run[from-1]) {
				from-- // a word's capital
			}
			if i-from >= 3 && 5*vowels(run[from:i]) >= i-from+1 {
				spoken += i - from
			}
			from = i + 1
		}
	}
	return turns >= 4 || 3*spoken < 2*len(run)
}

func vowels(word string) (n int) {
	for i := range len(word) {
		if strings.IndexByte("aeiouy", word[i]|0x20) >= 0 {
			n++
		}
	}
	return n
}

// valueAt returns what is in the quotes at start, or else the start of the word there.
func valueAt(text string, start int) (found span, quoted bool) {
	if rest := strings.TrimPrefix(text[start:], `\`); rest != "" && strings.IndexByte("\"'`", rest[0]) >= 0 {
		open := text[start : len(text)-len(rest)+1]
		start += len(open)
		line, _, _ := strings.Cut(text[start:min(len(text), start+16*maxLookahead)], open)
		for len(open) == 1 && strings.HasSuffix(line, `\`) && !strings.HasSuffix(line, `\\`) && len(line) < maxLookahead && start+len(line) < len(text) {
			more, _, _ := strings.Cut(text[start+len(line)+1:min(len(text), start+16*maxLookahead)], open) // that quote was escaped
			line = text[start : start+len(line)+1+len(more)]
		}
		if start+len(line) < len(text) && strings.HasPrefix(text[start+len(line):], open) && !strings.Contains(line, "\n") && !strings.HasPrefix(line, " ") {
			return span{start, start + len(line)}, true
		}
	}
	return span{start, bareEnd(text[:min(len(text), start+maxLookahead)], start)}, false
}

func bareEnd(text string, start int) int {
	end := skip(text, start, "!@#$%^*+/=~_-.:?|([{<")
	word, _, _ := strings.Cut(text[start:end], "</")
	return start + len(strings.TrimSuffix(strings.TrimRight(word, ".:?"), "**"))
}

// standsIn reports whether a value only marks where the secret goes, as "$TOKEN" and "<password>" do.
func standsIn(value string) bool {
	return strings.Trim(value, "*.x…") == "" || strings.Contains(value, Placeholder[:len(Placeholder)-1]) ||
		oneOf(value, "true", "false", "null", "none", "enabled", "disabled", "required", "optional", "string", "argon2", "argon2id", "pbkdf2", "sha256", "scram-sha-256") ||
		strings.IndexByte("<{%", value[0]) >= 0 || value[0] == '$' && (len(value) == 1 || !isDigit(value[1]))
}

// isCode reports whether a bare value is an expression or a path, which say where a secret is kept.
func isCode(value string) bool {
	for _, start := range []string{"./", "../", "~/", "/run/", "/etc/", "/var/", "/home/", "/Users/", "/tmp/", "/usr/", "/opt/", "/srv/", "/app", "/work", "http://", "https://",
		"process.env", "os.", "env.", "secrets.", "config.", "cfg.", "self.", "this."} {
		if strings.HasPrefix(value, start) {
			return true
		}
	}
	return strings.ContainsAny(value, "([{")
}
