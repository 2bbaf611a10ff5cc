package project

import (
	"context"
	"errors"
	"os"
	"path"
	"strings"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
)

var errPrivate = errors.New("is a link to a file that is not the repository's, so it is not read")

// ReadNote is ReadText for a file whose text goes to the model. A repository can commit
// a link to a file that only the person has, such as .env, and that is not followed.
func (p Project) ReadNote(rel string, limit int64) (string, error) {
	if resolved, err := p.Resolve(rel); err == nil {
		root := p.Root
		if !holds(root, resolved) {
			root = p.Main
		}
		// A folder of ours may well be a link to the same one in the main checkout.
		if target, _ := relative(root, resolved); target != path.Clean(rel) && exists(resolved) && !isPublic(root, target) {
			return "", &store.FileError{Path: rel, Err: errPrivate}
		}
	}
	return p.ReadText(rel, limit)
}

// isPublic is true of a tracked file, and of a document that git is not known to ignore.
func isPublic(root, rel string) bool {
	git := func(args ...string) error {
		_, err := process.Git(context.Background(), root, time.Second, args...)
		return err
	}
	if !strings.EqualFold(path.Ext(rel), ".md") {
		return git("--literal-pathspecs", "ls-files", "--error-unmatch", "--", rel) == nil
	}
	failed, ok := errors.AsType[*process.GitError](git("check-ignore", "--quiet", "--", "./"+rel))
	return ok && failed.Status > 0 // 1: it is not ignored; 128: there is no repository
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
