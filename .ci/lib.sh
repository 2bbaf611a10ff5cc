# Shared by the scripts here. Tools are installed outside the checkout.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=${SO_TOOLS:-${TMPDIR:-/tmp}/session-orchestrator-tools}
mkdir -p "$tools/bin"
PATH=$tools/bin:$PATH

# A release's flags, for every step: each package is then compiled once for all of them.
export CGO_ENABLED=0 GOFLAGS='-trimpath -buildvcs=false'
# The same cases each time, so that a failure here can be repeated.
export RAPID_SEED=${RAPID_SEED:-1}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

step() { printf '\n-- %s\n' "$*"; }

fail() {
	echo "$0: $*" >&2
	exit 1
}

# need PROGRAM PACKAGE... installs Debian packages unless the program is there.
need() {
	command -v "$1" >/dev/null && return
	shift
	local as_root=(flock "$tools/apt.lock")
	[ "$(id -u)" = 0 ] || as_root+=(sudo)
	"${as_root[@]}" apt-get update -qq
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# tool PROGRAM PACKAGE=VERSION [GO_PACKAGE] installs conda-forge's build, which spares a long compile,
# or else the Go package of that version.
tool() {
	[ -x "$tools/bin/$1" ] && return
	if command -v micromamba >/dev/null && flock "$tools/conda.lock" micromamba create -y -q -p "$tools/$1" -c conda-forge "$2"; then
		# No link: some are scripts that look beside themselves.
		printf '#!/bin/sh\nexec "%s" "$@"\n' "$tools/$1/bin/$1" | install -m 755 /dev/stdin "$tools/bin/$1"
	elif [ $# = 3 ]; then
		GOBIN=$tools/bin go install "$3@v${2#*=}"
	else
		command -v "$1" >/dev/null || fail "this needs $1 on PATH, or micromamba to install it"
	fi
}
