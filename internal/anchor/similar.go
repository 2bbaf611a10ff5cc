package anchor

import "github.com/sessionorchestrator/session-orchestrator/internal/anchor/lex"

// minSimilarity parts what was changed from what is gone.
const minSimilarity = 0.6

// maxComparisons bounds one search for similar text, to about 50 ms.
const maxComparisons = 16 << 20

// mostSimilar finds the run of tokens with the least edit distance from pattern, and of
// those the nearest to index near. It reports whether that run is similar enough.
func mostSimilar(pattern []byte, tokens []lex.Token, near int) (run, bool) {
	if len(pattern) == 0 {
		return run{}, false
	}
	reach := maxComparisons / len(pattern) / 2
	near = min(near, len(tokens))
	first, last := max(0, near-reach), min(len(tokens), near+reach)

	// costs[i] is the cheapest way to match pattern[:i] with a run that ends at this token.
	type way struct{ edits, from int }
	costs := make([]way, len(pattern)+1)
	for i := range costs {
		costs[i] = way{i, first}
	}
	best, fewest := run{}, len(pattern)
	for at := first; at < last; at++ {
		current, diagonal := sketchOf(tokens[at]), costs[0]
		costs[0] = way{0, at + 1}
		for i, wanted := range pattern {
			cheapest := diagonal
			if wanted != current {
				cheapest.edits++
			}
			if extra := costs[i+1]; extra.edits+1 < cheapest.edits {
				cheapest = way{extra.edits + 1, extra.from}
			}
			if dropped := costs[i]; dropped.edits+1 < cheapest.edits {
				cheapest = way{dropped.edits + 1, dropped.from}
			}
			diagonal, costs[i+1] = costs[i+1], cheapest
		}
		whole := costs[len(pattern)]
		if whole.edits < fewest || whole.edits == fewest && distance(whole.from, near) <= distance(best.from, near) {
			best, fewest = run{whole.from, at + 1}, whole.edits
		}
	}
	similarity := 1 - float64(fewest)/float64(max(len(pattern), best.len()))
	return best, similarity >= minSimilarity
}
