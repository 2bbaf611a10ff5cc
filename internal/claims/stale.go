package claims

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims/banner"
)

// What a session is told of one document is bounded by these.
const (
	maxTold      = 8   // sentences
	maxToldBytes = 200 // in each
)

// StaleDocument is what a session is told of a document that cannot be trusted as it stands.
type StaleDocument struct {
	Path string
	// Target is Path with its links followed.
	Target string
	// Why is a few words, such as "2 claims to re-verify".
	Why string
	// Settled is set when nothing is left to do: it was replaced or withdrawn, and its banner says so.
	Settled bool
	// Sentences are the worst of those to re-verify, and Untold counts the others.
	Sentences []string
	Untold    int
}

// HasDocument reports, without reading the store, whether the file at a path is one of its
// documents. It returns the path as StaleDocument.Target has it.
func (p Place) HasDocument(path string) (target string, ok bool) {
	if info, err := os.Stat(filepath.Join(p.Tree.Root, path)); err != nil || info.IsDir() {
		return "", false // as most words of a command are
	}
	target = p.target(path)
	for _, id := range slices.Concat(documentIDs(path), []string{documentID(target)}) {
		if _, err := os.Lstat(filepath.Join(p.Dir(), documentsFolder, id+".json")); err == nil {
			return target, true
		}
	}
	return "", false
}

func (s *Store) staleIn(r *Report) []StaleDocument {
	reports := slices.DeleteFunc(slices.Clone(r.Documents), func(d *DocumentReport) bool {
		return d.Current() || len(d.faulty()) == 0 && !s.isFile(clean(d.Path))
	})
	slices.SortStableFunc(reports, func(a, b *DocumentReport) int { return worstFirst(a.worst(), b.worst()) })
	documents := make([]StaleDocument, len(reports))
	for i, d := range reports {
		doubted := d.doubted()
		documents[i] = StaleDocument{
			Path: clean(d.Path), Target: s.target(d.Path), Why: s.why(d), Untold: max(0, len(doubted)-maxTold),
			Settled: len(d.faulty()) == 0 && (d.Stamped || s.pristine(d.Document)),
		}
		for _, v := range doubted[:min(len(doubted), maxTold)] {
			documents[i].Sentences = append(documents[i].Sentences, v.told(banner.IsProse(documents[i].Target)))
		}
	}
	return documents
}

func (d *DocumentReport) faulty() []*Verdict {
	return slices.DeleteFunc(d.Suspects(), func(v *Verdict) bool { return v.Fault() == "" })
}

// doubted returns the claims that are wrong by themselves, and not just with their whole document.
func (d *DocumentReport) doubted() []*Verdict {
	amended := d.amendedPropositions()
	doubted := slices.DeleteFunc(d.Suspects(), func(v *Verdict) bool { return v.Fault() == "" && !slices.Contains(amended, v.PropositionID) })
	slices.SortStableFunc(doubted, func(a, b *Verdict) int {
		return cmp.Or(worstFirst(a.Suspicion(), b.Suspicion()), a.Doc.Line-b.Doc.Line)
	})
	return doubted
}

func (d *DocumentReport) worst() string {
	if doubted := d.doubted(); len(doubted) > 0 {
		return doubted[0].Suspicion()
	}
	return d.mark()
}

func (s *Store) why(d *DocumentReport) string {
	var reasons []string
	if successors := s.successors(d.Document); d.Lifecycle != Retracted && d.mark() != "" && len(successors) > 0 {
		reasons = append(reasons, d.mark()+" by "+term.CutBytes(term.Inert(term.List(successors, 2)), 120))
	} else if d.mark() != "" {
		reasons = append(reasons, d.mark())
	}
	if n := len(d.doubted()); n > 0 {
		reasons = append(reasons, term.Count(n, "claim")+" to re-verify")
	}
	return strings.Join(reasons, ", ")
}

// told is one line on a claim, with where to look on both sides. A store may name any file,
// such as .env, so only of a document is it told what the sentence has become.
func (v *Verdict) told(ofProse bool) string {
	sentence := v.Sentence()
	if !ofProse {
		sentence = oneLine(v.Doc.Text())
	}
	place := "sentence gone"
	if v.Doc.State != Orphaned {
		place = fmt.Sprintf("line %d", max(1, v.Doc.Line))
	}
	told := fmt.Sprintf("%s [%s] %s", place, v.Suspicion(), term.CutBytes(term.Inert(sentence), maxToldBytes))
	var against []string
	for _, side := range v.Code {
		against = append(against, side.Where())
	}
	if v.CodeState().Fresh() && len(v.ChangedEvidence) > 0 {
		against = v.ChangedEvidence
	}
	return told + " (" + term.CutBytes(term.Inert(strings.TrimPrefix(term.List(against, 2)+", "+v.ID, ", ")), 120) + ")"
}
