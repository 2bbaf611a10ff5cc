//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// warmUp runs are not counted. They fill our cache and the system's.
const warmUp = 2

// each calls measure with a fixture of the case's size, and prints the rows that it returns.
func (b *bench) each(cases []benchCase, header []string, measure func(benchCase, *fixture) ([]string, error)) error {
	fixtures := map[int]*fixture{}
	var rows [][]string
	var failures error
	for _, c := range cases {
		if fixtures[c.learnings] == nil {
			made, err := b.newFixture(c.learnings)
			if err != nil {
				return err
			}
			fixtures[c.learnings] = made
		}
		row, err := measure(c, fixtures[c.learnings])
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", c.name, err))
		}
		rows = append(rows, append([]string{c.name}, row...))
	}
	fmt.Print(term.Screen{}.Table(header, rows))
	return failures
}

func (b *bench) timeAll(cases []benchCase) error {
	return b.each(cases, []string{"CASE", "MEDIAN", "EMPTY", "RATIO", "TARGET", "PEAK"}, b.time)
}

func (b *bench) time(c benchCase, f *fixture) ([]string, error) {
	rounds := b.rounds
	if c.slow {
		rounds = max(1, rounds/10)
	}
	var ours, empty []time.Duration
	var peak int64
	for round := range warmUp + rounds {
		cmd, err := c.next(f)
		if err != nil {
			return nil, err
		}
		yardstick := f.command(b.empty)
		pair := []func() error{
			func() error { took, err := b.runOnce(cmd, c.want); ours = append(ours, took); return err },
			func() error { took, err := b.runOnce(yardstick, ""); empty = append(empty, took); return err },
		}
		if err := errors.Join(pair[round%2](), pair[1-round%2]()); err != nil {
			return nil, err
		}
		if round >= warmUp {
			peak = max(peak, peakBytes(cmd.ProcessState))
		}
	}
	took, base, target := median(ours[warmUp:]), median(empty[warmUp:]), ""
	if c.target > 0 {
		target = fmt.Sprintf("%g×", c.target)
	}
	return []string{
		fmt.Sprintf("%.2f ms", took), fmt.Sprintf("%.2f ms", base), fmt.Sprintf("%.2f×", took/base), target, fmt.Sprintf("%.0f MB", float64(peak)/1e6),
	}, nil
}

// runOnce times a process from fork to exit. Its streams are files, so no copying of ours is in that.
func (b *bench) runOnce(cmd *exec.Cmd, want string) (time.Duration, error) {
	var payload []byte
	if cmd.Stdin != nil {
		payload, _ = io.ReadAll(cmd.Stdin)
	}
	in, inErr := b.scratchFile(payload)
	out, outErr := b.scratchFile(nil)
	defer in.Close()
	defer out.Close()
	if err := errors.Join(inErr, outErr); err != nil {
		return 0, err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, out
	began := time.Now()
	err := cmd.Run()
	took := time.Since(began)
	if output, _ := io.ReadAll(io.NewSectionReader(out, 0, 1<<20)); err != nil || !strings.Contains(string(output), want) {
		return 0, fmt.Errorf("wanted success and %q, but got %v and:\n%.2000s", want, cmd.ProcessState, output)
	}
	return took, nil
}

func (b *bench) scratchFile(content []byte) (*os.File, error) {
	file, err := os.CreateTemp(b.dir, "stream")
	if err != nil {
		return nil, err
	}
	_, err = file.WriteAt(content, 0)
	return file, errors.Join(err, os.Remove(file.Name()))
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}

func peakBytes(ended *os.ProcessState) int64 {
	usage, _ := ended.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return usage.Maxrss
	}
	return usage.Maxrss << 10
}

func (b *bench) countAll(cases []benchCase) error {
	return b.each(cases, []string{"CASE", "INSTRUCTIONS", "BUDGET"}, b.count)
}

// count takes the least of a few runs: only the scheduler's idle spinning varies, and it only adds.
func (b *bench) count(c benchCase, f *fixture) ([]string, error) {
	profile := filepath.Join(b.dir, "callgrind.out")
	var counts []int
	for range warmUp + 3 {
		cmd, err := c.next(f)
		if err != nil {
			return nil, err
		}
		counted := f.command("valgrind", append([]string{"--tool=callgrind", "--callgrind-out-file=" + profile}, cmd.Args...)...)
		counted.Stdin, counted.Env = cmd.Stdin, append(cmd.Env, "GOMAXPROCS=1", "GODEBUG=asyncpreemptoff=1") //nolint:gocritic // cmd is not run
		if _, err := b.runOnce(counted, c.want); err != nil {
			return nil, err
		}
		text, err := os.ReadFile(profile)
		total := regexp.MustCompile(`(?m)^summary: (\d+)`).FindSubmatch(text)
		if total == nil {
			return nil, errors.Join(errors.New("callgrind gave no count"), err)
		}
		count, _ := strconv.Atoi(string(total[1]))
		counts = append(counts, count)
	}
	least := slices.Min(counts[warmUp:])
	row := []string{strconv.Itoa(least), strconv.Itoa(c.budget)}
	if least > c.budget {
		return row, errors.New("over its budget; GODEBUG=inittrace=1 shows what a dependency does at start-up")
	}
	return row, nil
}
