package anywhere

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// pack is a pack's identity: two rows that are equal mean the same content.
type pack struct{ name, url, ref string }

const bundledURL = "bundled:aa"

func bundled(name string) pack { return pack{name, bundledURL, "bundled"} }

// packList is the "packs" of one YAML file.
type packList struct {
	// given is false when the file, or the key, is not there.
	given bool
	packs []pack
}

func readPackList(name string, read func(string, int64) (string, error)) (packList, error) {
	text, err := read(name, store.MaxConfig)
	if store.Missing(err) {
		return packList{}, nil
	}
	if err != nil {
		return packList{}, err
	}
	return parsePackList(name, text)
}

// parsePackList walks nodes and decodes no more than it needs, so aliases cannot multiply.
func parsePackList(name, text string) (packList, error) {
	var document yaml.Node
	if err := project.UnmarshalYAML(name, text, &document); err != nil || len(document.Content) == 0 {
		return packList{}, err
	}
	refuse := func(at *yaml.Node, err error) (packList, error) {
		return packList{}, &store.FileError{Path: name, Line: at.Line, Err: err}
	}
	top := document.Content[0]
	rows := cmp.Or(child(top, "packs"), child(top, "rule_packs"))
	switch {
	case !isNull(top) && top.Kind != yaml.MappingNode:
		return refuse(top, errors.New(`expected "key: value" lines`))
	case isNull(rows):
		return packList{given: rows != nil}, nil
	case rows.Kind != yaml.SequenceNode:
		return refuse(rows, errors.New("packs must be a list"))
	case len(rows.Content) > maxPacks:
		return refuse(rows, fmt.Errorf("has over %d packs", maxPacks))
	}
	list := packList{given: true}
	for _, row := range rows.Content {
		found, err := parsePack(project.Dealias(row))
		if err != nil {
			return refuse(row, err)
		}
		list.packs = append(list.packs, found)
	}
	return list, nil
}

const maxPacks = 200

func parsePack(row *yaml.Node) (pack, error) {
	var wrong error
	text := func(key string, node *yaml.Node) string {
		if isNull(node) {
			return ""
		}
		if node.Kind != yaml.ScalarNode {
			wrong = fmt.Errorf("a pack's %s must be text", key)
		}
		return strings.TrimSpace(node.Value)
	}
	name, source := row, child(row, "source")
	if row.Kind == yaml.MappingNode {
		name = child(row, "name")
	}
	address := source
	if source != nil && source.Kind == yaml.MappingNode {
		address = cmp.Or(child(source, "url"), child(source, "repo"))
	}
	found := pack{
		name: text("name", name),
		url:  normalURL(text("source", address)),
		ref:  cmp.Or(text("ref", child(source, "ref")), text("ref", child(row, "ref")), text("ref", child(row, "default-ref"))),
	}
	if found.url != "" {
		found.ref = cmp.Or(found.ref, "main")
	}
	if wrong == nil && (found.name == "" || name.Tag != "!!str") {
		wrong = errors.New("a pack has no name")
	}
	return found, wrong
}

func isNull(node *yaml.Node) bool { return node == nil || node.Tag == "!!null" }

// child returns the value of key in a mapping, or nil.
func child(mapping *yaml.Node, key string) *yaml.Node {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return project.Dealias(mapping.Content[i+1])
		}
	}
	return nil
}

// normalURL spells the addresses of one repository alike.
func normalURL(address string) string {
	trim := func(path string) string { return strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".git") }
	lower := strings.ToLower(address)
	for _, prefix := range []string{"https://github.com/", "http://github.com/", "git@github.com:", "ssh://git@github.com/"} {
		if path, ok := strings.CutPrefix(lower, prefix); ok && strings.Count(trim(path), "/") == 1 {
			return "https://github.com/" + trim(path)
		}
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return address
	}
	parsed.Host, parsed.Path, parsed.RawPath = strings.ToLower(parsed.Host), trim(parsed.Path), ""
	return parsed.String()
}
