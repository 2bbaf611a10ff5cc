package claims

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/banner"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/glob"
)

// Reasons for which a document gets no banner, and which need no warning.
var (
	ErrPristine = errors.New("it is pristine")
	ErrTampered = errors.New("its banner was edited by hand")
)

// StampOptions say how banners are written.
type StampOptions struct {
	Layout banner.Layout
	// KeepEdits leaves a banner that was edited by hand.
	KeepEdits bool
}

// Stamp brings the banner of each document in the report up to date, and notes there what it did.
// It goes on after a file that it cannot write.
func (s *Store) Stamp(r *Report, options StampOptions) error {
	unlock, err := s.lock()
	if err != nil {
		return err
	}
	defer unlock()
	var targets []string
	sharing := map[string][]*DocumentReport{} // documents that are links to one file have one banner
	for _, d := range r.Documents {
		target := s.target(d.Path)
		if sharing[target] == nil {
			targets = append(targets, target)
		}
		sharing[target] = append(sharing[target], d)
	}
	var failures []error
	for _, target := range targets {
		failures = append(failures, s.stampFile(target, sharing[target], options))
	}
	return errors.Join(failures...)
}

func (s *Store) stampFile(target string, documents []*DocumentReport, options StampOptions) error {
	skip := func(reason error) error {
		for _, d := range documents {
			d.Skipped = reason
		}
		return nil
	}
	if slices.ContainsFunc(documents, func(d *DocumentReport) bool { return s.pristine(d.Document) }) {
		return skip(ErrPristine)
	}
	// A link must not bring a banner into a file that is no document, and that no claim names.
	if !banner.IsProse(target) && !slices.ContainsFunc(documents, func(d *DocumentReport) bool { return path.Base(clean(d.Path)) == path.Base(target) }) {
		return skip(&store.FileError{Path: documents[0].Path, Err: fmt.Errorf("is a link to %s, which is no document", target)})
	}
	// Read anew, under the lock: verifiers may have run for minutes since the check.
	location, text, encoding, err := s.readExactly(target)
	if err != nil {
		return skip(err)
	}
	merged, err := banner.Merged(target, text, s.config.Nonce)
	if err != nil {
		return skip(err)
	}
	document, content := banner.Parse(target, merged, s.config.Nonce), s.content(documents, options.Layout)
	if info, err := os.Stat(location); err == nil && info.Mode()&0o111 != 0 {
		document.MayRun()
	}
	if options.KeepEdits && document.Tampered() {
		return skip(ErrTampered)
	}
	stamped, action, err := document.Stamp(content)
	switch {
	case err != nil:
		return skip(&store.FileError{Path: target, Err: err})
	case action != banner.Noop || merged == text:
	case document.Stamped():
		action = banner.Replace
	default:
		action = banner.Remove
	}
	if action != banner.Noop {
		if err := store.WriteFile(location, store.Shared, encoding.Encode([]byte(stamped))); err != nil {
			return err
		}
		document = banner.Parse(target, stamped, s.config.Nonce)
	}
	for _, d := range documents {
		d.noteStamp(document, action, content.Status)
	}
	return nil
}

func (d *DocumentReport) noteStamp(stamped *banner.Document, action banner.Action, status string) {
	d.Action, d.Stamped = action, stamped.Stamped()
	if stamped.HoldsStatus() {
		d.Status = status
	}
	for _, v := range d.Verdicts {
		if v.Doc.Line > 0 {
			v.Doc.Line = stamped.Line(v.Doc.start)
		}
	}
}

// readExactly reads a file only if its text can be written back byte for byte.
func (s *Store) readExactly(target string) (location, text string, encoding store.Encoding, err error) {
	if location, err = s.Tree.Resolve(target); err != nil {
		return "", "", encoding, err
	}
	raw, err := store.ReadFile(location, store.MaxSource)
	if err != nil {
		return "", "", encoding, err
	}
	decoded, encoding := store.Decode(raw)
	if encoding.Wide() && !bytes.Equal(encoding.Encode(decoded), raw) {
		err = &store.FileError{Path: target, Err: errors.New("not valid UTF-16")}
	}
	return location, string(decoded), encoding, err
}

func (s *Store) content(documents []*DocumentReport, layout banner.Layout) banner.Content {
	content := banner.Content{Layout: layout}
	for _, d := range documents {
		for _, v := range d.Suspects() {
			content.Entries = append(content.Entries, banner.Entry{Status: v.Suspicion(), ID: v.PropositionID, Text: v.Sentence()})
		}
		content.Entries = append(content.Entries, s.notices(d.Document)...)
		if s.instructs(d.Path) {
			content.Command = Command + " status --doc " + self.ShellWord(clean(d.Path))
		}
	}
	if len(content.Entries) > 0 {
		content.Status = slices.MinFunc(content.Entries, func(a, b banner.Entry) int { return worstFirst(a.Status, b.Status) }).Status
	}
	return content
}

func (s *Store) notices(d *Document) []banner.Entry {
	notice := func(id, text string) banner.Entry {
		return banner.Entry{Status: d.mark(), ID: id, Text: text, Notice: true}
	}
	var notices []banner.Entry
	switch d.Lifecycle {
	case Superseded:
		notices = append(notices, notice(d.ID, "This document has been superseded."))
	case Retracted:
		notices = append(notices, notice(d.ID, "The author withdrew this document."))
	case Amended:
		for _, id := range d.amendedPropositions() {
			text := "This statement has been amended."
			if p, ok := s.propositions.byID[id]; ok {
				text = p.Text
			}
			notices = append(notices, notice(id, text))
		}
	}
	return notices
}

func (d *Document) amendedPropositions() []string {
	var ids []string
	for _, edge := range d.Edges {
		if edge.Type == amendedBy {
			ids = append(ids, edge.Propositions...)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// instructs reports whether agents load a file in every session, where each line has a cost.
func (s *Store) instructs(file string) bool {
	globs := s.config.InstructionFiles
	if globs == nil {
		globs = []string{"CLAUDE.md", "AGENTS.md", ".cursorrules", ".github/copilot-instructions.md"}
	}
	return glob.MatchAny(globs, clean(file)) || glob.MatchAny(globs, path.Base(clean(file)))
}

func (s *Store) pristine(d *Document) bool {
	globs := s.config.Pristine
	if d.Pristine || len(globs) == 0 {
		return d.Pristine
	}
	return glob.MatchAny(globs, clean(d.Path)) || glob.MatchAny(globs, s.target(d.Path))
}
