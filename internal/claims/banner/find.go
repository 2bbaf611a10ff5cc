package banner

import "strings"

// maxLines bounds the search for the end of a banner.
const maxLines = 200_000

type span struct{ start, end int }

// block is a banner that is in a file. Its span stops before the last line end.
type block struct {
	span
	layout Layout
	body   []string
	// intact is false when someone has edited it.
	intact bool
}

// line is one line of a file, without its end.
type line struct {
	span
	text string
	next int
}

func lineAt(text string, start int) line {
	content, length := cutLine(text[start:])
	return line{span{start, start + len(content)}, content, start + length}
}

// sentinel is a line that opens or closes a banner.
type sentinel struct {
	word, prefix, sum string
	layout            Layout
}

func parseSentinel(text, nonce string) sentinel {
	before, rest, ok := strings.Cut(text, "HIBI:")
	if !ok {
		return sentinel{}
	}
	found := sentinel{prefix: strings.TrimSpace(before), layout: Comment}
	switch found.prefix {
	case "", "#", "//", "--", "%", ";;", "'", `"`, "!":
	case "<!--", "{/*":
		rest = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(rest), "-->"), "*/}")
		found.prefix, found.layout = "", Visible
	default:
		return sentinel{}
	}
	words := strings.Fields("HIBI:" + rest)
	if len(words) < 3 || !isVersion(words[1]) || words[2] != nonce {
		return sentinel{}
	}
	switch found.word = words[0]; {
	case found.word == beginWord && len(words) == 3:
	case found.word == endWord:
		found.sum = strings.TrimPrefix(strings.Join(words[3:], " "), "sha=")
	default:
		return sentinel{}
	}
	return found
}

func isVersion(word string) bool {
	digits, ok := strings.CutPrefix(word, "v")
	return ok && digits != "" && strings.Trim(digits, "0123456789") == ""
}

// findBlocks returns the banners of this nonce. A merge can leave more than one.
func (f format) findBlocks(text, nonce string) []block {
	last := strings.LastIndex(text, beginWord)
	if last < 0 {
		return nil
	}
	var (
		blocks []block
		fence  codeFence
		above  line
	)
	prologue := f.prologue(text)
	for at := lineAt(text, 0); at.start <= last; above, at = at, lineAt(text, at.next) {
		if f.markdown && at.start >= prologue && fence.holds(at.text) {
			continue
		}
		if found, ok := readBlock(text, at, nonce); ok {
			if strings.HasPrefix(strings.TrimSpace(at.text), beginWord) {
				found.includeWrapper(text, above)
			}
			blocks, at = append(blocks, found), lineAt(text, found.end)
		}
	}
	return blocks
}

// readBlock reads the banner that begins at a line, if one does.
func readBlock(text string, first line, nonce string) (block, bool) {
	begin := parseSentinel(first.text, nonce)
	if begin.word != beginWord {
		return block{}, false
	}
	found, last := block{layout: begin.layout}, first
	for at := lineAt(text, first.next); at.start < len(text) && len(found.body) < maxLines; at = lineAt(text, at.next) {
		mark := parseSentinel(at.text, nonce)
		if mark.word == endWord {
			found.intact, last = mark.sum == checksum(found.body), at
		}
		if mark.word != "" {
			break
		}
		said := strings.TrimPrefix(strings.TrimPrefix(at.text, begin.prefix), " ")
		// With its END deleted, a banner reaches as far as its lines are plainly ours.
		if last.next == at.start && soundsLikeBody(said) {
			last = at
		}
		// Formatters put blank lines around a quotation, which is no edit.
		if said != "" || begin.layout != Visible {
			found.body = append(found.body, said)
		}
	}
	found.span = span{first.start, last.end}
	return found, last != first
}

// includeWrapper widens b over the lines that open and close a comment which holds nothing else.
func (b *block) includeWrapper(text string, above line) {
	start, closer := above.start, "-->"
	switch opener := strings.TrimSpace(above.text); {
	case opener == "<!--":
	case strings.HasSuffix(above.text, "?><!--"): // an XML declaration with no line of its own
		start = above.end - len("<!--")
	case opener == "/*":
		closer = "*/"
	default:
		return
	}
	if below := lineAt(text, lineAt(text, b.end).next); strings.TrimSpace(below.text) == closer {
		b.span = span{start, below.end}
	}
}

// codeFence is the run of marks that opened a Markdown code block. A banner in one is an example.
type codeFence string

// holds takes the next line, and reports whether it belongs to a code block.
func (f *codeFence) holds(text string) bool {
	text = strings.TrimSpace(text)
	if *f != "" {
		if strings.HasPrefix(text, string(*f)) && strings.Trim(text, text[:1]) == "" {
			*f = ""
		}
		return true
	}
	if strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~") {
		if info := strings.TrimLeft(text, text[:1]); !strings.Contains(info, "`") {
			*f = codeFence(text[:len(text)-len(info)])
		}
	}
	return *f != ""
}
