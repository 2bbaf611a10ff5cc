package secret

import "strings"

// sensitivity is what a name says of the value that it is given.
type sensitivity int

const (
	ordinary   sensitivity = iota
	possible               // secret if it looks generated, and is no hash or UUID: "key"
	probable               // secret if it looks generated: "SECRET_KEY_BASE"
	credential             // secret unless it reads as words: "token"
	chosen                 // secret unless it is a plain word: "FOO_PASS"
	password               // secret even then
)

// sensitivityOf judges the name that text ends in.
func sensitivityOf(text string) sensitivity {
	text = text[max(0, len(text)-48):]
	for further := range 3 {
		before, word := cutWord(text)
		switch kind := judgeWord(before, word); {
		case further > 0 && kind >= credential:
			return probable
		case further == 0 && kind == possible && !has(word, isLower):
			return probable // a variable
		case further == 0 && kind != ordinary:
			return kind
		}
		if text = strings.TrimSuffix(strings.TrimSuffix(before, "_"), "-"); word == "" || text == "" || !isAlphanumeric(text[len(text)-1]) ||
			oneOf(word, "id", "ids", "name", "file", "path", "dir", "url", "uri", "arn", "ref", "type", "sha", "commit", "version", "prefix", "header", "at") {
			break // "secret_name" only tells of one
		}
	}
	return ordinary
}

// cutWord takes the last word off a name, in snake, kebab or camel case, and drops a number after it.
func cutWord(text string) (before, word string) {
	end := len(text)
	for end > 0 && isDigit(text[end-1]) {
		end--
	}
	start := end
	for start > 0 && isLower(text[start-1]) {
		start--
	}
	for capitalised := start < end; start > 0 && isUpper(text[start-1]); {
		if start--; capitalised {
			break
		}
	}
	if start == end {
		return text[:end], text[end:]
	}
	return text[:start], text[start:end]
}

func judgeWord(before, word string) sensitivity {
	if len(word) < 2 {
		return ordinary
	}
	after := func(words ...string) bool {
		_, qualifier := cutWord(strings.TrimRight(before, "_-. "))
		return oneOf(qualifier, words...)
	}
	switch string([]byte{word[len(word)-2] | 0x20, word[len(word)-1] | 0x20}) { // most names are turned away here
	case "rd", "wd", "se", "rt", "pw", "de":
		if endsIn(word, "password", "passwd", "passphrase", "passcode", "passwort", "kennwort") || oneOf(word, "pwd", "pw") {
			return password
		}
	case "ss":
		switch {
		case oneOf(word, "dbpass", "pgpass", "sshpass", "storepass", "keypass"):
			return password
		case !oneOf(word, "pass"):
		case after("db", "database", "mysql", "pg", "postgres", "mongo", "redis", "rabbitmq", "smtp", "mail", "email", "imap", "ftp", "ssh",
			"ldap", "proxy", "vpn", "wifi", "user", "admin", "root", "login", "auth", "default", "keystore"):
			return password
		case before == "" || before[len(before)-1] == ' ',
			after("render", "shadow", "depth", "compiler", "llvm", "opt", "build", "test", "first", "second", "last", "multi", "low", "high"):
			return possible
		default:
			return chosen
		}
	case "en", "et":
		if endsIn(word, "secret", "token") && !after("page", "continuation") {
			return credential
		}
	case "ey":
		switch {
		case endsIn(word, "apikey", "accesskey", "secretkey", "privatekey", "accountkey", "authkey"):
			return credential
		case !oneOf(word, "key"):
		case after("api", "access", "secret", "private", "signing", "encryption", "master", "auth", "license", "app", "account", "subscription"):
			return credential
		case !after("public", "pub", "publishable", "host", "gpg", "cache", "primary", "foreign", "sort", "partition", "row", "object", "idempotency", "lock"):
			return possible
		}
	case "th", "on", "al", "ls", "ds", "ie", "ig", "at":
		if oneOf(word, "auth", "authorization", "credential", "credentials", "creds", "cookie", "sig", "pat") {
			return possible
		}
	}
	return ordinary
}

func oneOf(word string, words ...string) bool {
	for _, one := range words {
		if len(word) == len(one) && strings.EqualFold(word, one) {
			return true
		}
	}
	return false
}

func endsIn(word string, endings ...string) bool {
	for _, ending := range endings {
		if oneOf(word[max(0, len(word)-len(ending)):], ending) {
			return true
		}
	}
	return false
}
