package phases

func memoryContextPhase() phase {
	return phase{name: "memory-context", gate: func(*start) string { return "not built yet" }}
}
