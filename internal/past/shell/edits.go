package shell

import (
	"slices"
	"strings"
)

// lasts is false for a device, a temporary file and a log.
func lasts(path string) bool {
	path = strings.TrimPrefix(path, "/private") // where macOS keeps /tmp and /var
	for _, start := range [...]string{"/dev/", "/tmp/", "/var/tmp/", "/var/folders/", "/var/log/", "$"} {
		if strings.HasPrefix(path, start) {
			return false
		}
	}
	return !strings.HasSuffix(path, ".log") && !strings.EqualFold(path, "nul")
}

// edits reports whether a command changes files, by itself or through xargs or find -exec.
func edits(words []string) bool {
	for i := range words {
		// The command that xargs runs starts after a few options, whose values cannot be told from it.
		started := slices.ContainsFunc(words[max(0, i-4):i], func(word string) bool { return word == "xargs" }) || i > 0 && words[i-1] == "-exec"
		if (i == 0 || started) && editsItself(words[i:]) {
			return true
		}
	}
	return false
}

func editsItself(words []string) bool {
	inner := Step{Words: words}.Inner()
	program, arguments := programName(inner[0]), inner[1:]
	has := func(is func(word string) bool) bool { return slices.ContainsFunc(arguments, is) }
	given := func(list string) bool { return has(func(word string) bool { return among(list, word) }) }
	switch {
	case among(" sed gsed perl ", program) && has(inPlace):
		return true
	case among(" mv cp rm touch tee ln patch apply_patch ", program) && len(arguments) > 0:
		return lasts(arguments[len(arguments)-1])
	case program == "git":
		return len(arguments) > 0 && among(" mv rm apply am merge rebase cherry-pick revert ", arguments[0])
	case (Step{Words: words}).Job() == Format:
		return !given(" --check -l -d --diff --dry-run ") || given(" -w ")
	case (Step{Words: words}).Job() == Lint:
		return given(" --fix --write ")
	}
	return false
}

func inPlace(word string) bool {
	letters, _, _ := strings.Cut(word, ".")
	return strings.HasPrefix(word, "--in-place") || len(letters) <= 5 && strings.HasPrefix(letters, "-") && !strings.HasPrefix(letters, "--") && strings.Contains(letters, "i")
}
