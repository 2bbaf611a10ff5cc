package index

import "strings"

// A Move is anchored code that now stands in another file. The ledger has only the old path,
// so a start notes each move that it finds in the session's state, for the tool calls that follow.
type Move struct{ From, To string }

// Shown is the move's key in a session's state.
func (m Move) Shown() string { return "moved:" + m.To + "\n" + m.From }

// FormerPaths returns where the code in file stood before, by the keys of a session's state.
func FormerPaths(file string, keys []string) (paths []string) {
	start := Move{To: file}.Shown()
	for _, key := range keys {
		if from, ok := strings.CutPrefix(key, start); ok {
			paths = append(paths, from)
		}
	}
	return paths
}
