package project

// Generated reports whether a folder's name is one that tools fill, where a copy of deleted code may linger.
func Generated(folder string) bool {
	switch folder {
	case "node_modules", "vendor", "target", "dist", "build", "out", "venv", "__pycache__", "coverage":
		return true
	}
	return folder[0] == '.' && folder != ".github" && folder != ".ci"
}
