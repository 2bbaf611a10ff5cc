// Command session-orchestrator gives a coding-agent session its start.
package main

import (
	"os"

	"github.com/sessionorchestrator/session-orchestrator/internal/cli"
)

func main() { os.Exit(cli.Run(cli.System())) }
