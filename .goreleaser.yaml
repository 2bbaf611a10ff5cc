version: 2
project_name: session-orchestrator
env: [CGO_ENABLED=0]

before:
  hooks:
    - mkdir -p .completions
    - sh -c 'go run -trimpath ./cmd/session-orchestrator completion bash >.completions/session-orchestrator.bash'
    - sh -c 'go run -trimpath ./cmd/session-orchestrator completion zsh >.completions/session-orchestrator.zsh'
    - sh -c 'go run -trimpath ./cmd/session-orchestrator completion fish >.completions/session-orchestrator.fish'
    - sh -c 'go run -trimpath ./cmd/session-orchestrator completion powershell >.completions/session-orchestrator.ps1'

builds:
  - main: ./cmd/session-orchestrator
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/sessionorchestrator/session-orchestrator/internal/base/self.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README*
      - docs
      - {src: .completions/*, dst: completions, strip_parent: true}

nfpms:
  - formats: [deb]
    description: What a coding agent's project remembers, and what is stale or broken, at session start
    homepage: https://github.com/sessionorchestrator/session-orchestrator
    maintainer: The session-orchestrator authors
    license: MIT
    section: devel
    contents:
      - {src: .completions/session-orchestrator.bash, dst: /usr/share/bash-completion/completions/session-orchestrator}
      - {src: .completions/session-orchestrator.zsh, dst: /usr/share/zsh/vendor-completions/_session-orchestrator}
      - {src: .completions/session-orchestrator.fish, dst: /usr/share/fish/vendor_completions.d/session-orchestrator.fish}
      - {src: LICENSE, dst: /usr/share/doc/session-orchestrator/copyright}
