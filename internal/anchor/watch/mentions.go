package watch

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxMentions bounds the work for a note that quotes a whole file.
	maxMentions = 64
	maxSymbol   = 100
)

// A mention is a word of a note that may be a path, and if it is none may hold identifiers.
type mention struct {
	path    string
	symbols []string
}

func mentionsIn(text string) []mention {
	var mentions []mention
	add := func(m mention) {
		known := slices.ContainsFunc(mentions, func(other mention) bool { return other.path == m.path && slices.Equal(other.symbols, m.symbols) })
		if (m.path != "" || m.symbols != nil) && !known && len(mentions) < maxMentions {
			mentions = append(mentions, m)
		}
	}
	for path := range markedPaths(text) {
		add(mention{path: path})
	}
	for start := 0; start < len(text); {
		length := strings.IndexFunc(text[start:], partsWords)
		if length < 0 {
			length = len(text) - start
		}
		before, word, after := text[:start], text[start:start+length], text[start+length:]
		if address := strings.HasPrefix(word, "//") && strings.HasSuffix(before, ":"); word != "" && !address {
			add(mentionOf(word, strings.HasSuffix(before, "`"), after))
		}
		_, size := utf8.DecodeRuneInString(after)
		start += length + size
	}
	return mentions
}

// markedPaths yields what may be a path with marks that otherwise part words: app/(shop)/[id]/page.tsx, or `docs/my notes.md`.
func markedPaths(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		quoted := false
		for part := range strings.SplitSeq(text, "`") {
			words := strings.Fields(part)
			if quoted && len(words) > 1 {
				words = append(words, part)
			}
			for _, word := range words {
				word, _, _ = strings.Cut(word, ":")
				word = strings.TrimRight(strings.TrimLeft(word, `("'`), `)"'.,;`)
				if strings.ContainsAny(word, "[($ ") && strings.Contains(word, "/") && !yield(word) {
					return
				}
			}
			quoted = !quoted
		}
	}
}

// partsWords is true of Chinese and Japanese too, which put no space around a name.
func partsWords(r rune) bool {
	return r >= 0x2e80 || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`_./\-@+`, r)
}

func mentionOf(word string, opensCode bool, after string) (m mention) {
	quoted := opensCode && strings.HasPrefix(after, "`")
	called := strings.HasPrefix(after, "()") || opensCode && strings.HasPrefix(after, "(")
	word = strings.TrimRight(strings.ReplaceAll(word, `\`, "/"), ".-")
	if quoted || strings.ContainsAny(word, "./") || strings.HasSuffix(word, "file") && unicode.IsUpper(rune(word[0])) {
		m.path = word
	}
	parts := strings.FieldsFunc(word, func(r rune) bool { return r < utf8.RuneSelf && !inIdentifier(byte(r)) })
	member := len(parts) == 2 && unicode.IsUpper(rune(word[0])) && strings.Contains(word, ".") // Store.Save
	for i, part := range parts {
		marked := (quoted || called || member) && i == len(parts)-1 && !strings.ContainsAny(word, "/-") && len(part) > 2
		if (compound(part) || marked) && len(part) <= maxSymbol && !unicode.IsDigit(rune(part[0])) {
			m.symbols = append(m.symbols, part)
		}
	}
	return m
}

func inIdentifier(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= utf8.RuneSelf
}

// compound reports whether a word has joints that no ordinary one has: parseHeader, HTTPServer, max_age or _helper.
func compound(word string) bool {
	if core := strings.Trim(word, "_"); strings.Contains(core, "_") || len(core) > 2 && word[0] == '_' && !strings.HasSuffix(word, "_") {
		return true
	}
	lower := func(i int) bool { return i < len(word) && 'a' <= word[i] && word[i] <= 'z' }
	upper := func(i int) bool { return 'A' <= word[i] && word[i] <= 'Z' }
	for i := 2; i < len(word); i++ { // not from 1, as in iPhone and gRPC
		if upper(i) && (!upper(i-1) || lower(i+1) && lower(i+2)) {
			return !strings.Contains(brands, " "+strings.TrimSuffix(word, "s")+" ")
		}
	}
	return false
}

// brands are ordinary words in the shape of an identifier.
const brands = " AppArmor AppImage BigQuery BitLocker ChatGPT CircleCI ClickHouse CloudFlare CloudFormation CloudFront CloudWatch CocoaPod " +
	"CockroachDB CodeQL CoffeeScript DevOp DevTool DigitalOcean DuckDB DynamoDB ECMAScript ESLint FastAPI FreeBSD GiB GitHub GitLab GoReleaser " +
	"GraphQL IndexedDB IntelliJ JavaScript JetBrain JSDoc KiB LaTeX LinkedIn MacBook MacOS macOS MariaDB MiB MongoDB MySQL NestJS NetBSD NextJS " +
	"NixOS NodeJS NoSQL NuGet NumPy OAuth OneDrive OpenAI OpenAPI OpenBSD OpenCode OpenGL OpenID OpenSSH OpenSSL OpenTelemetry PayPal PhD " +
	"PostgreSQL PowerShell PyCharm PyPI PyTorch RabbitMQ RubyGem SaaS SciPy SemVer SQLAlchemy SQLite SvelteKit SwiftUI TensorFlow TypeScript " +
	"UTF VSCode WebAssembly WebGL WebKit WebRTC WebSocket WhatsApp WiFi WordPres YouTube camelCase PascalCase "
