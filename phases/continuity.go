package phases

func continuityPhase() phase {
	return phase{name: "continuity", gate: func(*start) string { return "not built yet" }}
}
