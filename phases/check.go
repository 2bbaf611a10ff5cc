package phases

func checkPhase() phase {
	return phase{name: "check", gate: func(*start) string { return "not built yet" }}
}
