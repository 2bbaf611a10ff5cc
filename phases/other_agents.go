package phases

func otherAgentsPhase() phase {
	return phase{name: "other-agents", gate: func(*start) string { return "not built yet" }}
}
