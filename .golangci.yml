version: "2"

run:
  build-tags: [clients, collector, history]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, intrange, misspell, modernize, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars, usetesting, wastedassign]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*os.File).Close, (io.Closer).Close, (io.ReadCloser).Close, (net.Conn).Close, (net.Listener).Close]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports point down only. Each rule names a layer, and denies those above it.
      rules:
        hook:
          files: ["**/internal/hook/**"]
          deny:
            - &cli {pkg: github.com/sessionorchestrator/session-orchestrator/internal/cli, desc: it is a higher layer}
        host:
          files: ["**/internal/host/**"]
          deny:
            - *cli
            - &hook {pkg: github.com/sessionorchestrator/session-orchestrator/internal/hook, desc: it is a higher layer}
        phases:
          files: ["${base-path}/phases/**"]
          deny:
            - *cli
            - *hook
            - &host {pkg: github.com/sessionorchestrator/session-orchestrator/internal/host, desc: it is a higher layer}
        check:
          files: ["**/internal/check/**", "**/internal/check/header/**"]
          deny:
            - *cli
            - *hook
            - *host
            - &phases {pkg: github.com/sessionorchestrator/session-orchestrator/phases, desc: it is a higher layer}
        features:
          files: ["${base-path}/memory/**", "${base-path}/telemetry/**", "**/internal/telemetry/**", "**/internal/ledger/**", "**/internal/learn/**", "**/internal/recall/**", "**/internal/claims/**", "**/internal/status/**", "**/internal/install/**"]
          deny:
            - *cli
            - *hook
            - *host
            - *phases
            - &check {pkg: github.com/sessionorchestrator/session-orchestrator/internal/check, desc: it is a higher layer}
            - &header {pkg: github.com/sessionorchestrator/session-orchestrator/internal/check/header, desc: it is a higher layer}
        foundation:
          files: ["**/internal/project/**", "**/internal/anchor/**", "**/internal/base/store/**", "**/internal/base/term/**", "**/internal/session/**", "**/internal/base/process/**", "**/internal/base/secret/**", "**/internal/base/self/**", "**/internal/base/cache/**", "**/internal/base/guard/**"]
          deny:
            - *cli
            - *hook
            - *host
            - *phases
            - *check
            - *header
            - {pkg: github.com/sessionorchestrator/session-orchestrator/memory, desc: it is a higher layer}
            - {pkg: github.com/sessionorchestrator/session-orchestrator/telemetry, desc: it is a higher layer}
            - {pkg: github.com/sessionorchestrator/session-orchestrator/internal/telemetry, desc: it is a higher layer}
            - {pkg: github.com/sessionorchestrator/session-orchestrator/internal/ledger, desc: it is a higher layer}
            - {pkg: github.com/sessionorchestrator/session-orchestrator/internal/learn, desc: it is a higher layer}
            - {pkg: github.com/sessionorchestrator/session-orchestrator/internal/recall, desc: it is a higher layer}
            - {pkg: github.com/sessionorchestrator/session-orchestrator/internal/claims, desc: it is a higher layer}
            - {pkg: github.com/sessionorchestrator/session-orchestrator/internal/status, desc: it is a higher layer}
            - {pkg: github.com/sessionorchestrator/session-orchestrator/internal/install, desc: it is a higher layer}
        forms:
          files: ["!**/internal/cli/**"]
          deny:
            - {pkg: github.com/charmbracelet/huh, desc: "its init stalls on a silent terminal, and only cli guards against that"}
            - {pkg: github.com/charmbracelet/bubbletea, desc: "its init stalls on a silent terminal, and only cli guards against that"}
        json:
          files: ["!$test"]
          deny:
            - {pkg: encoding/json, desc: use github.com/goccy/go-json}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/sessionorchestrator/session-orchestrator]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
