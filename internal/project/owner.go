package project

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// Owner is owner.yaml: what the owner of this machine has set for every project.
type Owner struct {
	File string

	Language  string
	Nameplate string

	Fleet    bool
	Endpoint string
	Headers  map[string]string

	Check
	// RefreshVersions allows a daily look for newer versions of the hosts.
	RefreshVersions bool
	// PastOff is true when past.enabled is false, or cannot be read.
	PastOff bool
	// PastInDoubt names a file that may say no. Transcripts are then not used, but nothing is removed.
	PastInDoubt string
	// NoticesOff hides the lines that tell of a save or a recall.
	NoticesOff bool

	// Problems are why the file, or a value in it, could not be read. They never quote a header.
	Problems []error
}

// Owner reads owner.yaml. Each section stands alone: a fault in one leaves the others in force.
func (d Dirs) Owner() Owner {
	owner := Owner{File: Under(d.Config, "owner.yaml")}
	if owner.File == "" {
		return owner
	}
	text, err := store.ReadText(owner.File, store.MaxConfig)
	if store.Missing(err) {
		return owner
	}
	var document yaml.Node
	if err == nil {
		err = UnmarshalYAML(owner.File, text, &document)
	}
	switch {
	case err != nil:
		owner.Problems = append(owner.Problems, err)
	case len(document.Content) == 0 || document.Content[0].Tag == "!!null":
	case document.Content[0].Kind != yaml.MappingNode:
		owner.Problems = append(owner.Problems, &store.FileError{Path: owner.File, Line: document.Content[0].Line, Err: errors.New(`expected "key: value" lines`)})
	default:
		owner.walk("", document.Content[0])
		return owner
	}
	if len(owner.Problems) > 0 && (text == "" || strings.Contains(strings.ToLower(text), "past")) {
		owner.PastInDoubt = owner.File + ", which cannot be read"
	}
	return owner
}

// UnmarshalYAML decodes text that was read from path. A syntax error names its line.
func UnmarshalYAML(path, text string, value any) error {
	err := yaml.Unmarshal([]byte(text), value)
	if err == nil {
		return nil
	}
	failed := &store.FileError{Path: path}
	cause := strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " ")
	if _, err := fmt.Sscanf(cause, "line %d:", &failed.Line); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	failed.Err = fmt.Errorf("not valid YAML (%s)", cause)
	return failed
}

// walk descends only into our own sections, which also bounds what aliases can expand to.
func (o *Owner) walk(prefix string, mapping *yaml.Node) {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, node := prefix+normalKey(mapping.Content[i].Value), Dealias(mapping.Content[i+1])
		isSection := key == "owner" || key == "telemetry" || key == "check" || key == "header" || key == "past" || key == "memory" || key == "memory.notices"
		switch {
		case node.Tag == "!!null":
		case isSection && node.Kind == yaml.MappingNode:
			o.walk(key+".", node)
		case key == "telemetry" || key == "telemetry.headers" && node.Kind != yaml.MappingNode:
			o.Problems = append(o.Problems, &store.FileError{Path: o.File, Line: node.Line, Err: fmt.Errorf(`%s must hold indented "key: value" lines`, key)})
		default:
			if err := o.set(key, node); err != nil {
				o.Problems = append(o.Problems, setting{key: key, value: node.Value, file: o.File, line: node.Line}.problem(err))
			}
		}
	}
}

func (o *Owner) set(key string, node *yaml.Node) error {
	value := strings.TrimSpace(node.Value)
	switch key {
	case "owner.language":
		o.Language = strings.ToLower(value)
	case "header.name", "header.nameplate", "nameplate":
		o.Nameplate = value
	case "telemetry.enabled":
		// This one switch stands in for a person's consent, so only a real boolean turns it on.
		var on bool
		err := setSwitch(&on, value)
		if o.Fleet = on && node.Tag == "!!bool"; err != nil || on && !o.Fleet {
			return errors.New("exactly true, without quotes, to turn fleet mode on")
		}
	case "telemetry.endpoint":
		o.Endpoint = value
	case "telemetry.headers":
		o.Headers = map[string]string{}
		for i := 0; i+1 < len(node.Content); i += 2 {
			o.Headers[node.Content[i].Value] = Dealias(node.Content[i+1]).Value
		}
	case "memory.notices.enabled", "memory.notices":
		return setHidden(&o.NoticesOff, value)
	case "past.enabled", "past":
		return setOff(&o.PastOff, value)
	case "check.refresh":
		return setSwitch(&o.RefreshVersions, value)
	default:
		for _, item := range node.Content {
			value += "," + item.Value
		}
		return o.Check.set(key, value)
	}
	return nil
}

// Dealias returns the node that an alias stands for, and any other node as it is.
func Dealias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
