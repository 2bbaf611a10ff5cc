package phases

func staleDocumentsPhase() phase {
	return phase{name: "stale-documents", gate: func(*start) string { return "not built yet" }}
}
