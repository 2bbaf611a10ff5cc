package claims

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/cache"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Stale returns the stale documents, the worst first. It writes nothing in the project. While no
// file has changed, the answer comes from the user's cache, at one stat for each.
func (p Place) Stale(env *project.Env) ([]StaleDocument, error) {
	kept := cache.Derived(project.Under(env.Dirs.Cache, "claims", p.Tree.Key()))
	if text, ok := kept.Load(); ok {
		if documents, ok := decodeSurvey(text, env.Now); ok {
			return documents, nil
		}
	}
	began := time.Now() // for files' times, which SO_NOW does not move
	s, err := openForVerdicts(p)
	if err != nil {
		return nil, err
	}
	report := s.Check(env.Now)
	documents := s.staleIn(report)
	// No list of files can show that a glob has gained one, or that what is gone has turned up in another.
	if !slices.ContainsFunc(report.Verdicts, func(v *Verdict) bool {
		return v.Scope != nil && len(v.Scope.Include) > 0 || strings.HasSuffix(v.Suspicion(), string(Orphaned))
	}) {
		kept.Save(s.encodeSurvey(documents, env.Now), append(s.sources(report), env.Program), began)
	}
	return documents, nil
}

// sources lists every file and folder on which a report depends.
func (s *Store) sources(r *Report) []string {
	dir := s.Dir()
	paths := []string{filepath.Join(dir, configName), filepath.Join(dir, unfinishedName), filepath.Join(dir, documentsFolder), filepath.Join(dir, claimsFolder)}
	for folder, files := range map[string]map[string]string{documentsFolder: s.documents.fileOf, claimsFolder: s.claims.fileOf} {
		for _, name := range files {
			paths = append(paths, filepath.Join(dir, folder, name))
		}
	}
	for _, path := range r.consulted {
		if filepath.IsLocal(path) {
			paths = append(paths, filepath.Join(s.Tree.Root, path))
		}
	}
	return paths
}

// encodeSurvey puts before the documents the two expiries between which they hold.
func (s *Store) encodeSurvey(documents []StaleDocument, now time.Time) string {
	from, until := int64(-1<<62), int64(1<<62)
	for _, c := range s.claims.all {
		if ttl, expires := store.ParseTime(c.TTL); expires && ttl.After(now) {
			until = min(until, ttl.UnixMilli())
		} else if expires {
			from = max(from, ttl.UnixMilli())
		}
	}
	var listed []byte
	if len(documents) > 0 {
		listed, _ = store.Marshal(documents) // strings and numbers always encode
	}
	return fmt.Sprintf("%d %d\n%s", from, until, listed)
}

func decodeSurvey(text string, now time.Time) (documents []StaleDocument, ok bool) {
	var from, until int64
	period, listed, _ := strings.Cut(text, "\n")
	if _, err := fmt.Sscan(period, &from, &until); err != nil || now.UnixMilli() < from || now.UnixMilli() >= until {
		return nil, false
	}
	ok = listed == "" || json.Unmarshal([]byte(listed), &documents) == nil
	return documents, ok
}
