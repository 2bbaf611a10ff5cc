package cli

import "github.com/spf13/cobra"

func (a *app) telemetryCommand() *cobra.Command { return &cobra.Command{Use: "telemetry"} }
