package check

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/agent"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
	"github.com/sessionorchestrator/session-orchestrator/internal/store"
)

// Skills are the project's, by bucket. An earlier bucket hides a name in the later ones.
type Skills struct {
	// Known is false when a bucket could not be read, so that Count is too low.
	Known   bool     `json:"known"`
	Buckets []Bucket `json:"buckets"`
}

// Bucket is one folder of skills.
type Bucket struct {
	Name   string   `json:"name"`
	Skills []string `json:"skills"`
	// Shadowed are the skills here that an earlier bucket hides.
	Shadowed []string `json:"shadowed"`
}

// Count is the number of skills that are not hidden.
func (s Skills) Count() int {
	count := 0
	for _, bucket := range s.Buckets {
		count += len(bucket.Skills)
	}
	return count
}

func readSkills(found project.Project) (Skills, []error) {
	var problems []error
	skills, seen := Skills{Buckets: []Bucket{}}, map[string]bool{}
	for _, place := range [][2]string{{"local", "skills"}, {"pack", ".claude/skills"}, {"shared", ".agent-config/repo/skills"}} {
		names, err := skillsIn(found, place[1])
		if err != nil {
			problems = append(problems, err)
		}
		bucket := Bucket{Name: place[0], Skills: []string{}, Shadowed: []string{}}
		for _, name := range names {
			if seen[name] {
				bucket.Shadowed = append(bucket.Shadowed, name)
			} else {
				seen[name], bucket.Skills = true, append(bucket.Skills, name)
			}
		}
		if len(names) > 0 {
			skills.Buckets = append(skills.Buckets, bucket)
		}
	}
	skills.Known = len(problems) == 0
	return skills, problems
}

func skillsIn(found project.Project, folder string) ([]string, error) {
	names, err := listFolder(found, folder)
	return slices.DeleteFunc(names, func(name string) bool {
		file, err := found.Resolve(path.Join(folder, name, "SKILL.md"))
		if err != nil {
			return true
		}
		info, err := os.Stat(file)
		return err != nil || !info.Mode().IsRegular()
	}), err
}

// listFolder returns the sorted names in a folder of the project, and none where there is no folder.
func listFolder(found project.Project, rel string) ([]string, error) {
	if found.Root == "" || !agent.HasFolder(found, rel) {
		return nil, nil
	}
	resolved, err := found.Resolve(rel)
	if err != nil {
		return nil, err
	}
	folder, err := os.Open(resolved)
	if err != nil {
		return nil, &store.FileError{Path: rel, Err: errors.Unwrap(err)}
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(maxEntries + 1) // the error of an empty folder is io.EOF
	if len(names) > maxEntries {
		return nil, &store.FileError{Path: rel, Err: fmt.Errorf("has over %d entries", maxEntries)}
	}
	slices.Sort(names)
	return names, nil
}

// maxEntries bounds the skills in one bucket, and the workflows.
const maxEntries = 2000
