package host

// Variables is how a project's files reach the environment of a host's hooks and shell.
// The files are slash-separated patterns. Each counts in the session's folder and in every folder above it.
type Variables struct {
	// ProjectDir is the variable that tells a hook the folder in which the session began.
	ProjectDir string
	// Overrides are settings, whose variables replace the person's. Defaults are .env files, which only add to them.
	Overrides, Defaults []string
	// Filters are the words with which those files make the host withhold variables.
	Filters []string
}
