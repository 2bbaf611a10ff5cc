package check

import (
	"errors"
	"os"
	"path"

	"github.com/sessionorchestrator/session-orchestrator/internal/check/anywhere"
	"github.com/sessionorchestrator/session-orchestrator/internal/check/finding"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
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

func (r *reading) skills() []finding.Finding {
	var problems []finding.Finding
	skills, seen := Skills{Buckets: []Bucket{}}, map[string]bool{}
	for _, place := range anywhere.SkillBuckets() {
		names, err := skillsIn(r.root.Project, place[1])
		if err != nil {
			problems = append(problems, finding.Unreadable("skills-unreadable", finding.Advice, err))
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
	r.Skills = skills
	return problems
}

// skillsIn also returns an error for a link out of the project, which may be a skill that we cannot count.
func skillsIn(found project.Project, folder string) (skills []string, problem error) {
	entries, problem := found.List(folder)
	for _, entry := range entries {
		file, err := found.Resolve(path.Join(folder, entry.Name(), "SKILL.md"))
		if errors.Is(err, project.ErrOutside) {
			problem = err
		} else if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			skills = append(skills, entry.Name())
		}
	}
	return skills, problem
}
