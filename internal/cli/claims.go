package cli

import "github.com/spf13/cobra"

func (a *app) claimsCommand() *cobra.Command { return &cobra.Command{Use: "claims"} }
