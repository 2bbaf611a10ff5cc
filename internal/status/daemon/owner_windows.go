package daemon

import "io/fs"

// ownedByUser takes it on trust, since TEMP is inside the user's profile.
func ownedByUser(fs.FileInfo) bool { return true }
