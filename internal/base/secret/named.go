package secret

import "strings"

// sensitivity is what a name says of the value that it is given.
type sensitivity int

const (
	ordinary   sensitivity = iota
	credential             // secret if it looks generated
	password               // secret even if a person chose it
)

func sensitivityOf(name string) sensitivity {
	endsIn := func(endings ...string) bool {
		for _, ending := range endings {
			if len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending) {
				return true
			}
		}
		return false
	}
	if len(name) < 2 {
		return ordinary
	}
	switch string([]byte{name[len(name)-2] | 0x20, name[len(name)-1] | 0x20}) { // most names are turned away here
	case "rd", "wd", "se", "ss":
		if endsIn("password", "passwd", "passphrase", "_pwd", "_pass") {
			return password
		}
	case "en", "et", "ey":
		if endsIn("secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "accountkey") {
			return credential
		}
		if len(name) > len("_key") && (endsIn("_key") || endsIn("-key") || endsIn(" key")) {
			name = name[:len(name)-len("_key")]
			if endsIn("api", "access", "secret", "private", "signing", "encryption", "master", "auth", "license", "app") {
				return credential
			}
		}
	}
	return ordinary
}

// assigned takes the value after the ":" or "=" at sign, if the name before it calls for that.
func assigned(text string, sign int) span {
	end := sign
	for end > max(0, sign-4) && strings.IndexByte(` "'\`, text[end-1]) >= 0 {
		end--
	}
	kind := sensitivityOf(text[max(0, end-24):end])
	if kind == ordinary {
		return span{}
	}
	start := sign + 1
	for start < min(len(text), sign+8) && strings.IndexByte(" \t=>", text[start]) >= 0 {
		start++
	}
	// "password: required" is prose, where "PASSWORD=required" is a setting.
	return value(text, start, kind, text[sign] == '=' && end == sign && start == sign+1)
}

// announced takes the value that follows a word such as "Bearer".
func announced(text, word string, start int) span {
	switch word {
	case "Bearer", "bearer", "token":
		return value(text, start, credential, false)
	case "Basic":
		if before := text[max(0, start-24):start]; strings.Contains(before, "uthorization") {
			return value(text, start, password, true)
		}
	case "password", "Password":
		if strings.HasPrefix(text[start:], "is ") {
			start += len("is ")
		}
		if found := value(text, start, password, false); has(text[found.start:found.end], isDigit) {
			return found
		}
	}
	return span{}
}

func value(text string, start int, kind sensitivity, setting bool) span {
	found, quoted := valueAt(text, start)
	v := text[found.start:min(found.end, found.start+maxLookahead)]
	switch {
	case standsIn(v), !quoted && isCode(v):
	case kind == password && (quoted || setting) && len(v) >= 4,
		kind == password && len(v) >= 6 && has(v, isLetter) && (has(v, isDigit) || strings.ContainsAny(v, "!@#$%^*")),
		kind == credential && len(v) >= 12 && !strings.Contains(v, " ") && (has(v, isDigit) && !readsAsWords(v) || setting && len(v) >= 20):
		if !quoted {
			found.end = bareEnd(text, found.end)
		}
		return found
	}
	return span{}
}

// valueAt returns what is in the quotes at start, or else the start of the word there.
func valueAt(text string, start int) (found span, quoted bool) {
	if rest := strings.TrimPrefix(text[start:], `\`); rest != "" && strings.IndexByte("\"'`", rest[0]) >= 0 {
		open := text[start : len(text)-len(rest)+1]
		start += len(open)
		line, _, _ := strings.Cut(text[start:min(len(text), start+16*maxLookahead)], open)
		if start+len(line) < len(text) && strings.HasPrefix(text[start+len(line):], open) && !strings.Contains(line, "\n") && !strings.HasPrefix(line, " ") {
			return span{start, start + len(line)}, true
		}
	}
	return span{start, bareEnd(text[:min(len(text), start+maxLookahead)], start)}, false
}

func bareEnd(text string, start int) int {
	end := skip(text, start, "!@#$%^*+/=~_-.:?|([{<")
	return start + len(strings.TrimRight(text[start:end], ".:?"))
}

// standsIn reports whether a value only marks where the secret goes, as "$TOKEN" and "<password>" do.
func standsIn(value string) bool {
	return strings.Trim(value, "*.x…") == "" || strings.Contains(value, Placeholder[:len(Placeholder)-1]) ||
		strings.IndexByte("<{%", value[0]) >= 0 || value[0] == '$' && (len(value) == 1 || !isDigit(value[1]))
}

// isCode reports whether a bare value is an expression or a path, which say where a secret is kept.
func isCode(value string) bool {
	for _, start := range []string{"./", "../", "~/", "/run/", "/etc/", "/var/", "process.env", "os.", "env.", "secrets.", "config.", "cfg.", "self.", "this."} {
		if strings.HasPrefix(value, start) {
			return true
		}
	}
	return strings.ContainsAny(value, "([{") || value == "true" || value == "false" || value == "null" || value == "None"
}
