package anchor

import (
	"github.com/cespare/xxhash/v2"

	"github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"
)

// What follows are the quick answers, for content that stands as it was written.

func (f fingerprint) sameFile(s *Source) bool {
	return len(s.text) == f.fileSize && xxhash.Sum64String(s.text) == f.file
}

func (f fingerprint) sameTokens(s *Source) bool {
	if f.prose && len(s.lexedBy(f.lexer).tokens()) > 0 { // a file of comments has gained code
		return false
	}
	tokens := f.reading(s).tokens()
	return len(tokens) == f.tokens && hashOf(tokens, lex.Token.Key) == f.hash
}

// sameLines finds the run's lines as they were written, without splitting s into tokens.
// It serves the usual case, an edit elsewhere in the file.
func (f fingerprint) sameLines(s *Source) (first, last int, ok bool) {
	start, found := f.writtenAt(s.text)
	if !found || f.copies != 1 {
		return 0, 0, false
	}
	end := start + f.textSize
	return s.lineAt(start), s.lineAt(end), f.surelyStands(s, start, end)
}

// writtenAt returns the offset of the first lines that have the run's very bytes.
func (f fingerprint) writtenAt(text string) (offset int, found bool) {
	const maxHashed = 64 << 20
	for start, hashed := 0, 0; start+f.textSize <= len(text) && hashed < maxHashed; start = lex.LineEnd(text, start) + 1 {
		end := start + f.textSize
		if end < len(text) && text[end] != '\n' {
			continue
		}
		if hashed += f.textSize; xxhash.Sum64String(text[start:end]) == f.text {
			return start, true
		}
	}
	return 0, false
}
