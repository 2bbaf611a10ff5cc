package cli

import "github.com/spf13/cobra"

func (a *app) memoryWritingCommands() []*cobra.Command { return nil }
