package anywhere

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// registry is agent-models.json: the model that each family of agents should run, by role.
type registry struct {
	families map[string]row
	roles    map[string]map[string]row
}

// row maps keys such as "model" and "effort" to their values.
type row map[string]string

// want returns a family's value for key in a role, which overlays the family's own row.
func (r registry) want(role, family, key string) string {
	return cmp.Or(r.roles[role][family][key], r.families[family][key])
}

func parseRegistry(name, text string) (registry, error) {
	var file struct {
		Schema   json.RawMessage           `json:"schema"`
		Families map[string]row            `json:"families"`
		Roles    map[string]map[string]row `json:"roles"`
	}
	var keys store.Object
	if err := store.UnmarshalFile(name, []byte(text), &file); err != nil {
		return registry{}, err
	}
	if err := store.UnmarshalFile(name, []byte(text), &keys); err != nil {
		return registry{}, err
	}
	for _, member := range keys {
		if !slices.Contains([]string{"schema", "about", "families", "roles"}, member.Key) {
			return registry{}, fmt.Errorf("unknown key %q", member.Key)
		}
	}
	if string(file.Schema) != "1" {
		return registry{}, errors.New("schema must be 1")
	}
	parsed := registry{file.Families, file.Roles}
	return parsed, parsed.validate()
}

func (r registry) validate() error {
	for _, family := range []string{"claude", "codex", "agy"} {
		if _, ok := r.families[family]; !ok {
			return fmt.Errorf("families.%s is missing", family)
		}
	}
	for _, family := range sortedKeys(r.families) {
		own := r.families[family]
		if err := own.validate(family); err != nil {
			return fmt.Errorf("families.%s: %w", family, err)
		}
		if own["model"] == "" || own["effort"] == "" {
			return fmt.Errorf("families.%s needs a model and an effort", family)
		}
	}
	for _, role := range sortedKeys(r.roles) {
		if err := validateRole(role, r.roles[role]); err != nil {
			return err
		}
	}
	return nil
}

func validateRole(role string, rows map[string]row) error {
	if !slices.Contains([]string{"interactive", "reviewer", "premium", "worker", "prun-worker", "advisor"}, role) {
		return fmt.Errorf("unknown role %q", role)
	}
	for _, family := range sortedKeys(rows) {
		if err := rows[family].validate(family); err != nil {
			return fmt.Errorf("roles.%s.%s: %w", role, family, err)
		}
		if role == "advisor" && (family != "claude" || rows[family]["effort"] != "") {
			return errors.New("roles.advisor takes only a Claude model")
		}
	}
	return nil
}

func (r row) validate(family string) error {
	efforts := effortsOf(family)
	if efforts == nil {
		return errors.New("unknown family")
	}
	for _, key := range sortedKeys(r) {
		agyOnly := key == "fallback_model" || key == "fallback_effort" || key == "second_model"
		switch value := r[key]; {
		case key != "model" && key != "effort" && (!agyOnly || family != "agy"):
			return fmt.Errorf("unknown key %q", key)
		case strings.HasSuffix(key, "effort") && !slices.Contains(efforts, value):
			return fmt.Errorf("%s %q is not one of %s", key, value, strings.Join(efforts, ", "))
		case value == "" || strings.Trim(strings.ToLower(value), "abcdefghijklmnopqrstuvwxyz0123456789._:/-") != "":
			return fmt.Errorf("%s %q is not a model's name", key, value)
		}
	}
	return nil
}

func effortsOf(family string) []string {
	switch family {
	case "claude":
		return []string{"low", "medium", "high", "xhigh", "max"}
	case "codex":
		return []string{"minimal", "low", "medium", "high", "xhigh", "max", "ultra"}
	case "agy":
		return []string{"low", "medium", "high"}
	case "grok":
		return []string{"low", "medium", "high", "xhigh"}
	}
	return nil
}

// sortedKeys makes the first fault that is found the same one every time.
func sortedKeys[Map ~map[string]Value, Value any](m Map) []string {
	return slices.Sorted(maps.Keys(m))
}
