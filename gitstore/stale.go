package gitstore

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Git outlives a killed engram9 and drops its locks, unless it dies too, as when a
// container is stopped. A ref's lock holds the id that the ref is moving to, so a
// note of that id tells our lock from anyone else's. Nothing tells whose index.lock
// is, and that is never broken.

func (r *Repo) claimFile() string { return filepath.Join(r.StateDir(), "moving") }

// claimLocks keeps the note for as long as a transaction may hold locks.
func (r *Repo) claimLocks(transaction *dialogue, from Head, to ID) {
	os.WriteFile(r.claimFile(), []byte(string(to)+" "+from.Branch), 0o666) // without it, the user is asked
	wait := transaction.wait
	transaction.wait = func() error {
		err := wait()
		if exit, ok := errors.AsType[*exitError](err); !ok || exit.code >= 0 { // no signal ended it
			os.Remove(r.claimFile())
		}
		return err
	}
}

func (r *Repo) breakOwnLocks() {
	note, err := os.ReadFile(r.claimFile())
	if err != nil {
		return
	}
	defer os.Remove(r.claimFile())
	id, branch, _ := strings.Cut(string(note), " ")
	head := filepath.Join(r.gitDir, "HEAD.lock")
	ref := head
	if branch != "" {
		ref = filepath.Join(r.commonDir, branchPrefix, branch+".lock")
	}
	// A git that is still alive is on its way out.
	for deadline := time.Now().Add(4 * lockPatience); ID(id).valid() && readLooseRef(ref) == id; time.Sleep(lockPoll) {
		if time.Now().After(deadline) {
			if ref != head {
				os.Remove(head) // taken before the branch's, and given up with it
			}
			os.Remove(ref)
			return
		}
	}
}
