// Package claimscmd holds the commands that tie documents to code.
package claimscmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/claims"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// app is what every claims command is given.
type app struct {
	*ui.App
	cwd, storeDir           string
	asJSON, pretty, explain bool
	// place is set before a command runs.
	place claims.Place
}

// Command returns claims, with the commands under it.
func Command(with *ui.App) *cobra.Command {
	c := &app{App: with}
	cmd := ui.Group(&cobra.Command{
		Use:   "claims",
		Short: "Tie sentences in documents to code, and stamp the documents that go stale",
		Long: `A claim ties a sentence in a document to the code that backs it. When either changes, the document is stale.

Output is JSON when it is piped. The exit status is 0 when all is well, 2 when an enforced claim
fails, 3 when one only warns, and 1 for an error.`,
		Example: `  session-orchestrator claims init
  session-orchestrator claims record --doc README.md --doc-line 12 --code-file retry.go --code-line 7 --enforce
  session-orchestrator claims check --write`,
	},
		c.initCommand(), c.recordCommand(), c.checkCommand(), c.statusCommand(), c.diffCommand(),
		c.listCommand(), c.reanchorCommand(), c.retireCommand(), c.supersedeCommand(), c.retractCommand(),
	)
	flags := cmd.PersistentFlags()
	flags.StringVar(&c.cwd, "cwd", "", "take `DIR` as the root, in place of the nearest folder with a store")
	flags.StringVar(&c.storeDir, "store-dir", "", "keep the store in `DIR`, in place of .claims in the root")
	flags.BoolVar(&c.asJSON, "json", false, "print JSON, also on a terminal")
	flags.BoolVar(&c.pretty, "pretty", false, "print the view for people, also when piped; with --json, indent")
	flags.BoolVar(&c.explain, "explain", false, "add the evidence: each span as it was and as it is")
	known := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error { return c.fail(known(cmd, args)) }
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return c.fail(ui.UsageProblem(cmd, err)) })
	return cmd
}

// verb makes run a command's work. It finds the store first, and answers any error in the form of the output.
func (c *app) verb(cmd *cobra.Command, run func(*cobra.Command, []string) error, arguments ...string) *cobra.Command {
	cmd.Args = func(cmd *cobra.Command, args []string) error { return c.fail(ui.Takes(arguments...)(cmd, args)) }
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		debug.SetGCPercent(400) // a store stays in memory to the end, so early collections free little
		if err := c.locate(); err != nil {
			return c.fail(err)
		}
		return c.fail(run(cmd, args))
	}
	return cmd
}

func (c *app) locate() error {
	if c.cwd == "" {
		c.place, _ = claims.Locate(c.Env)
	} else {
		root, err := filepath.EvalSymlinks(c.absolute(c.Dir, c.cwd))
		if info, _ := os.Stat(root); err != nil || info == nil || !info.IsDir() {
			return fmt.Errorf("--cwd: %s is not a folder", c.cwd)
		}
		c.place = claims.In(root)
	}
	if c.storeDir != "" {
		c.place = c.place.StoredAt(c.absolute(c.base(), c.storeDir))
	}
	return nil
}

func (*app) absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// base is the folder that typed paths start from.
func (c *app) base() string {
	if c.cwd != "" {
		return c.place.Tree.Root
	}
	return c.Dir
}

// inTree rewrites typed paths to start at the root. One that is not there from the working folder is
// taken to start at the root already, as those in a banner or a report do.
func (c *app) inTree(paths ...*string) error {
	for _, path := range paths {
		if *path == "" {
			continue
		}
		typed, fromRoot := c.absolute(c.base(), *path), c.absolute(c.place.Tree.Root, *path)
		if _, err := os.Lstat(typed); err != nil && filepath.IsLocal(*path) {
			typed = fromRoot
		}
		rel, ok := c.place.Tree.Rel(c.base(), typed)
		if !ok {
			return fmt.Errorf("%s %w", *path, project.ErrOutside)
		}
		*path = rel
	}
	return nil
}

func (c *app) wantsJSON() bool { return c.asJSON || !c.Screen.Terminal && !c.pretty }

// fail adds to an error, which goes to stderr, the JSON that a script expects on stdout.
func (c *app) fail(err error) error {
	if _, answered := errors.AsType[*ui.ExitError](err); err == nil || answered || !c.wantsJSON() {
		return err
	}
	return cmp.Or(c.PrintJSON(struct {
		OK    bool   `json:"ok"`
		Error string `json:"error"`
	}{Error: err.Error()}), err)
}

// answer prints what a command did: value for a script, or view's text for a person.
func (c *app) answer(value any, view func() string) error {
	if !c.wantsJSON() {
		return c.Print(view())
	}
	printer := *c.App
	printer.Screen.Terminal = c.Screen.Terminal || c.pretty
	return printer.PrintJSON(value)
}

// envelope opens every answer in JSON.
type envelope struct {
	OK            bool   `json:"ok"`
	Action        string `json:"action"`
	SchemaVersion string `json:"schemaVersion"`
	DryRun        bool   `json:"dryRun,omitempty"`
}

func envelopeOf(cmd *cobra.Command) envelope {
	dryRun, _ := cmd.Flags().GetBool("dry-run") // only some commands have it
	return envelope{true, cmd.Name(), claims.ModelVersion, dryRun}
}

func (c *app) initCommand() *cobra.Command {
	return c.verb(&cobra.Command{
		Use:     "init",
		Short:   "Make the store, .claims, in the project's root",
		Example: "  session-orchestrator claims init",
	}, func(cmd *cobra.Command, _ []string) error {
		config, created, err := c.place.Init()
		if err != nil {
			return err
		}
		return c.answer(struct {
			envelope
			Store   string `json:"store"`
			Nonce   string `json:"nonce"`
			Version string `json:"version"`
			Created bool   `json:"created"`
		}{envelopeOf(cmd), c.place.Dir(), config.Nonce, config.Version, created}, func() string {
			if !created {
				return "There is a store already: " + term.Scrub(c.place.Dir())
			}
			return fmt.Sprintf("Made %s. Commit it with your documents.\nRecord a claim with: %s record --help", term.Scrub(c.place.Dir()), claims.Command)
		})
	})
}
