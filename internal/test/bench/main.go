//go:build unix

// Command bench times whole processes of the program, interleaved with an empty Go program.
// Run it from the checkout; docs/reference/performance.md has the method.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

const module = "github.com/sessionorchestrator/session-orchestrator"

// bench is one run: its options, and the folder that holds its programs and fixtures.
type bench struct {
	rounds       int
	only, peer   string
	instructions bool
	keep         bool

	dir, program, empty string
	fixtures            map[size]*fixture
}

func main() {
	var b bench
	flag.IntVar(&b.rounds, "rounds", 200, "runs of each case")
	flag.StringVar(&b.only, "only", "", "run the cases whose name matches this regular expression")
	flag.StringVar(&b.peer, "node-plugin", "", "also time the Node plugin installed in this folder (Linux, Node 24 on PATH)")
	flag.StringVar(&b.program, "program", "", "time the program at this absolute path, in place of the checkout's")
	flag.BoolVar(&b.instructions, "instructions", false, "count instructions under callgrind, and fail over a budget")
	flag.BoolVar(&b.keep, "keep", false, "keep the programs and fixtures, for profiling")
	flag.Parse()
	if err := b.run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run() (err error) {
	if b.rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	if b.dir, err = os.MkdirTemp("", "so-bench"); err != nil {
		return err
	}
	if b.keep {
		fmt.Println("working in", b.dir)
	} else {
		defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	}
	only, err := regexp.Compile(b.only)
	if err != nil {
		return err
	}
	b.program, b.empty = cmp.Or(b.program, filepath.Join(b.dir, "session-orchestrator")), filepath.Join(b.dir, "empty")
	if err := b.build(); err != nil {
		return err
	}
	cases := slices.DeleteFunc(b.cases(), func(c benchCase) bool {
		return !only.MatchString(c.name) || b.instructions && b.only == "" && c.budget == 0
	})
	if len(cases) == 0 {
		return fmt.Errorf("no case matches %q", b.only)
	}
	if b.instructions {
		return b.countAll(cases)
	}
	return b.timeAll(cases)
}

// build uses the flags of a release.
func (b *bench) build() error {
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", b.dir, module+"/cmd/session-orchestrator", module+"/internal/test/bench/empty")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	return build.Run()
}
