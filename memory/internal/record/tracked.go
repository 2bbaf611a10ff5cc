package record

import (
	"bytes"
	"context"
	"errors"
	"math"
	"path/filepath"
	"time"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/process"
	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
	"github.com/sessionorchestrator/session-orchestrator/internal/project"
)

// Tracked reports whether git tracks a file of the checkout at root, which is p's own or its main one.
func Tracked(p project.Project, root, rel string) bool {
	gitDir := p.GitDir
	if root != p.Root {
		gitDir = p.CommonDir
	}
	if gitDir == "" {
		return false
	}
	if listed, sure := inIndex(filepath.Join(gitDir, "index"), rel); sure {
		return listed
	}
	_, err := process.Git(context.Background(), root, 2*time.Second, "--literal-pathspecs", "ls-files", "--error-unmatch", "--", rel)
	// Status 1 is git's no. Without an answer the file is taken for a tracked one, which is left alone.
	failed, ok := errors.AsType[*process.GitError](err)
	return !ok || failed.Status != 1
}

// inIndex spares most starts the running of git. In the usual format of its index each path stands whole, after
// its length, and ours are among the first. Only a small and plain index shows that a path is not there.
func inIndex(path, rel string) (listed, sure bool) {
	file, info, err := store.Open(path, math.MaxInt64)
	if err != nil {
		return false, store.Missing(err)
	}
	defer file.Close()
	var head []byte
	for _, size := range []int64{16 << 10, 1 << 20} {
		head = make([]byte, min(size, info.Size()))
		if read, _ := file.ReadAt(head, 0); read < len(head) || !bytes.HasPrefix(head, []byte("DIRC\x00\x00\x00\x02")) {
			return false, false
		}
		if bytes.Contains(head, append([]byte{byte(len(rel))}, rel+"\x00"...)) {
			return true, true
		}
		if int64(len(head)) == info.Size() {
			return false, !bytes.Contains(head, []byte("link\x00\x00")) // which leads to the rest of a split index
		}
	}
	return false, false
}
