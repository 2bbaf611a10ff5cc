package secret

import "strings"

// These are the ways in which text gives a value to a name.

// assigned takes the value after the ":" or "=" at sign, if the name before it calls for that.
func assigned(text string, sign int) span {
	end := sign
	for end > max(0, sign-24) && isWrapping(text[end-1]) {
		end--
	}
	kind := sensitivityOf(text[:end])
	if kind == ordinary {
		return span{}
	}
	start := skipMarks(text, sign+1, " \t=>")
	if rest := text[start:]; strings.HasPrefix(rest, "**") || strings.HasPrefix(rest, "* ") || strings.HasPrefix(rest, "__") { // Markdown's emphasis
		start = skipMarks(text, start, "*_ ")
	}
	// "password: required" is prose, where "PASSWORD=required" is a setting.
	return value(text, start, kind, text[sign] == '=' && end == sign && start == sign+1)
}

// isWrapping is true of what may close a name: quotes, brackets, emphasis, and the spaces that align it.
func isWrapping(b byte) bool {
	return b == '"' || b == ' ' || b == '\'' || b == '\\' || b == '`' || b == '*' || b == '_' || b == ']' || b == '\t'
}

// announced takes the value that follows the word from start to end with no sign between them:
// in a sentence, a header, a table, an XML element or a call.
func announced(text string, start, end int) span {
	switch word := text[start:end]; {
	case text[end] == ' ' && oneOf(word, "bearer"):
		return value(text, end+1, credential, false)
	case text[end] == ' ' && word == "Basic" && strings.Contains(text[max(0, start-18):start], "uthorization"):
		return value(text, end+1, password, true)
	case word == "BY" && strings.HasSuffix(text[:start], "IDENTIFIED "):
		return value(text, end+1, password, false)
	case text[end] == '-', text[end] == '_', text[end] == '.', text[end] == '/':
		return span{}
	}
	kind := sensitivityOf(text[:end])
	if kind == ordinary {
		return span{}
	}
	if text[end] == ' ' && kind >= credential {
		at := end + 1
		if strings.HasPrefix(text[at:], "is ") {
			at += len("is ")
		}
		found := value(text, at, kind, false)
		if has(text[found.start:found.end], isDigit) || found.end > 0 && text[start:end] == "PASSWORD" && text[at] == '\'' { // as SQL has it
			return found
		}
	}
	return further(text, end, kind)
}

// further takes a generated value that stands a few marks or words after a name, as in "the key for staging is …".
func further(text string, at int, kind sensitivity) span {
	const marks = " \t\r\n\"'`*\\,|<>()[]=:："
	kind = min(kind, probable)
	for words, previous := 0, ""; words < 6; words++ {
		start := skipMarks(text, at, marks)
		gap := text[at:start]
		switch {
		case words > 0 && previous != "value" && strings.ContainsAny(gap, "\n,|") || words > 1 && strings.Contains(gap, `"`) && !oneOf(previous, "is", "was", "to"):
			return span{} // another clause, or another member
		case words == 0 || oneOf(previous, "value", "is", "was", "to", "be", "now", "ist", "lautet") || strings.Contains(gap, ": "):
			if found := value(text, start, kind, false); found.end > 0 {
				return found
			}
		}
		if at = skip(text[:min(len(text), start+32)], start, "-"); at == start {
			break
		}
		if previous = text[start:at]; previous != "value" {
			kind = possible // so far from its name, a hash is a commit's
		}
	}
	return span{}
}

// flagged takes the value of the command-line option at dash.
func flagged(text string, dash int) span {
	end := skip(text[:min(len(text), dash+48)], dash, "-_")
	option, start := text[dash:end], skipMarks(text, end, " ")
	command := text[max(0, dash-160):dash]
	command = command[strings.LastIndexAny(command, "\n|;&")+1:]
	runs := func(programs ...string) bool {
		for _, program := range programs {
			if strings.Contains(command, program) {
				return true
			}
		}
		return false
	}
	switch {
	case strings.HasPrefix(option, "-p") && len(option) > 2 && runs("mysql ", "mysqldump ", "mysqladmin ", "mariadb "):
		return value(text, dash+2, password, true)
	case start == end || strings.HasPrefix(text[start:], "-"):
	case option == "-p" && runs("sshpass ", "docker login ", "podman login ", "mongosh ", "az login "), option == "-a" && runs("redis-cli "):
		return value(text, start, password, !runs(" ssh ", " scp "))
	case (option == "-u" || option == "--user" || option == "--proxy-user") && runs("curl "):
		if colon := skip(text[:min(len(text), start+64)], skipMarks(text, start, `"'\`), "-_.@"); strings.HasPrefix(text[colon:], ":") {
			return value(text, colon+1, password, true)
		}
	case len(option) > 2:
		if kind := sensitivityOf(option); kind != ordinary {
			return value(text, start, kind, false)
		}
	}
	return span{}
}

// skipMarks passes over a few of marks.
func skipMarks(text string, from int, marks string) int {
	return from + len(text[from:min(len(text), from+24)]) - len(strings.TrimLeft(text[from:min(len(text), from+24)], marks))
}
