package statuscmd

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/term"
	"github.com/sessionorchestrator/session-orchestrator/internal/cli/ui"
	"github.com/sessionorchestrator/session-orchestrator/internal/status"
)

func (a *app) updateCommand() *cobra.Command {
	var update status.Update
	agents := append(status.Agents(), status.All)
	cmd := &cobra.Command{
		Use:   "update AGENT STATE [MESSAGE]",
		Short: "Set a session's state by hand or from a script",
		Long: `Set a session's state. AGENT is ` + term.OneOf(agents) + `.
STATE is idle, working, approval or error. Without --session, idle clears all of the agent's sessions,
and any other state goes to the session AGENT:manual.`,
		Example: `  session-orchestrator status update codex working "nightly review" --session nightly
  session-orchestrator status update all idle    clear everything, and set a damaged file aside`,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (words []string, _ cobra.ShellCompDirective) {
			switch len(args) {
			case 0:
				words = agents
			case 1:
				for _, state := range status.States() {
					words = append(words, string(state))
				}
			}
			return words, cobra.ShellCompDirectiveNoFileComp
		},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 2 {
				return nil
			}
			if len(args) < 2 {
				return ui.Takes("AGENT", "STATE")(cmd, args)
			}
			return ui.Takes("AGENT", "STATE", "MESSAGE")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			update.Agent, update.State = args[0], status.State(args[1])
			if len(args) > 2 {
				update.Message = args[2]
			}
			if err := cmp.Or(statusChoice("agent", update.Agent, agents), statusChoice("state", update.State, status.States()), update.Check()); err != nil {
				return statusUsage(cmd, err)
			}
			return status.In(a.Env.Dirs).Apply(update, a.Now(), a.Warn)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&update.Session, "session", "", "the session's whole `id`, as status --json gives it")
	flags.StringVar(&update.Event, "event", "", "the `name` of the event behind the update")
	flags.StringVar(&update.Turn, "turn", "", "the turn's `id`; an update for another turn, or one that has ended, is ignored")
	flags.Func("observed-at", "when the state was seen, in `seconds` since 1970; an older update than the stored one is ignored", func(text string) (err error) {
		update.ObservedAt, err = status.ParseSeconds(text)
		return err
	})
	return cmd
}
