package pastcmd

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/past"
)

// progress shows a line that is rewritten on a terminal. Elsewhere it says once that a long wait has a reason.
func (a *app) progress() func(done, total int64) {
	const noticeable = 8 << 20
	onTerminal, shown := term.IsTerminal(a.Err), int64(-1)
	return func(done, total int64) {
		percent := done * 100 / total
		switch {
		case total < noticeable || percent == shown:
		case onTerminal && done == total:
			fmt.Fprint(a.Err, "\r"+ansi.EraseLineRight)
		case onTerminal:
			fmt.Fprintf(a.Err, "\rIndexing %d MB of transcripts: %d%%", total>>20, percent)
		case shown < 0:
			fmt.Fprintf(a.Err, "Indexing %d MB of transcripts; later runs read only what is new.\n", total>>20)
		}
		shown = percent
	}
}

func localTime(stored string) string {
	at, _ := store.ParseTime(stored)
	return at.Local().Format("2006-01-02 15:04")
}

func (a *app) table(sessions []past.Session) string {
	if len(sessions) == 0 {
		return ""
	}
	row := func(cells ...string) []string {
		if a.query.AllProjects {
			return cells
		}
		return slices.Delete(cells, 3, 4)
	}
	var rows [][]string
	for _, s := range sessions {
		rows = append(rows, row(a.shortID(s), localTime(s.StartedAt), s.Host, term.Scrub(filepath.Base(s.Dir)), cmp.Or(s.Title, s.Excerpt)))
	}
	return a.Screen.Table(row("ID", "STARTED", "HOST", "FOLDER", "ASKED"), rows)
}

// shortID cuts a UUID to a start that show takes. A script gets all of it.
func (a *app) shortID(s past.Session) string {
	if !a.Screen.Terminal || len(s.ID) != 36 || s.ID[8] != '-' || s.ID[13] != '-' {
		return s.ID
	}
	if s.ID[14] == '7' { // which starts with the time
		return s.ID[:13]
	}
	return s.ID[:8]
}

func (a *app) heading(s past.Session) string {
	facts := []string{a.Screen.Paint(term.Strong, localTime(s.StartedAt)), s.Host, s.Branch, s.Title}
	if s.Dir != a.Dir {
		facts = append(facts, term.Scrub(s.Dir))
	}
	return strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ")
}

func (a *app) results(sessions []past.Session) string {
	var results []string
	for _, s := range sessions {
		excerpt := []string{s.Excerpt}
		if a.Screen.Columns > 0 {
			excerpt = ui.WrapAtBlanks(s.Excerpt, a.Screen.Columns-2)
		}
		results = append(results, fmt.Sprintf("%s\n  %s\n  %s", a.heading(s), strings.Join(excerpt, "\n  "), a.Screen.Paint(term.Faint, cmp.Or(s.Resume, s.ID))))
	}
	return strings.Join(results, "\n\n")
}

func (a *app) conversation(s past.Session) string {
	parts := []string{a.heading(s) + "\n" + a.Screen.Paint(term.Faint, cmp.Or(s.Resume, s.ID))}
	for _, turn := range s.Turns {
		speaker := a.Screen.Paint(term.Accent, "You")
		if turn.Role == past.Model {
			speaker = a.Screen.Paint(term.Good, "Model")
		}
		parts = append(parts, fmt.Sprintf("%s %s\n  %s", speaker, a.Screen.Paint(term.Faint, localTime(turn.At)), indented(turn.Text)))
	}
	return strings.Join(parts, "\n\n")
}

func indented(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", "\n  "), "\n  \n", "\n\n")
}
