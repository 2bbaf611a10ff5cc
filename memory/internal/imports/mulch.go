package imports

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

func readMulch(r *reader, path string) {
	root := descend(path, ".mulch/expertise", "expertise", ".mulch")
	if filepath.Base(root) == ".mulch" { // it has no expertise yet, and its archive is not wanted
		return
	}
	bases := mulchBases(r, root)
	var entries []Entry
	superseded := map[string]bool{}
	r.each(root, ".jsonl", func(file, _ string) {
		r.lines(file, func(line int, object store.Value) {
			row := recordOf(object)
			switch status := row.word("status"); {
			case row("type") == "":
				r.fault(line, "not a record of mulch: it has no type")
			case status == "draft" || status == "deprecated" || status == "archived":
				r.skip(status)
			default:
				e := mulchEntry(object, row, cmp.Or(bases[row.word("type")], row.word("type")))
				e.Created = cmp.Or(r.date(line, row, "recorded_at"), r.changed)
				entries = append(entries, e)
				for _, id := range row.list("supersedes") {
					superseded[id] = id != e.Origin
				}
			}
		})
	})
	for _, e := range entries {
		if superseded[e.Origin] {
			r.skip("superseded")
		} else {
			r.add(e)
		}
	}
}

func mulchEntry(object store.Value, row record, base string) Entry {
	e := Entry{
		Subject: cmp.Or(row("name"), row("title")), Origin: row("id"),
		Insight: joined("\n", row("content"), row("description"), row("rationale")),
		Files:   slices.Concat(row.list("files"), row.list("dir_anchors"), recordOf(row.value("evidence")).list("file")),
	}
	e.Type = map[string]string{
		"convention": "convention", "pattern": "pattern", "failure": "gotcha", "decision": "architecture-pattern", "guide": "workflow-pattern",
	}[base]
	var custom, evidence []string
	for key, value := range object.Members() {
		switch strings.ToLower(key) {
		case "type", "id", "name", "title", "content", "description", "rationale", "resolution", "classification", "recorded_at", "status":
		case "evidence":
			for key, value := range value.Members() {
				evidence = append(evidence, labelled(key, textOf(value)))
			}
		default:
			custom = append(custom, labelled(key, value.Text()))
		}
	}
	if e.Insight == "" {
		e.Insight, custom = joined("\n", custom...), nil
	}
	e.Insight = joined("\n", e.Insight, labelled("Resolution", row("resolution")))
	e.Evidence = joined("; ", slices.Concat(evidence, custom, []string{labelled("tags", row.list("tags")...)})...)
	return e
}

// mulchBases returns the built-in type that each of a project's own extends.
func mulchBases(r *reader, root string) map[string]string {
	const name = "mulch.config.yaml"
	bases := map[string]string{}
	for _, file := range firstOf(filepath.Join(root, "..", name), filepath.Join(root, "..", "..", name)) {
		var config struct {
			Types map[string]struct{ Extends string } `yaml:"custom_types"`
		}
		if text, ok := r.text(file, store.MaxConfig); ok && yaml.Unmarshal([]byte(text), &config) != nil {
			r.fault(0, "not valid YAML, so records of custom types come in as notes")
		}
		for name, custom := range config.Types {
			bases[strings.ToLower(name)] = strings.ToLower(custom.Extends)
		}
	}
	return bases
}
