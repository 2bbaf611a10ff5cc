// Package banner writes, finds and removes the warning at the top of a stale document.
//
// It works on text alone, and changes nothing but its own lines: a stamp
// that is cleared again leaves the bytes that were there before.
package banner

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
)

// Layout is how a banner shows in Markdown. In every other format it is a comment.
type Layout string

// The layouts.
const (
	Visible Layout = "visible" // an alert that a renderer shows
	Comment Layout = "comment" // seen in the raw file only
)

// Entry is one line of a banner.
type Entry struct {
	Status, ID, Text string
	// Notice marks an entry about the document itself, and not one of its claims.
	Notice bool
}

// Content is what a banner says. Without entries there is no banner.
type Content struct {
	Entries []Entry
	// Status goes into the front matter.
	Status string
	// Command, if set, stands in for the entries: it is how to list them.
	Command string
	// Layout applies to a new banner. One that is there keeps its own.
	Layout Layout
}

const (
	beginWord = "HIBI:BEGIN"
	endWord   = "HIBI:END"
	alert     = "[!WARNING]"
)

// lines returns what the banner says, before any comment or quotation mark.
func (c Content) lines() []string {
	if c.Command != "" {
		return []string{fmt.Sprintf("STALE — %d claim(s); run `%s`", len(c.Entries), c.Command)}
	}
	headline := "DOCUMENT STATUS — %d notice(s) — re-verify before trusting."
	if slices.ContainsFunc(c.Entries, func(e Entry) bool { return !e.Notice }) {
		headline = "STALE DOCUMENT — %d suspect claim(s) — re-verify before trusting."
	}
	lines := []string{fmt.Sprintf(headline, len(c.Entries))}
	for _, e := range slices.SortedStableFunc(slices.Values(c.Entries), func(a, b Entry) int { return cmp.Compare(a.ID, b.ID) }) {
		lines = append(lines, fmt.Sprintf("[%s] (%s) %s", e.Status, e.ID, e.Text))
	}
	return lines
}

// soundsLikeBody reports whether a line, without its comment prefix, could be one that we wrote.
func soundsLikeBody(line string) bool {
	text := strings.TrimPrefix(line, "> ")
	isEntry := strings.HasPrefix(text, "[") && (strings.Contains(text, "] (prop_") || strings.Contains(text, "] (doc_"))
	return isEntry || line == ">" || text == alert ||
		strings.HasPrefix(text, "STALE ") || strings.HasPrefix(text, "DOCUMENT STATUS ")
}

// body returns the lines between the sentinels, which the checksum covers.
func (d *Document) body(c Content, layout Layout) []string {
	lines := c.lines()
	for i, line := range lines {
		lines[i] = d.format.defuse(line, layout, d.asciiOnly())
	}
	if layout != Visible {
		return lines
	}
	if c.Command != "" {
		return []string{"> " + lines[0]}
	}
	quoted := []string{"> " + alert, "> " + lines[0], ">"}
	for _, line := range lines[1:] {
		quoted = append(quoted, "> "+line)
	}
	return quoted
}

// render returns the banner without a final line end.
func (d *Document) render(body []string, layout Layout, lineEnd string) string {
	begin := fmt.Sprintf("%s v1 %s", beginWord, d.nonce)
	end := fmt.Sprintf("%s v1 %s sha=%s", endWord, d.nonce, checksum(body))
	s := d.format.style
	if layout == Visible {
		s = d.format.sentinelStyle()
		begin, end = s.open+" "+begin+" "+s.close, s.open+" "+end+" "+s.close
	}
	lines := slices.Concat([]string{begin}, body, []string{end})
	if layout != Visible && s.open != "" {
		lines = slices.Concat([]string{s.open}, lines, []string{s.close})
	}
	prefix := ""
	if s.prefix != "" {
		prefix = s.prefix + " "
	}
	return prefix + strings.Join(lines, lineEnd+prefix)
}

func checksum(body []string) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(strings.Join(body, "\n"))) // a hash takes every write
	return fmt.Sprintf("%08x", hash.Sum32())
}
