package anywhere

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

const (
	lockFile    = configFolder + "/pack-lock.json"
	corePack    = "aa-core-skills"
	verifyPacks = "run `anywhere-agents pack verify --fix`"
)

type lock struct {
	Packs map[string]locked `json:"packs"`
}

type locked struct {
	URL    string `json:"source_url"`
	Ref    string `json:"requested_ref"`
	Commit string `json:"resolved_commit"`
	Head   string `json:"latest_known_head"`
}

// Packs counts the user's packs that the project lacks, and the updates that its lock knows of.
// The counts stand alone, and one that cannot be made gives a reason, never zero.
func (r Root) Packs(env *project.Env) []finding.Finding {
	if r.Kind != Consumer {
		return nil
	}
	pinned, lockErr := r.readLock()
	gaps, problems := r.gaps(env, pinned)
	if store.Missing(lockErr) {
		lockErr = errors.New("no update evidence (" + lockFile + " is absent)")
	}
	var reasons []string
	for _, err := range append(problems, lockErr) {
		if err != nil && !slices.Contains(reasons, err.Error()) {
			reasons = append(reasons, err.Error())
		}
	}
	var findings []finding.Finding
	add := func(id string, severity finding.Severity, text string) {
		findings = append(findings, finding.Finding{ID: id, Severity: severity, Text: text, Fix: verifyPacks})
	}
	if len(reasons) > 0 {
		add("packs-unavailable", finding.Warning, "pack checks unavailable ("+strings.Join(reasons, "; ")+")")
		findings[0].Fix = "correct any file that is named, then " + verifyPacks
	}
	if gaps > 0 {
		add("packs-not-deployed", finding.Warning, fmt.Sprintf("⚠ %d user-level pack(s) not deployed", gaps))
	}
	if updates := pinned.updates(); updates > 0 {
		add("packs-updates", finding.Advice, fmt.Sprintf("ℹ %d pack update(s) available", updates))
	}
	return findings
}

func (r Root) readLock() (lock, error) {
	var file struct {
		Packs map[string]locked `json:"packs"`
		Data  lock              `json:"data"`
	}
	switch err := r.readJSON(lockFile, &file); {
	case err != nil:
		return lock{}, err
	case file.Data.Packs != nil:
		return file.Data, nil
	case file.Packs == nil:
		return lock{}, &store.FileError{Path: lockFile, Err: errors.New(`has no "packs"`)}
	}
	return lock{file.Packs}, nil
}

func (l lock) updates() int {
	count := 0
	for _, entry := range l.Packs {
		if entry.Commit != "" && entry.Head != "" && entry.Commit != entry.Head {
			count++
		}
	}
	return count
}

// gaps returns no count where it returns a reason.
func (r Root) gaps(env *project.Env, pinned lock) (count int, reasons []error) {
	wanted, err := userPacks(env)
	deployed, reasons := r.projectPacks(env, pinned)
	if err != nil {
		reasons = append([]error{err}, reasons...)
	}
	if len(reasons) > 0 {
		return 0, reasons
	}
	for _, row := range wanted {
		if deployed[row.name] != row {
			count++
		}
	}
	return count, nil
}

func isDefault(row pack) bool {
	return row.url == "" && (row.name == stylePack || row.name == corePack)
}

func userPacks(env *project.Env) ([]pack, error) {
	folder := env.Dirs.ConfigHome
	if appData := env.Getenv("APPDATA"); runtime.GOOS == "windows" && filepath.IsAbs(appData) {
		folder = appData
	}
	list, err := readPackList(project.Under(folder, "anywhere-agents", "config.yaml"), store.ReadText)
	var packs []pack
	for _, row := range list.packs {
		if isDefault(row) {
			row = bundled(row.name)
		}
		if !slices.ContainsFunc(packs, func(earlier pack) bool { return earlier.name == row.name }) {
			packs = append(packs, row)
		}
	}
	return packs, err
}

func (r Root) projectPacks(env *project.Env, pinned lock) (packs map[string]pack, reasons []error) {
	packs = map[string]pack{stylePack: {name: stylePack}}
	if !strings.EqualFold(strings.TrimSpace(env.Getenv("AGENT_CONFIG_HOST")), "codex") {
		packs[corePack] = pack{name: corePack}
	}
	for _, name := range []string{"agent-config.yaml", "agent-config.local.yaml"} {
		list, err := readPackList(name, r.ReadText)
		if err != nil {
			return nil, []error{err}
		}
		if list.given && len(list.packs) == 0 {
			clear(packs)
		}
		for _, row := range list.packs {
			packs[row.name] = row
		}
	}
	for _, name := range []string{stylePack, corePack} {
		if !isDefault(packs[name]) {
			continue
		}
		var err error
		if packs[name], err = r.identify(name, pinned); err != nil {
			reasons = append(reasons, err)
		}
	}
	return packs, reasons
}

// identify says what a default pack really is: what the lock recorded, or else the manifest.
func (r Root) identify(name string, pinned lock) (pack, error) {
	switch entry := pinned.Packs[name]; entry.URL {
	case "":
	case bundledURL:
		return bundled(name), nil
	default:
		return pack{name, normalURL(entry.URL), entry.Ref}, nil
	}
	manifest, err := r.manifest()
	switch row, listed := manifest[name]; {
	case err != nil:
		return pack{}, err
	case !listed:
		return pack{}, fmt.Errorf("no identity recorded for bundled default '%s'", name)
	case row.url == "":
		return bundled(name), nil
	default:
		return row, nil
	}
}

func (r Root) manifest() (map[string]pack, error) {
	list, err := readPackList(r.upstream("bootstrap/packs.yaml"), r.ReadText)
	byName := map[string]pack{}
	for _, row := range list.packs {
		byName[row.name] = row
	}
	return byName, err
}
