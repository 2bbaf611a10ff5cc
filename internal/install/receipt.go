package install

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

// receipt is what install has done that the files themselves cannot tell.
type receipt struct {
	// Settings are by path.
	Settings map[string]*edited `json:"settings"`
	// Files has the SHA-256 of each file that we placed, by the part that it belongs to and its path.
	Files map[string]map[string]string `json:"files"`
	// Folders are those that we made.
	Folders []string `json:"folders"`
}

// edited is what it takes to give a settings file its old bytes back.
type edited struct {
	// Program is what the entries call, which may have any name.
	Program string `json:"program"`
	// Created is the file that we made, with symlinks resolved.
	Created string `json:"created,omitempty"`
	// Blank is the file's old text, if that was white space alone.
	Blank *string `json:"blank,omitempty"`
	// Was has the source of each empty value that we filled, by its path.
	Was map[string]string `json:"was,omitempty"`
	// Rules are those for our tools that the person had before we came.
	Rules []string `json:"rules,omitempty"`
	// Unended is true if the last line of a TOML file had no line end.
	Unended bool `json:"unended,omitempty"`
	// VersionBeside is set if we added a flat host's "version", and counts the user's hooks
	// at that time. Any that they add later rely on it, and it then stays.
	VersionBeside *int `json:"version_beside,omitempty"`
}

func (r *receipt) empty() bool { return len(r.Settings) == 0 && len(r.Files) == 0 }

// noteFolders records the folders that writing the file at path will make.
func (r *receipt) noteFolders(path string) {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		if _, err := os.Lstat(folder); !store.Missing(err) {
			return
		}
		if !slices.Contains(r.Folders, folder) {
			r.Folders = append(r.Folders, folder)
		}
	}
}

// removeEmptyFolders removes those of our folders that hold nothing, and forgets them.
func (r *receipt) removeEmptyFolders() {
	slices.Sort(r.Folders)
	var left []string
	for _, folder := range slices.Backward(r.Folders) { // each before its parent
		if info, err := os.Lstat(folder); err == nil && info.IsDir() && os.Remove(folder) != nil {
			left = append(left, folder)
		}
	}
	slices.Reverse(left)
	r.Folders = left
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
