//go:build unix

package main

import (
	"cmp"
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
	"syscall"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
)

// warmUp runs are not counted. They fill our cache and the system's.
const warmUp = 2

// prepare returns a case's next command, and the fixture of its size in which that runs.
func (b *bench) prepare(c benchCase) (cmd *exec.Cmd, f *fixture, err error) {
	size := size{c.learnings, cmp.Or(c.sessions, sessionCount), c.transcripts, c.files}
	if f = b.fixtures[size]; f == nil || f.worn() {
		if f, err = b.newFixture(size); err != nil {
			return nil, nil, err
		}
		b.fixtures[size] = f
	}
	f.rounds++
	cmd, err = c.next(f)
	return cmd, f, err
}

// each prints the row that measure returns for each case.
func (b *bench) each(cases []benchCase, header []string, measure func(benchCase) ([]string, error)) error {
	b.fixtures = map[size]*fixture{}
	var rows [][]string
	var failures error
	for _, c := range cases {
		row, err := measure(c)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", c.name, err))
		}
		rows = append(rows, append([]string{c.name}, row...))
	}
	fmt.Print(term.Screen{}.Table(header, rows))
	return failures
}

func (b *bench) timeAll(cases []benchCase) error {
	return b.each(cases, []string{"CASE", "MEDIAN", "EMPTY", "RATIO", "IN CPU", "PEAK", "TARGET"}, b.time)
}

func (b *bench) time(c benchCase) ([]string, error) {
	rounds := b.rounds
	if c.slow {
		rounds = max(1, rounds/10)
	}
	if c.seconds > 0 {
		rounds = 1
	}
	var ours, empty, ourCPU, emptyCPU []time.Duration
	var peak int64
	for round := range warmUp + rounds {
		cmd, f, err := b.prepare(c)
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
			ourCPU, emptyCPU = append(ourCPU, cpuTime(cmd)), append(emptyCPU, cpuTime(yardstick))
		}
	}
	took, base, megabytes := median(ours[warmUp:]), median(empty[warmUp:]), float64(peak)/1e6
	return []string{
		fmt.Sprintf("%.2f ms", took), fmt.Sprintf("%.2f ms", base), fmt.Sprintf("%.2f×", took/base),
		fmt.Sprintf("%.2f×", median(ourCPU)/median(emptyCPU)), fmt.Sprintf("%.0f MB", megabytes), c.verdict(took/base, took/1000, megabytes),
	}, nil
}

func (c benchCase) verdict(ratio, seconds, megabytes float64) (text string) {
	if c.target > 0 {
		text = fmt.Sprintf("%g×", c.target)
	}
	if c.seconds > 0 {
		text = fmt.Sprintf("%g s", c.seconds)
	}
	if c.megabytes > 0 {
		text += fmt.Sprintf(", %g MB", c.megabytes)
	}
	if c.target > 0 && ratio > c.target || c.seconds > 0 && seconds > c.seconds || c.megabytes > 0 && megabytes > c.megabytes {
		text += " MISSED"
	}
	return text
}

// cpuTime depends less on the machine's load than the time from fork to exit.
func cpuTime(ended *exec.Cmd) time.Duration {
	return ended.ProcessState.UserTime() + ended.ProcessState.SystemTime()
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
	if output, _ := io.ReadAll(io.NewSectionReader(out, 0, 1<<20)); err != nil || !regexp.MustCompile(want).Match(output) {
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
func (b *bench) count(c benchCase) ([]string, error) {
	profile := filepath.Join(b.dir, "callgrind.out")
	var counts []int
	for range warmUp + 3 {
		cmd, f, err := b.prepare(c)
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
	if c.budget > 0 && least > c.budget {
		return row, errors.New("over its budget; GODEBUG=inittrace=1 shows what a dependency does at start-up")
	}
	return row, nil
}
