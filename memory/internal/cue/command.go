package cue

import (
	"path"
	"slices"
	"strings"
)

// Command is a program and the words that say which of its jobs is meant, such as "npm run build".
type Command []string

const (
	// everyday programs are run all the time, so a learning is about one only with its first flag, as in "sed -i".
	everyday = " awk cat cd chmod cp cut date diff echo export false file find grep head less ls mkdir mv nl printf pwd rg rm set sleep sort sed tail test touch tr tree true type wc which "
	// toolboxes have so many jobs that a learning is about one of those, and not about the program.
	toolboxes = " bash bun cargo deno docker dotnet gh git go gradle gradlew just kubectl make mvn node npm pip pnpm python sh task uv yarn "
	// wrappers run the rest of their line, and so do some programs after one of the runWords.
	wrappers = " bunx command env exec nice nohup npx sudo time timeout uvx "
	runWords = " -m dlx exec run x "
	// shells run the line that follows -c, and interpreters a script, which a learning may name without them.
	shells       = " bash sh zsh "
	interpreters = " bash node python sh "
	// glances are run all the time too, so a learning is about one only if its subject has it.
	glances = " git_branch git_diff git_log git_show git_status "
	// local stands before a program of the project's own, whose name may be any word.
	local = "./"
	// groups are followed by the job's own name.
	groups = " -m compose dlx exec issue mod pr run tool "
)

// Commands returns what a command line's words run: the program, and any that it runs in turn.
func Commands(words []string) (commands []Command) {
	const mostWords = 12
	for words = words[:min(len(words), mostWords)]; len(words) > 0; {
		program := programOf(words[0])
		if listed(shells, program) && len(words) > 2 && listed(" -c -ec -lc ", words[1]) {
			words = strings.Fields(words[2])
			continue
		}
		if listed(wrappers, program) {
			next := slices.IndexFunc(words[1:], func(w string) bool {
				return !strings.HasPrefix(w, "-") && !strings.Contains(w, "=") && strings.Trim(w, "0123456789smh") != "" || w == "sh"
			})
			if words = words[next+1:]; next < 0 {
				break
			}
			continue
		}
		if strings.ContainsAny(words[0], `/\`) && !strings.Contains(words[0], "bin") && !strings.Contains(program, ".") && !listed(toolboxes, program) {
			program = local + program
		}
		command, rest := jobOf(program, words[1:])
		if startsWithLetter(strings.TrimPrefix(program, local)) && (len(command) > 1 || !listed(everyday, program)) {
			commands = append(commands, command)
		}
		if len(command) == 2 && listed(interpreters, program) && path.Ext(command[1]) != "" {
			commands = append(commands, command[1:])
		}
		if len(command) != 3 || !listed(runWords, command[1]) || slices.Contains([]string{"npm", "yarn", "pnpm", "bun"}, program) && command[1] == "run" {
			break
		}
		words = rest
	}
	return commands
}

func programOf(written string) string {
	name := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(written, `\`, "/"))), ".exe")
	if bare := strings.TrimRight(name, "0123456789."); bare == "python" || bare == "pip" {
		return bare
	}
	return name
}

// jobOf also returns the arguments from the job's last word on.
func jobOf(program string, arguments []string) (command Command, rest []string) {
	command = Command{program}
	if listed(everyday, program) {
		if len(arguments) > 0 && strings.HasPrefix(arguments[0], "-") {
			command = append(command, strings.ToLower(arguments[0]))
		}
		return command, nil
	}
	for i := 0; i < len(arguments); i++ {
		switch argument := strings.ToLower(arguments[i]); {
		case listed(" -c -f --prefix --cwd --filter ", argument):
			i++ // with its value
		case argument == "-m" && program == "python", isJob(argument):
			if command, rest = append(command, argument), arguments[i:]; len(command) == 3 || !listed(groups, argument) {
				return command, rest
			}
		case !strings.HasPrefix(argument, "-") && !strings.HasPrefix(argument, "+"):
			if listed(toolboxes, program) && strings.Trim(path.Base(argument), ".") != "" {
				command = append(command, path.Base(argument)) // a script
			}
			return command, nil
		}
	}
	return command, rest
}

func isJob(word string) bool { return startsWithLetter(word) && !strings.ContainsAny(word, `./\= `) }

// String is the words that every learning about the command's job has, to search for.
func (c Command) String() string {
	if c = withoutRun(c); len(c) > 1 && (c[0] == "python" || c[0] == "pip") {
		c = c[1:] // which may be written with a version
	}
	return strings.Join(c, " ")
}

// Queries are the searches that find every learning about the command: for its job, and then for its program as a whole.
func (c Command) Queries() []string {
	if len(c) == 1 || listed(toolboxes, c[0]) || listed(everyday, c[0]) {
		return []string{c.String()}
	}
	return []string{c.String(), c[0]}
}

// In reports whether a learning is about the command: it has the program with the same job, or speaks of the program as a whole.
func (c Command) In(subject, body string) bool {
	return c.in(wordsOf(subject), true) || !listed(glances, strings.Join(c, "_")) && c.in(wordsOf(body), false)
}

func (c Command) in(words []word, isSubject bool) bool {
	program, isLocal := strings.CutPrefix(c[0], local)
	for i, w := range words {
		if !strings.Contains(w.lower, program) || programOf(w.lower) != program || (isLocal || len(program) == 1) && !w.opens && !w.path {
			continue
		}
		var arguments []string
		for j := i + 1; j < len(words) && !words[j-1].ends && len(arguments) < 6; j++ {
			arguments = append(arguments, words[j].written)
		}
		written, _ := jobOf(c[0], arguments)
		whole := len(written) == 1 || listed(smallWords, written[1]) || !w.opens && strings.HasSuffix(written[1], "s") // a verb, as in "terraform needs"
		switch {
		case len(c) > 1 && slices.Equal(withoutRun(written), withoutRun(c)):
			return true
		case listed(everyday, c[0]):
		case listed(toolboxes, c[0]):
			if len(c) == 1 && len(written) == 1 && w.opens {
				return true
			}
		case len(c) == 1, whole && (isSubject || w.opens || w.path || path.Ext(program) != "" || len(arguments) > 0 && strings.HasPrefix(arguments[0], "-")):
			return true
		}
	}
	return false
}

// withoutRun makes "npm run test" and "npm test" one.
func withoutRun(c Command) Command {
	if len(c) == 3 && c[1] == "run" {
		return Command{c[0], c[2]}
	}
	return c
}
