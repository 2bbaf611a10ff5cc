package phases

func memoryBannerPhase() phase {
	return phase{name: "memory-banner", gate: func(*start) string { return "not built yet" }}
}
