// Package clients tests the program inside the real Claude Code, Codex and Gemini CLI.
//
// The tests need Linux and the build tag "clients". They run in a network namespace that has
// only loopback, with a scratch home, against a mock model. SO_CLIENTS names the folder in which
// npm installed the clients; .ci/clients installs the pinned versions and runs the tests.
package clients
