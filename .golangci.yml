version: "2"

run:
  build-tags: [clients, collector, corpora, history, measure]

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
      # An allow-list, from the bottom layer up: a package imports what its rule names, and nothing else.
      # An entry covers the packages below it too. Weigh a library's start-up cost before you add it.
      rules:
        base:
          list-mode: strict
          files: ["${base-path}/internal/base/**", "!$test"]
          allow:
            - $gostd
            - &base github.com/sessionorchestrator/session-orchestrator/internal/base/
            - &ansi github.com/charmbracelet/x/ansi
            - &json github.com/goccy/go-json
            - &sys golang.org/x/sys/
            - &term github.com/charmbracelet/x/term
            - &text golang.org/x/text/
            - &xxhash github.com/cespare/xxhash/v2
            - github.com/blevesearch/snowballstem
            - github.com/gofrs/flock
            - github.com/mattn/go-isatty
            - github.com/tailscale/hujson
          deny: [{pkg: &ours github.com/sessionorchestrator/session-orchestrator, desc: base knows nothing of projects or agents}]
        foundation:
          list-mode: strict
          files: ["${base-path}/internal/{anchor,project,session}/**", "!$test"]
          allow:
            - &anchor github.com/sessionorchestrator/session-orchestrator/internal/anchor
            - &project github.com/sessionorchestrator/session-orchestrator/internal/project
            - &session github.com/sessionorchestrator/session-orchestrator/internal/session
            - github.com/rogpeppe/go-internal/diff
            - &yaml go.yaml.in/yaml/v3
            - github.com/adrg/xdg
            - $gostd
            - *base
            - *xxhash
          deny: [{pkg: *ours, desc: every feature stands on the foundation}]
        embedded:
          list-mode: strict
          files: ["${base-path}/{references,skills}/**", "!$test"]
          allow: [$gostd]
          deny: [{pkg: *ours, desc: these only embed text}]
        host:
          list-mode: strict
          files: ["${base-path}/internal/host/**", "!$test"]
          allow: [&host github.com/sessionorchestrator/session-orchestrator/internal/host, github.com/pelletier/go-toml/v2,
            $gostd, *base, *project, *session, *json, *xxhash]
          deny: [{pkg: *ours, desc: "a host is a value that the features ask, so it knows none of them"}]
        memory:
          list-mode: strict
          files: ["${base-path}/memory/**", "!$test"]
          allow: [&memory github.com/sessionorchestrator/session-orchestrator/memory, &uuid github.com/google/uuid,
            $gostd, *base, *anchor, *project, *session, *host, *json, *text, *xxhash, *yaml]
          deny: [{pkg: *ours, desc: "memory needs no other feature, and other programs import it"}]
        telemetry:
          list-mode: strict
          files: ["${base-path}/telemetry/**", "${base-path}/internal/telemetry/**", "!$test"]
          allow: [&record github.com/sessionorchestrator/session-orchestrator/telemetry, &telemetry github.com/sessionorchestrator/session-orchestrator/internal/telemetry,
            $gostd, *base, *project, *session, *host, *json, *uuid, *xxhash]
          deny: [{pkg: *ours, desc: what can reach the network must not reach learnings or transcripts}]
        past:
          list-mode: strict
          files: ["${base-path}/internal/past/**", "!$test"]
          allow: [&past github.com/sessionorchestrator/session-orchestrator/internal/past,
            $gostd, *base, *project, *session, *host, *json, *xxhash]
          deny: [{pkg: *ours, desc: "transcripts are private, so their reader writes to no ledger and no record"}]
        claims:
          list-mode: strict
          files: ["${base-path}/internal/claims/**", "!$test"]
          allow: [&claims github.com/sessionorchestrator/session-orchestrator/internal/claims, github.com/bmatcuk/doublestar/v4,
            $gostd, *base, *anchor, *project, *json, *xxhash]
          deny: [{pkg: *ours, desc: claims need no agent and no other feature}]
        status:
          list-mode: strict
          files: ["${base-path}/internal/status/**", "!$test"]
          allow: [&status github.com/sessionorchestrator/session-orchestrator/internal/status,
            $gostd, *base, *project, *session, *host, *json, *xxhash]
          deny: [{pkg: *ours, desc: "status is written at every event, so it needs no other feature"}]
        install:
          list-mode: strict
          files: ["${base-path}/internal/install/**", "!$test"]
          allow:
            - &install github.com/sessionorchestrator/session-orchestrator/internal/install
            - &references github.com/sessionorchestrator/session-orchestrator/references
            - &skills github.com/sessionorchestrator/session-orchestrator/skills
            - $gostd
            - *base
            - *project
            - *host
            - *status
            - github.com/pelletier/go-toml/v2
          deny: [{pkg: *ours, desc: install knows only what it places}]
        check:
          list-mode: strict
          files: ["${base-path}/internal/check/**", "!$test"]
          allow: [&check github.com/sessionorchestrator/session-orchestrator/internal/check, github.com/mattn/go-sixel, github.com/charmbracelet/colorprofile,
            $gostd, *base, *project, *session, *host, *memory, *telemetry, *past, *status, *install,
            *ansi, *json, *sys, *term, *text, *xxhash, *yaml]
          deny: [{pkg: *ours, desc: "check gathers the features' facts, for the phases and commands above it"}]
        phases:
          list-mode: strict
          files: ["${base-path}/phases/**", "!$test"]
          allow: [$gostd, *base, *project, *session, *host, *memory, *telemetry, *past, *claims, *status, *check, *xxhash]
          deny: [{pkg: *ours, desc: "a phase returns text, and knows no way in"}]
        ways-in:
          list-mode: strict
          files: ["${base-path}/internal/{hook,mcp}/**", "!$test"]
          allow: [&phases github.com/sessionorchestrator/session-orchestrator/phases,
            $gostd, *base, *project, *session, *host, *memory, *record, *telemetry, *past, *claims, *status, *check, *install, *skills,
            *json, *sys, *text]
          deny: [{pkg: *ours, desc: "a host has nobody to ask, so no command or form runs for it"}]
        cli:
          list-mode: strict
          files: ["${base-path}/internal/cli/**", "!$test"]
          allow:
            - github.com/sessionorchestrator/session-orchestrator/
            - github.com/charmbracelet/ # huh's init stalls on a silent terminal, and only cli guards against that
            - github.com/rogpeppe/go-internal/
            - github.com/spf13/
            - $gostd
            - *json
          deny: [{pkg: github.com/sessionorchestrator/session-orchestrator/internal/test, desc: the test rigs stay out of the program}]
        main:
          list-mode: strict
          files: ["${base-path}/cmd/**", "!$test"]
          allow: [$gostd, github.com/sessionorchestrator/session-orchestrator/internal/cli$]
          deny: [{pkg: *ours, desc: main only connects the process to cli}]
        no-place:
          list-mode: strict
          files:
            - $all
            - "!${base-path}/{cmd,memory,phases,references,skills,telemetry}/**"
            - "!${base-path}/internal/{anchor,base,check,claims,cli,hook,host,install,mcp,past,project,session,status,telemetry,test}/**"
          allow: [$gostd]
          deny: [{pkg: *ours, desc: give this package a place in .golangci.yml}]
        json:
          files: ["!$test"]
          deny: [{pkg: encoding/json, desc: use github.com/goccy/go-json}]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/sessionorchestrator/session-orchestrator]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
