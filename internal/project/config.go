package project

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/yesno"
)

// Config is a project's Session Config.
type Config struct {
	File string // that holds the section; empty when none does

	Persistence  bool
	MemoryBanner bool
	// NoticesOff hides the lines that tell of a save or a recall.
	NoticesOff bool
	// Telemetry is false when the project turned it off. It cannot turn it on.
	Telemetry bool
	// PastOff is true when past.enabled is false, or cannot be read.
	PastOff bool

	SurfaceTopN  int
	ExpiryDays   int
	Decay        bool
	HalfLifeDays float64
	FloorFactor  float64

	Check

	// Problems are the files and values that could not be read. Those keep their defaults.
	Problems []error
}

// Check holds the settings of the session check, which owner.yaml can give too.
type Check struct {
	SessionBanner string // "full", "brief", or empty when not set
	BannerGate    bool
	Ignore        []string
}

// DefaultConfig is what holds where a project says nothing.
func DefaultConfig() Config {
	return Config{
		Persistence: true, MemoryBanner: true, Telemetry: true,
		SurfaceTopN: 15, ExpiryDays: 30, Decay: true, HalfLifeDays: 90, FloorFactor: 0.1,
	}
}

// Config reads the first of CLAUDE.md and AGENTS.md that has the section.
// For the host "codex", AGENTS.md comes first.
func (p Project) Config(host string) Config {
	config := DefaultConfig()
	if p.Root == "" {
		return config
	}
	names := []string{"CLAUDE.md", "AGENTS.md"}
	if host == "codex" {
		names = []string{"AGENTS.md", "CLAUDE.md"}
	}
	var first []setting
	for _, name := range names {
		text, err := p.ReadText(name, store.MaxConfig)
		if err != nil && !store.Missing(err) {
			config.Problems = append(config.Problems, err)
		}
		settings, hasSection := parseInstructions(name, text)
		if hasSection {
			config.File, first = name, settings
			break
		}
		if first == nil {
			first = settings
		}
	}
	for _, found := range first {
		if found.cutOff > 0 {
			if ours := new(Config).set(found.key, "") != nil; ours {
				config.Problems = append(config.Problems, &store.FileError{Path: found.file, Line: found.line, Err: fmt.Errorf(
					"%s does not count, since the heading on line %d ends the Session Config; write a comment as <!-- … -->", found.key, found.cutOff)})
			}
		} else if err := config.set(found.key, withoutRemark(found.value)); err != nil {
			config.Problems = append(config.Problems, found.problem(err))
		}
	}
	return config
}

// withoutRemark takes the value out of "false (for now)", "false." and "6 (deep: 18)".
func withoutRemark(value string) string {
	value, _, _ = strings.Cut(value, " (")
	return unquote(strings.TrimRight(value, ".,;"))
}

// set ignores a key that it does not know: the section is shared with other tools.
func (c *Config) set(key, value string) error {
	switch key {
	case "persistence":
		return setSwitch(&c.Persistence, value)
	case "memory.banner.enabled", "memory.banner":
		return setSwitch(&c.MemoryBanner, value)
	case "telemetry.enabled", "telemetry":
		c.Telemetry = false // also when the value cannot be read
		return setSwitch(&c.Telemetry, value)
	case "memory.notices.enabled", "memory.notices":
		return setHidden(&c.NoticesOff, value)
	case "past.enabled", "past":
		return setOff(&c.PastOff, value)
	case "learnings-surface-top-n":
		return setCount(&c.SurfaceTopN, value, 0)
	case "learning-expiry-days":
		return setCount(&c.ExpiryDays, value, 1)
	case "evolve.decay-enabled", "evolve.decay.enabled":
		return setSwitch(&c.Decay, value)
	case "evolve.decay-half-life-days", "evolve.decay.half-life-days":
		return setNumber(&c.HalfLifeDays, value, math.SmallestNonzeroFloat64, math.MaxFloat64, "a number above 0")
	case "evolve.decay-floor-factor", "evolve.decay.floor-factor":
		return setNumber(&c.FloorFactor, value, 0, 1, "a number from 0 to 1")
	}
	return c.Check.set(key, value)
}

func (c *Check) set(key, value string) error {
	switch key {
	case "session-banner":
		if value = strings.ToLower(value); value != "full" && value != "brief" {
			return errors.New("full or brief")
		}
		c.SessionBanner = value
	case "session-banner-gate":
		return setSwitch(&c.BannerGate, value)
	case "check.ignore":
		for id := range strings.SplitSeq(strings.Trim(value, "[]"), ",") {
			if id = unquote(id); id != "" {
				c.Ignore = append(c.Ignore, id)
			}
		}
	}
	return nil
}

// The setters return what the value should have been.

func setSwitch(field *bool, value string) error {
	yes, ok := yesno.Parse(value)
	if !ok {
		return errors.New("true or false")
	}
	*field = yes
	return nil
}

// setHidden is for a switch that is on unless it is clearly off.
func setHidden(off *bool, value string) error {
	on := true
	err := setSwitch(&on, value)
	*off = !on
	return err
}

// setOff is for a switch that guards privacy, where doubt means no.
func setOff(off *bool, value string) error {
	on := false
	err := setSwitch(&on, value)
	*off = !on
	return err
}

func setNumber(field *float64, value string, least, most float64, want string) error {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(number) || number < least || number > most {
		return errors.New(want)
	}
	*field = number
	return nil
}

func setCount(field *int, value string, least int) error {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || number != math.Trunc(number) || number < float64(least) || number > 100_000 {
		return errors.New("a whole number from " + strconv.Itoa(least) + " to 100000")
	}
	*field = int(number)
	return nil
}
