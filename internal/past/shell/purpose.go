package shell

import (
	"path"
	"slices"
	"strings"
)

// Job is one of the things that nearly every project has a command for.
type Job string

// The jobs.
const (
	Test   Job = "test"
	Build  Job = "build"
	Types  Job = "types"
	Lint   Job = "lint"
	Format Job = "format"
	// Check is a project's own mix of the others.
	Check   Job = "check"
	Install Job = "install"
	Start   Job = "start"
)

// among reports whether word is in a list with a blank at each end.
func among(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

// Program returns the name of the step's program, without its folder.
func (s Step) Program() string { return programName(s.Words[0]) }

func programName(word string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(strings.ReplaceAll(word, `\`, "/")), ".exe"), ".cmd")
}

// Inner returns the step's words without the programs that only start another, such as npx and uv run.
func (s Step) Inner() []string {
	words := s.Words
	for len(words) > 1 {
		program, skip := programName(words[0]), 1
		switch dashes := slices.Index(words, "--"); {
		case among(" sudo time nice env command npx bunx pnpx uvx rtk bash sh ", program) && words[1] != "-v":
		case among(" timeout gtimeout ", program), strings.HasPrefix(program, "py") && words[1] == "-m",
			among(" uv poetry pipenv pdm hatch rye conda ", program) && words[1] == "run",
			among(" pnpm npm yarn bun bundle ", program) && among(" exec dlx x ", words[1]), program == "go" && words[1] == "tool":
			skip = 2
		case dashes > 0 && among(" mise doppler dotenv op direnv infisical nix ", program) && (program != "mise" || words[1] != "run"):
			skip = dashes + 1
		default:
			return words
		}
		for skip < len(words) && (strings.HasPrefix(words[skip], "-") || isAssignment(words[skip])) {
			skip++
		}
		if skip >= len(words) {
			break
		}
		words = words[skip:]
	}
	return words
}

// runners take the name of what to do as an argument.
const runners = " make gmake just task mise npm pnpm yarn bun deno go cargo gradle gradlew mvn mvnw dotnet swift mix rake turbo nx bazel " +
	"zig flutter dart composer sbt stack cabal xcodebuild cmake meson ninja mage playwright next vite ng rails manage.py "

// Job returns what the step does, or nothing.
func (s Step) Job() Job {
	words := s.Inner()
	program := programName(words[0])
	if len(words) > 1 && among(" python python3 node ruby ", program) {
		words, program = words[1:], programName(words[1])
	}
	switch {
	case s.asksForHelp():
		return ""
	case among(" pytest py.test unittest jest vitest mocha ava rspec phpunit tox nox ctest gotestsum bats --test ", program):
		return Test
	case among(" tsc tsgo vue-tsc mypy pyright ", program):
		return Types
	case among(" prettier gofmt gofumpt goimports black rustfmt ", program), among(" biome ruff ", program) && slices.Contains(words, "format"):
		return Format
	case among(" eslint golangci-lint staticcheck ruff flake8 pylint biome oxlint rubocop shellcheck ", program):
		return Lint
	case among(" pip pip3 ", program) && slices.Contains(words, "install"):
		return Install
	case among(runners, program):
		return jobOfRunner(program, words[1:])
	case among(" .sh .py .js .mjs .ps1 .bat ", path.Ext(program)) || strings.HasPrefix(words[0], "./") || strings.Contains(words[0], "script"):
		return jobNamed(strings.TrimSuffix(program, path.Ext(program)))
	}
	return ""
}

func jobOfRunner(runner string, arguments []string) Job {
	named := false
	for i, word := range arguments {
		isValue := i > 0 && among(" -C -f -j -F -w --filter --cwd --prefix --dir --workspace workspace --manifest-path ", arguments[i-1])
		switch job := jobNamed(word); {
		case isValue || among(" run run-script workspace clean ", word) && runner != "go" && runner != "cargo" || isAssignment(word):
		case word == "--build":
			return Build
		case word == "ci" && runner == "npm" && i == 0:
			return Install
		case strings.HasPrefix(word, "-"):
		case job != "" && !strings.ContainsAny(word, "/."):
			return job
		case named || !among(" make gmake gradle gradlew mvn mvnw nx ", runner): // which take a list
			return ""
		default:
			named = true
		}
	}
	if !named && among(" make gmake ninja ", runner) {
		return Build
	}
	return ""
}

// jobNamed reads the name of a task or a script, such as "test:unit" or "run_tests".
func jobNamed(name string) Job {
	name = strings.NewReplacer("type-check", "typecheck", "type:check", "typecheck", "check-types", "typecheck", "check:types", "typecheck").Replace(strings.ToLower(name))
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == ':' || r == '-' || r == '_' }) {
		for _, known := range [...]struct {
			job   Job
			names string
		}{
			{Test, " test tests spec unit unittest pytest e2e nextest runtests vitest jest "}, {Build, " build compile assemble package "}, {Types, " typecheck tsc "},
			{Lint, " lint vet clippy eslint "}, {Format, " fmt format prettier "}, {Check, " check checks verify validate "},
			{Install, " install "}, {Start, " start dev serve "},
		} {
			if among(known.names, part) {
				return known.job
			}
		}
	}
	return ""
}

func (s Step) asksForHelp() bool {
	return slices.ContainsFunc(s.Words[1:], func(word string) bool { return among(" --help -h help --version ", word) })
}

// Looks reports whether the step only looks around, and changes nothing.
func (s Step) Looks() bool {
	words := s.Inner()
	program, first := programName(words[0]), ""
	if len(words) > 1 {
		first = words[1]
	}
	has := func(list string) bool {
		return slices.ContainsFunc(s.Words[1:], func(word string) bool { return among(list, word) })
	}
	switch {
	case s.Writes:
		return false
	case s.asksForHelp() || len(words) == 2 && among(" version -v -V list ls tasks run --list ", first) && among(runners+"python python3 node ", program):
		return true
	case program == "git":
		return among(" status diff log show ls-files rev-parse blame grep remote ", first) || first == "branch" && len(words) <= 3
	case program == "sed":
		return has(" -n ") && !has(" -i ")
	case program == "find":
		return !has(" -delete -exec ")
	case program == "command":
		return first == "-v"
	}
	return among(" ls cat head tail nl wc grep egrep rg fd tree pwd echo printf which where type whereis file stat du jq awk sort diff true test [ sleep date printenv uname whoami ", program)
}

// Prepares reports whether the step only sets the shell up for those after it.
func (s Step) Prepares() bool {
	return among(" source . export nvm conda ", s.Words[0]) && !slices.Contains(s.Words, "install")
}

// Looks reports whether the whole line only looks around.
func (l Line) Looks() bool {
	return !slices.ContainsFunc(l.Steps, func(s Step) bool { return !s.Looks() })
}
