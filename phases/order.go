package phases

// ordered lists the phases as they run. Each has a file here and a page in references/.
func ordered() []phase {
	return []phase{
		sessionPhase(),
		checkPhase(),
		otherAgentsPhase(),
		steeringPhase(),
		continuityPhase(),
		staleDocumentsPhase(),
		memoryContextPhase(),
		memoryBannerPhase(),
		consentPhase(),
	}
}
