// Package earlyinit hides two variables from the init functions that huh brings with it.
//
// Bubbletea's asks the terminal for its colours, and stalls 5 s if none answers, unless TERM
// is dumb. The clipboard's searches all of PATH four times. Go initialises packages in the
// order of their import paths, as far as imports allow, so one that imports only os runs
// before os/exec and os/signal, and so before those two. Import nothing else here.
package earlyinit

import "os"

// Restore puts the variables back.
var Restore = hide()

func hide() (restore func()) {
	term, path := replace("TERM", "dumb"), replace("PATH", "")
	return func() { term(); path() }
}

func replace(name, value string) (restore func()) {
	old, wasSet := os.LookupEnv(name)
	_ = os.Setenv(name, value)
	if !wasSet {
		return func() { _ = os.Unsetenv(name) }
	}
	return func() { _ = os.Setenv(name, old) }
}
