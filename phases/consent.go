package phases

func consentPhase() phase {
	return phase{name: "consent", gate: func(*start) string { return "not built yet" }}
}
