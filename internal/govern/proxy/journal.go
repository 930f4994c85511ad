package proxy

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/evidence"
)

// A journal appends to the sessions' files in one folder, which other proxies
// may share.
type journal struct {
	dir  string
	mu   sync.Mutex
	left map[string]tail // by session
}

// A tail is how this process last left a file.
type tail struct {
	head   evidence.Head
	digest [sha256.Size]byte
}

func errUnwritable(err error) error {
	return fault.New("the record cannot be written, so no reply is released: %w", err).Next("check that the folder is writable and the disk is not full")
}

// append adds entries to a session's chain, and returns once they are on disk, with the head
// that the last one follows. Given none, it only checks that the chain could take more.
func (j *journal) append(session string, entries ...evidence.Entry) (last evidence.Head, err error) {
	err = j.locked(func(root *os.Root) error {
		data, err := root.ReadFile(session + ".jsonl")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		head, keep, err := j.endOf(session, data)
		if err != nil || len(entries) == 0 {
			return err
		}
		data = data[:keep]
		if keep > 0 && !bytes.HasSuffix(data, []byte("\n")) {
			data = append(data, '\n')
		}
		for _, e := range entries {
			line, next, err := head.Append(e)
			if err != nil {
				return err
			}
			data, last, head = append(data, line...), head, next
		}
		if err := writeFrom(root, session+".jsonl", data, keep); err != nil {
			return err
		}
		j.left[session] = tail{head, sha256.Sum256(data)}
		return nil
	})
	if _, broken := errors.AsType[refusal](err); err != nil && !broken {
		err = refusal{http.StatusInternalServerError, errUnwritable(err)}
	}
	return last, err
}

func (j *journal) locked(do func(*os.Root) error) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := os.MkdirAll(j.dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(j.dir) // so that no symbolic link leads a write elsewhere
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range [][2]string{{".gitignore", "/.gitignore\n/.lock\n"}, {".lock", ""}} {
		if _, err := root.Stat(file[0]); err != nil {
			if err := root.WriteFile(file[0], []byte(file[1]), 0o666); err != nil {
				return err
			}
		}
	}
	lock := flock.New(filepath.Join(j.dir, ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Unlock()
	return do(root)
}

// endOf returns where the chain in data ends, and how many bytes precede any
// torn line.
func (j *journal) endOf(session string, data []byte) (head evidence.Head, size int, err error) {
	left, known := j.left[session]
	if known && left.digest == sha256.Sum256(data) {
		return left.head, len(data), nil
	}
	blocked := func(line int, why error) error {
		return refusal{http.StatusConflict, fault.New("%w", why).At(filepath.Join(j.dir, session+".jsonl"), line).
			Next("restore the file, or begin a new session: restart the proxy, or send another x-harness-session")}
	}
	switch c := evidence.Verify(data); {
	case c.Break != nil:
		return head, 0, blocked(c.Break.Line, c.Break)
	case len(c.Entries) > 0 && c.Entries[0].Session != session:
		return head, 0, blocked(c.Entries[0].Line, errors.New("the entries belong to another session"))
	// No link vouches for the last entries, but whoever wrote them can.
	case known && c.Head != left.head && (c.Head.Seq <= left.head.Seq || c.Entries[left.head.Seq].Prev != left.head.Hash):
		return head, 0, blocked(0, errors.New("entries that this proxy wrote were changed or removed"))
	default:
		return c.Head, c.Size, nil
	}
}

// writeFrom makes a file equal to data, whose first keep bytes it has already.
func writeFrom(root *os.Root, name string, data []byte, keep int) error {
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Truncate(int64(keep)); err != nil {
		return err
	}
	_, err = f.WriteAt(data[keep:], int64(keep))
	if err = cmp.Or(err, f.Sync()); err != nil || keep > 0 {
		return err
	}
	if dir, err := root.Open("."); err == nil {
		dir.Sync() // for the new file's name; not every system can sync a folder
		dir.Close()
	}
	return nil
}
