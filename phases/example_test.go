package phases_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/sessionorchestrator/session-orchestrator/phases"
)

func ExampleRun() {
	project, err := os.MkdirTemp("", "project")
	if err == nil {
		err = os.Mkdir(filepath.Join(project, ".orchestrator"), 0o755)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(project) }()

	report := phases.Run(context.Background(), phases.Event{Dir: project}, phases.Options{Only: []string{"memory-banner"}})
	fmt.Println(report.Phases[0].Name, report.Phases[0].Status)
	fmt.Println(report.Banner)
	// Output:
	// memory-banner ran
	// 📚 Memory: 0 entries yet (first session). I'll start learning from this session forward.
}
