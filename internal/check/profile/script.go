package profile

import (
	"strings"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// firstPrint finds the first line of a shell script that is sure to write to standard output,
// or returns 0. It is no parser: whatever is conditional, nested or in doubt is passed over.
func firstPrint(text string) (line int, command string) {
	var s script
	for i, raw := range store.SplitLines(text) {
		standsAlone := s.quote == 0 && s.depth+s.parentheses == 0 && !s.continued && s.heredoc == ""
		bare := s.read(raw)
		if s.left {
			break
		}
		if command := printer(bare); standsAlone && command != "" {
			return i + 1, command
		}
	}
	return 0, ""
}

// script is what is open at the end of a line.
type script struct {
	quote       byte
	heredoc     string
	depth       int
	parentheses int
	continued   bool
	// left is set by a return, which is how a file keeps its rest to interactive shells.
	left bool
}

// read returns a line without its comment and its quoted text.
func (s *script) read(line string) string {
	if s.heredoc != "" {
		if strings.TrimSpace(line) == s.heredoc {
			s.heredoc = ""
		}
		return ""
	}
	bare := strings.TrimSpace(s.unquoted(line))
	if bare == "" {
		return ""
	}
	if strings.Contains(bare, "<<") && !strings.Contains(bare, "<<<") {
		_, after, _ := strings.Cut(line, "<<")
		delimiter, _, _ := strings.Cut(strings.TrimLeft(after, "- "), " ")
		s.heredoc = strings.Trim(delimiter, `'"\`)
	}
	s.continued = strings.ContainsAny(bare[len(bare)-1:], `\&|`)
	// A case's patterns close what was never opened.
	s.parentheses = max(0, s.parentheses+strings.Count(bare, "(")-strings.Count(bare, ")"))
	// Bash's "function f() {" opens one block, as fish's "function f" does.
	commands := bare
	if strings.HasPrefix(bare, "function ") {
		commands = strings.Replace(bare, "{", ";", 1)
	}
	for command := range strings.FieldsFuncSeq(commands, func(r rune) bool { return strings.ContainsRune(";&|()", r) }) {
		s.follow(strings.Fields(command))
	}
	return bare
}

func (s *script) follow(words []string) {
	for _, word := range words {
		switch word {
		case "if", "case", "for", "while", "until", "select", "switch", "begin", "function", "{":
			s.depth++
		case "fi", "esac", "done", "end", "}":
			s.depth = max(0, s.depth-1)
		case "return", "exit":
			s.left = true
		case "then", "do", "else", "and", "or":
		default:
			return
		}
	}
}

func (s *script) unquoted(line string) string {
	bare := make([]byte, 0, len(line))
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && s.quote != '\'' && i+1 < len(line):
			i++
		case s.quote != 0:
			if c == s.quote {
				s.quote = 0
			}
		case c == '\'' || c == '"' || c == '`':
			s.quote = c
		case c == '#' && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t'):
			return string(bare)
		default:
			bare = append(bare, c)
		}
	}
	return string(bare)
}

// printer returns the command that a line starts with, if its output goes to ours.
func printer(bare string) string {
	first, _, _ := strings.Cut(bare, ";")
	words := strings.Fields(first)
	if len(words) == 0 || strings.ContainsAny(strings.ReplaceAll(first, "2>", ""), `>|\`) {
		return ""
	}
	switch words[0] {
	case "printf":
		if len(words) > 1 && words[1] == "-v" {
			return ""
		}
	case "echo", "print", "cat", "date", "uptime", "fortune", "cowsay", "figlet", "neofetch", "fastfetch", "screenfetch":
	default:
		return ""
	}
	return words[0]
}
