//go:build windows

// Command wine stands in for a program that Wine lacks: as git.exe, it hands its work to the Linux git outside.
// Wine gives a Linux program neither its pipes nor its environment, so both go by way of a script.
package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"unsafe"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/self"
)

func main() {
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	status, err := run(name, os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, name+":", err)
		status = 128
	}
	os.Exit(status)
}

func run(program string, args []string) (int, error) {
	streams, err := os.MkdirTemp(os.Getenv("SYSTEMROOT")+`\temp`, program) // a test may give no other folder
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(streams) //nolint:errcheck // it is only scratch
	dir, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	input, _ := io.ReadAll(os.Stdin) // the program reports what is missing
	if err := os.WriteFile(filepath.Join(streams, "in"), input, 0o600); err != nil {
		return 0, err
	}

	script := "cd " + word(dir) + ` && /usr/bin/env -i PATH="$PATH" HOME="$HOME"`
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); name == "HOME" || strings.HasPrefix(name, "GIT_") {
			script += " " + name + "=" + word(value)
		}
	}
	script += " " + program
	for _, arg := range args {
		script += " " + word(arg)
	}
	status := shell(fmt.Sprintf("%s <%[2]s/in >%[2]s/out 2>%[2]s/err", script, word(streams)))
	for name, stream := range map[string]*os.File{"out": os.Stdout, "err": os.Stderr} {
		text, err := os.ReadFile(filepath.Join(streams, name))
		if err != nil {
			return 0, err
		}
		_, _ = stream.Write(text) // a reader may stop early
	}
	return status, nil
}

// word quotes an argument for the shell outside, which finds each drive among Wine's files.
func word(text string) string {
	if path, ok := strings.CutPrefix(text, "file://"); ok {
		return "file://" + word(path)
	}
	if drive := filepath.VolumeName(text); filepath.IsAbs(text) {
		return `"$WINEPREFIX"/dosdevices/` + self.ShellWord(strings.ToLower(drive)+filepath.ToSlash(text[len(drive):]))
	}
	return self.ShellWord(text)
}

// shell runs a script outside Wine, and returns its exit status.
func shell(script string) int {
	argv := []*byte{&[]byte("/bin/sh\x00")[0], &[]byte("-c\x00")[0], &[]byte(script + "\x00")[0], nil}
	const wait = 1
	status, _, _ := syscall.NewLazyDLL("ntdll.dll").NewProc("__wine_unix_spawnvp").Call(uintptr(unsafe.Pointer(&argv[0])), wait)
	runtime.KeepAlive(argv)
	return int(status)
}
