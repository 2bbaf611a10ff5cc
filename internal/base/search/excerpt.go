package search

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Excerpt returns, as one line of at most limit bytes, the first passage of text that has the most
// of the query's words. An ellipsis marks each end that was cut.
func (q Query) Excerpt(text string, limit int) string {
	const ellipsis = "…"
	text = strings.Join(strings.Fields(text), " ")
	if len(text) <= limit {
		return text
	}
	// A passage is a few pieces in a row. One of them goes before the first match, for its context.
	const perPassage = 4
	pieces := cut(text, max(utf8.UTFMax, (limit-2*len(ellipsis))/perPassage))
	found := make([][]string, len(pieces))
	for i, piece := range pieces {
		found[i] = q.Shared(Text{Body, piece})
	}
	first, most := 0, 0
	for i := range pieces {
		within := slices.Concat(found[i:min(i+perPassage-1, len(found))]...)
		slices.Sort(within)
		if count := len(slices.Compact(within)); count > most && len(found[i]) > 0 {
			first, most = max(0, i-1), count
		}
	}
	passage := ""
	if first > 0 {
		passage = ellipsis
	}
	for _, piece := range pieces[first:] {
		if len(passage)+len(piece)+len(ellipsis) > limit {
			return strings.TrimSuffix(passage, " ") + ellipsis
		}
		passage += piece
	}
	return passage
}

// cut parts text into pieces of at most size bytes, after a space where there is one.
func cut(text string, size int) (pieces []string) {
	for len(text) > size {
		end := strings.LastIndexByte(text[:size], ' ') + 1
		if end == 0 {
			end = size
			for end > 1 && !utf8.RuneStart(text[end]) {
				end--
			}
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return append(pieces, text)
}
