package install

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/host"
	"github.com/sessionorchestrator/session-orchestrator/references"
	"github.com/sessionorchestrator/session-orchestrator/skills"
)

// sourceURL is where a link leads whose target is not installed with the skill.
const sourceURL = "https://github.com/sessionorchestrator/session-orchestrator/blob/main/"

// eachSkill places or clears every skill of a host, and clears those that an older version had.
func (in *Installer) eachSkill(h *host.Host, apply func(part string, files Files) (Action, error), result *Result) error {
	folder := filepath.Join(h.Folder(in.env), "skills")
	current, err := skillFiles(folder, skills.Files(), references.Pages())
	if err != nil {
		return err
	}
	for part := range in.receipt.Files {
		if _, still := current[part]; !still && filepath.Dir(part) == folder {
			current[part] = nil
		}
	}
	counts := map[Action]int{}
	for _, part := range slices.Sorted(maps.Keys(current)) {
		do := apply
		if current[part] == nil {
			do = in.Clear
		}
		var action Action
		if action, err = do(part, current[part]); err != nil {
			break
		}
		if counts[action]++; action == Kept {
			result.Changes = append(result.Changes, Change{Kept, "your own skill", part})
		}
	}
	delete(counts, Kept)
	for _, action := range slices.Sorted(maps.Keys(counts)) {
		result.Changes = append(result.Changes, Change{action, term.Count(counts[action], "skill"), folder})
	}
	return err
}

// skillFiles returns each skill's files by its folder under root. A skill stands alone
// there, so it gets a copy of the pages that it links to.
func skillFiles(root string, sources, pages fs.FS) (map[string]Files, error) {
	manifests, err := fs.Glob(sources, "*/SKILL.md")
	if err != nil {
		return nil, err
	}
	link := regexp.MustCompile(`\]\([^):#\s]+`)
	all := map[string]Files{}
	for _, manifest := range manifests {
		b := bundle{folder: filepath.Join(root, path.Dir(manifest)), files: Files{}, pages: pages, link: link}
		text, err := fs.ReadFile(sources, manifest)
		if err != nil {
			return nil, err
		}
		b.add("SKILL.md", "skills/"+manifest, text)
		all[b.folder] = b.files
	}
	return all, nil
}

// bundle is one skill as it is installed.
type bundle struct {
	folder string
	files  Files
	pages  fs.FS
	// link matches a Markdown link up to the end of its path, or of a URL's scheme.
	link *regexp.Regexp
}

// add gives the bundle the file name, which in the repository is source, and all that it links to.
func (b bundle) add(name, source string, text []byte) {
	installed := filepath.Join(b.folder, filepath.FromSlash(name))
	if _, done := b.files[installed]; done {
		return
	}
	b.files[installed] = text // so that pages may link to each other
	b.files[installed] = b.link.ReplaceAllFunc(text, func(link []byte) []byte {
		target := string(link[len("]("):])
		if !strings.ContainsAny(target, "./") {
			return link
		}
		target = path.Join(path.Dir(source), target)
		page, isPage := strings.CutPrefix(target, "references/")
		content, err := fs.ReadFile(b.pages, page)
		if !isPage || err != nil {
			return []byte("](" + sourceURL + target)
		}
		b.add(target, target, content)
		if path.Dir(name) == "references" {
			return []byte("](" + page)
		}
		return []byte("](" + target)
	})
}
