package phases

func steeringPhase() phase {
	return phase{name: "steering", gate: func(*start) string { return "not built yet" }}
}
