package store

import (
	"io/fs"
	"os"
)

const nonBlocking = 0

func keepOwner(*os.File, fs.FileInfo) {}
