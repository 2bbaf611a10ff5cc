package mcp

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// A tool's parameters are both its schema and the check of a call.
type tool struct {
	name, title, description string
	readOnly                 bool
	parameters               []parameter
	run                      func(call) (string, error)
}

// kind is a type of JSON Schema.
type kind string

const (
	text  kind = "string"
	texts kind = "array"
	count kind = "integer"
	ratio kind = "number"
	flag  kind = "boolean"
)

type parameter struct {
	name        string
	kind        kind
	required    bool
	description string
	choices     []string
	// also are the names under which it is taken when it is not given by its own.
	also []string
}

type listing struct {
	Name        string      `json:"name"`
	Title       string      `json:"title"`
	Description string      `json:"description"`
	InputSchema schema      `json:"inputSchema"`
	Annotations annotations `json:"annotations"`
}

type schema struct {
	Type        kind         `json:"type"`
	Description string       `json:"description,omitempty"`
	Enum        []string     `json:"enum,omitempty"`
	Items       *schema      `json:"items,omitempty"`
	Properties  store.Object `json:"properties,omitempty"`
	Required    []string     `json:"required,omitempty"`
}

// annotations has each hint spelled out, since a tool without them counts as destructive and as reaching the network.
type annotations struct {
	ReadOnly    bool `json:"readOnlyHint"`
	Destructive bool `json:"destructiveHint"`
	Idempotent  bool `json:"idempotentHint"`
	OpenWorld   bool `json:"openWorldHint"`
}

func listings() (all []listing) {
	for _, t := range tools {
		input := schema{Type: "object"}
		for _, p := range t.parameters {
			property := schema{Type: p.kind, Description: p.description, Enum: p.choices}
			if p.kind == texts {
				property.Items = &schema{Type: text}
			}
			_ = input.Properties.Set(p.name, property) // it holds nothing but text
			if p.required {
				input.Required = append(input.Required, p.name)
			}
		}
		all = append(all, listing{t.name, t.title, t.description, input, annotations{ReadOnly: t.readOnly, Idempotent: t.readOnly}})
	}
	return all
}

// call is one use of a tool.
type call struct {
	arguments
	env       *project.Env
	sessionID string
}

// arguments have been checked. One that was not given reads as zero.
type arguments map[string]store.Value

// check refuses an argument that it does not know, so that a call never does less than the model thinks.
func (t tool) check(given store.Value) (arguments, error) {
	args := arguments{}
	for name, value := range given.Members() {
		if value != "null" && value != `""` {
			args[name] = value
		}
	}
	var names []string
	for _, p := range t.parameters {
		names = append(names, p.name)
		for _, other := range p.also {
			if args[p.name] == "" && args[other] != "" {
				args[p.name] = args[other]
				delete(args, other)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if !slices.Contains(names, name) {
			return nil, &term.Problem{What: t.name + " has no argument " + quoted(name), Next: "it takes " + strings.Join(names, ", ")}
		}
	}
	for _, p := range t.parameters {
		switch _, present := args[p.name]; {
		case p.required && (!present || args[p.name].IsString() && args.text(p.name) == ""):
			return nil, fmt.Errorf("%s is missing: %s", p.name, p.description)
		case present && !p.takes(args):
			return nil, fmt.Errorf("%s must be %s", p.name, p.wants())
		}
	}
	return args, nil
}

// takes lets a model quote a number or a yes, and give one text for a list.
func (p parameter) takes(args arguments) bool {
	switch value := args[p.name]; p.kind {
	case texts:
		return !slices.ContainsFunc(slices.Collect(value.Items()), func(item store.Value) bool { return !item.IsString() })
	case count:
		return args.number(p.name) >= 1
	case ratio:
		return args.number(p.name) > 0 && args.number(p.name) <= 1
	case flag:
		return yesno.Yes(args.text(p.name)) || yesno.No(args.text(p.name))
	default:
		return value.IsString() && (p.choices == nil || slices.Contains(p.choices, args.text(p.name)))
	}
}

func (p parameter) wants() string {
	if p.choices != nil {
		return term.OneOf(p.choices)
	}
	return map[kind]string{text: "a string", texts: "a list of strings", count: "a number from 1 up", ratio: "a number above 0, and at most 1", flag: "true or false"}[p.kind]
}

func (a arguments) text(name string) string {
	if a[name].IsString() {
		return strings.TrimSpace(a[name].Text())
	}
	return string(a[name])
}

func (a arguments) texts(name string) []string { return a[name].Texts() }

func (a arguments) number(name string) float64 {
	n, _ := strconv.ParseFloat(a.text(name), 64)
	return n
}
