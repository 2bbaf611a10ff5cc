package secret

import (
	"slices"
	"strings"
)

// maxLookahead bounds the look at what may turn out to be no secret, which keeps a pass linear.
const maxLookahead = 256

// longWord is the length from which a word may be a key by itself.
const longWord = 20

// atWord finds the secret that the word from start to end begins or announces.
func atWord(text string, start, end int) span {
	word := text[start:end]
	if len(word) >= longWord {
		if found := unbrokenKey(text, start, end); found.end > 0 {
			return found
		}
	}
	if end == len(text) {
		return span{}
	}
	switch text[end] {
	case '-', '_':
		if strings.HasPrefix(word, "AIza") {
			return key(text, start, start+4, 35, "-_")
		}
		if least := issuerLength(word, text[end:]); least > 0 {
			return key(text, start, end+1, least, "-_")
		}
	case '.':
		switch {
		case word == "SG", word == "ya29", word == "hvs":
			return key(text, start, end+1, 24, "-_.")
		case word == "hooks" && strings.HasPrefix(text[end:], ".slack.com/services/"):
			path := end + len(".slack.com/services/")
			return key(text, path, path, 24, "/")
		}
	}
	if strings.HasPrefix(word, "eyJ") {
		return webToken(text, start)
	}
	return announced(text, start, end)
}

// issuerLength knows the prefixes that issuers put before a "-" or a "_",
// and returns the least length of what follows, or 0.
func issuerLength(word, rest string) int {
	switch word {
	case "sk", "rk", "ghp", "gho", "ghu", "ghs", "ghr", "glpat", "glrt", "gldt", "glptt", "whsec", "gsk", "xai", "pplx",
		"shpat", "shpss", "shpca", "sbp", "dop", "doo", "tskey", "GOCSPX", "ntn", "sntrys", "sntryu", "glsa", "r8", "dckr", "PMAK":
		return 16
	case "xoxb", "xoxp", "xoxa", "xoxr", "xoxs", "xoxe", "xapp":
		return 10
	case "npm", "hf", "pypi":
		return 30
	case "github":
		if strings.HasPrefix(rest, "_pat_") {
			return 24
		}
	case "lin":
		if strings.HasPrefix(rest, "_api_") {
			return 24
		}
	case "AGE":
		if strings.HasPrefix(rest, "-SECRET-KEY-") {
			return 40
		}
	}
	return 0
}

func unbrokenKey(text string, start, end int) span {
	switch word := text[start:end]; word[:4] {
	case "AKIA", "ASIA", "ABIA", "ACCA":
		if !has(word, isLower) {
			return span{start, end}
		}
	case "AIza":
		return key(text, start, start+4, 30, "-_")
	}
	return span{}
}

// key takes all from start, if the body is long enough and is not a name such as "sk-learn-pipeline-notes".
func key(text string, start, body, least int, marks string) span {
	sample := text[body:skip(text[:min(len(text), body+maxLookahead)], body, marks)]
	if len(sample) < least || readsAsWords(sample) && !unmistakable(text[start:]) {
		return span{}
	}
	return span{start, start + len(strings.TrimRight(text[start:skip(text, body, marks)], "."))}
}

// unmistakable reports whether text starts as only a key does, so that what follows need not look random.
func unmistakable(text string) bool {
	return slices.ContainsFunc([]string{"sk-ant-", "sk-proj-", "sk-live-", "sk-test-", "sk_live_", "sk_test_", "ghp_", "github_pat_", "glpat-", "xox"},
		func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// readsAsWords reports whether text is short words and numbers with marks between them.
func readsAsWords(text string) bool {
	for start := 0; start < len(text); {
		end := skip(text, start, "")
		part := text[start:end]
		if len(part) >= 16 || len(part) >= 8 && has(part, isDigit) || len(part) >= 6 && has(part[1:], isUpper) && has(part, isLower) {
			return false
		}
		start = end + 1
	}
	return true
}

// webToken takes a JSON Web Token: three parts, of which the first is an encoded JSON object.
func webToken(text string, start int) span {
	header := skip(text[:min(len(text), start+4*maxLookahead)], start, "-_")
	if header-start < 12 || !strings.HasPrefix(text[header:], ".") {
		return span{}
	}
	end := start + len(strings.TrimRight(text[start:skip(text, header, "-_.")], "."))
	if end-header < 8 {
		return span{}
	}
	return span{start, end}
}

// privateKey takes a PEM block through its last line. Of one that was cut short it takes the encoded lines.
func privateKey(text string, start int) span {
	const begin, dashes = "-----BEGIN ", "-----"
	if !strings.HasPrefix(text[start:], begin) {
		return span{}
	}
	label, _, closed := strings.Cut(text[start+len(begin):min(len(text), start+64)], dashes)
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	body := start + len(begin) + len(label) + len(dashes)
	rest := text[body:]
	if following := strings.Index(rest, begin); following >= 0 {
		rest = rest[:following]
	}
	if last := "-----END " + label + dashes; strings.Contains(rest, last) {
		return span{start, body + strings.Index(rest, last) + len(last)}
	}
	end := body
	for {
		from := len(text) - len(strings.TrimLeft(text[end:], " \t\r\n"))
		to := skip(text, from, `+/=\`)
		if to-from < 16 && (end == body || to == from || text[to-1] != '=') {
			break
		}
		end = to
	}
	if end == body { // only a mention of the first line
		return span{}
	}
	return span{start, end}
}

// urlPassword takes what stands between "user:" and the last "@" before the host, or a token in the user's place.
func urlPassword(text string, start int) span {
	authority := text[start:min(len(text), start+2*maxLookahead)]
	if end := strings.IndexAny(authority, " \t\r\n\"<>`"); end >= 0 {
		authority = authority[:end]
	}
	if token := authority[:skip(authority, 0, "-_")]; strings.HasPrefix(authority[len(token):], "@") && generated(token) {
		return span{start, start + len(token)}
	}
	user, rest, ok := strings.Cut(authority, ":")
	at := strings.IndexByte(rest, '@')
	if !ok || at < 0 || strings.ContainsAny(user, "/?#") || isPortAndPath(rest[:at]) || strings.HasPrefix(user, "[") && user != Placeholder {
		return span{}
	}
	host := rest[at:]
	if end := strings.IndexAny(host, "/?,"); end >= 0 {
		host = host[:end]
	}
	password := rest[:at+strings.LastIndexByte(host, '@')]
	if standsIn(password) {
		return span{}
	}
	start += len(user) + 1
	return span{start, start + len(password)}
}

// isPortAndPath tells "host:8080/@scope" from a password with a slash in it.
func isPortAndPath(text string) bool {
	rest := strings.TrimLeft(text, "0123456789")
	return rest != text && rest != "" && strings.IndexByte("/?#,", rest[0]) >= 0
}
