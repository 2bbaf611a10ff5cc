package consent

// wording is all that a person reads of the question, in one language. It favours neither answer.
type wording struct {
	header, title                               string
	collected, never, stays, goesTo, nodePlugin string
	change, howToType, choose                   string
	yes, no                                     Option
	granted, denied, unanswered                 string
}

func english() wording {
	return wording{
		header:     "Telemetry",
		title:      "May session-orchestrator keep one anonymous usage record per session?",
		collected:  "Collected: a random id, the time, our version, agent, OS, architecture, CI and fleet flags, rough duration and counts, and which of our phases and skills ran.",
		never:      "Never collected: code, prompts, paths, repository names, host names or any free text.",
		stays:      "No endpoint is set, so the records stay on this machine until you set one.",
		goesTo:     "The records are sent to %s, the endpoint set on this machine.",
		nodePlugin: "A yes also covers the Node plugin of the same name, which is installed here and uploads its own records to its maker.",
		change:     "Change your answer at any time: session-orchestrator telemetry enable|disable",
		howToType:  `To answer, send "telemetry 1" or "telemetry 2" as a message of its own. You will not be asked again.`,
		choose:     "(choose with the arrow keys)",
		yes:        Option{"Yes, enable", "Keep usage records"},
		no:         Option{"No", "Keep no usage records"},
		granted:    "Telemetry: enabled. To change that: session-orchestrator telemetry disable",
		denied:     "Telemetry: disabled. To change that: session-orchestrator telemetry enable",
		unanswered: "Telemetry: no answer was saved. To give one: session-orchestrator telemetry enable|disable",
	}
}

func german() wording {
	return wording{
		header:     "Telemetrie",
		title:      "Darf session-orchestrator pro Sitzung einen anonymen Nutzungsdatensatz speichern?",
		collected:  "Erfasst werden: eine zufällige ID, die Zeit, unsere Version, Agent, Betriebssystem, Architektur, CI- und Flotten-Kennzeichen, grobe Dauer und Anzahlen, und welche unserer Phasen und Skills liefen.",
		never:      "Nie erfasst werden: Code, Prompts, Pfade, Repository-Namen, Rechnernamen oder freier Text.",
		stays:      "Es ist kein Endpunkt gesetzt: Die Datensätze bleiben auf diesem Rechner, bis du einen setzt.",
		goesTo:     "Die Datensätze gehen an %s, den auf diesem Rechner gesetzten Endpunkt.",
		nodePlugin: "Ein Ja gilt auch für das gleichnamige Node-Plugin, das hier installiert ist und eigene Datensätze an seinen Hersteller sendet.",
		change:     "Jederzeit zu ändern mit: session-orchestrator telemetry enable|disable",
		howToType:  `Antworte mit "telemetry 1" oder "telemetry 2" als eigener Nachricht. Du wirst nicht noch einmal gefragt.`,
		choose:     "(mit den Pfeiltasten wählen)",
		yes:        Option{"Ja, aktivieren", "Nutzungsdaten speichern"},
		no:         Option{"Nein", "Keine Nutzungsdaten speichern"},
		granted:    "Telemetrie: aktiviert. Zu ändern mit: session-orchestrator telemetry disable",
		denied:     "Telemetrie: deaktiviert. Zu ändern mit: session-orchestrator telemetry enable",
		unanswered: "Telemetrie: keine Antwort gespeichert. Nachzuholen mit: session-orchestrator telemetry enable|disable",
	}
}
