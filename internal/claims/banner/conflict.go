package banner

import (
	"errors"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// ErrConflict means that a merge has left our lines and the author's in one conflict.
var ErrConflict = errors.New("a merge conflict holds both the banner and other lines; resolve it first")

// A conflict is what git leaves between its markers.
type conflict struct {
	span
	ours, theirs string
}

// Merged returns a file's text without the merge conflicts that are only between banners, of which it keeps one.
// The error, with the text as it was, is for a conflict that is about more than that.
func Merged(path, text, nonce string) (string, error) {
	conflicts := formatOf(path, text).conflictsOverBanner(text, nonce)
	if len(conflicts) == 0 {
		return text, nil
	}
	var ours, theirs strings.Builder
	at := 0
	for _, c := range conflicts {
		ours.WriteString(text[at:c.start] + c.ours)
		theirs.WriteString(text[at:c.start] + c.theirs)
		at = c.end
	}
	merged := ours.String() + text[at:]
	if Parse(path, merged, nonce).Text != Parse(path, theirs.String()+text[at:], nonce).Text {
		return text, &store.FileError{Path: path, Line: 1 + strings.Count(text[:conflicts[0].start], "\n"), Err: ErrConflict}
	}
	return merged, nil
}

// conflictsOverBanner finds those that hold a line of ours. One in a Markdown code block is an example.
func (f format) conflictsOverBanner(text, nonce string) (found []conflict) {
	if !strings.Contains(text, "<<<<<<<") || !strings.Contains(text, nonce) {
		return nil
	}
	var (
		fence                 codeFence
		opener, base, divider line
		open, holdsOurs       bool
	)
	for at := lineAt(text, 0); at.start < len(text); at = lineAt(text, at.next) {
		switch {
		case !open && f.markdown && fence.holds(at.text):
		case strings.HasPrefix(at.text, "<<<<<<<"):
			opener, base, divider, open, holdsOurs = at, line{}, line{}, true, false
		case !open:
		case strings.HasPrefix(at.text, "|||||||") && base.next == 0 && divider.next == 0:
			base = at
		case len(at.text) == strings.IndexByte(opener.text+" ", ' ') && strings.Trim(at.text, "=") == "" && divider.next == 0:
			if divider = at; base.next == 0 {
				base = at
			}
		case strings.HasPrefix(at.text, ">>>>>>>") && divider.next > 0:
			if open = false; holdsOurs {
				found = append(found, conflict{span{opener.start, at.next}, text[opener.next:base.start], text[divider.next:at.start]})
			}
		default:
			said := strings.TrimPrefix(strings.TrimPrefix(at.text, f.style.prefix), " ")
			holdsOurs = holdsOurs || parseSentinel(at.text, nonce).word != "" || strings.HasPrefix(at.text, statusKey) ||
				said != ">" && said != "> "+alert && soundsLikeBody(said)
		}
	}
	return found
}
