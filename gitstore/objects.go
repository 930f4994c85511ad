package gitstore

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/engram9/engram9/internal/fault"
)

// Read returns a file's content. An empty file gives an empty slice, not nil.
func (r *Repo) Read(blob ID) ([]byte, error) { return r.objects.read(plumbing.BlobObject, blob) }

var errUnreadable = errors.New("cannot read")

// fetchPatience bounds a read that a partial clone passes on to its remote.
const fetchPatience = 2 * time.Minute

// An objectReader reads loose objects and the first few packed ones with go-git. One "git cat-file"
// serves the rest, and those that are borrowed from an alternate or left out of a partial clone.
type objectReader struct {
	layout
	trees    treeCache
	lastRoot atomic.Pointer[commitRoot] // what rootTree last found

	mu       sync.Mutex
	unpacked int64     // of unpackBudget
	batch    *dialogue // nil until needed
}

func (o *objectReader) read(kind plumbing.ObjectType, id ID) ([]byte, error) {
	if !id.valid() {
		return nil, fmt.Errorf("%q is not an object id", id)
	}
	if data, ok := readLoose(loosePath(o.objectsDir(), id), kind); ok {
		return data, nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.batch == nil {
		if data, ok := o.readPacked(kind, id); ok {
			return data, nil
		}
	}
	data, err := o.readThroughGit(kind, id)
	if err != nil {
		return nil, fault.New("%w %s %s: %w", errUnreadable, kind, id, err).At(o.root, 0).
			Next(`run "git fsck"; in a partial clone, check that the remote can be reached`)
	}
	return data, nil
}

func (o *objectReader) readThroughGit(kind plumbing.ObjectType, id ID) (_ []byte, err error) {
	if o.batch == nil {
		if o.batch, err = git(o.root, "cat-file", "--batch=%(objecttype) %(objectsize)").start(context.Background()); err != nil {
			return nil, err
		}
	}
	header, err := o.batch.ask(string(id), fetchPatience)
	if err != nil {
		return nil, cmp.Or(o.endBatch(), err)
	}
	var found string
	var size int
	if _, err := fmt.Sscanf(header, "%s %d", &found, &size); err != nil {
		return nil, errors.New("the object is missing")
	}
	data := make([]byte, size+1) // a line break follows the content
	if _, err := io.ReadFull(o.batch.replies, data); err != nil {
		return nil, cmp.Or(o.endBatch(), err)
	}
	if found != kind.String() {
		return nil, fmt.Errorf("the object is a %s", found)
	}
	return data[:size], nil
}

// endBatch lets the next read start afresh. Its error says more than a broken pipe's.
func (o *objectReader) endBatch() error {
	if o.batch == nil {
		return nil
	}
	defer func() { o.batch = nil }()
	return o.batch.end()
}

func (o *objectReader) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.endBatch()
}

// An ID names an object, in hex: 40 digits of SHA-1 or 64 of SHA-256, as the
// repository has it. The empty ID names none.
type ID string

// An objectFormat is the hash by which a repository names its objects.
type objectFormat struct {
	name            string // as git spells it
	size            int    // of an ID, in bytes
	newHash         func() hash.Hash
	signatureHeader string // where a commit keeps its signature
}

var (
	sha1Format    = &objectFormat{"sha1", sha1.Size, sha1.New, "gpgsig"}
	sha256Format  = &objectFormat{"sha256", sha256.Size, sha256.New, "gpgsig-sha256"}
	objectFormats = []*objectFormat{sha1Format, sha256Format}
)

// format returns nil if id has the length of no hash.
func (id ID) format() *objectFormat {
	for _, f := range objectFormats {
		if len(id) == 2*f.size {
			return f
		}
	}
	return nil
}

func (id ID) valid() bool {
	return id.format() != nil && strings.Trim(string(id), "0123456789abcdefABCDEF") == ""
}

// zero returns how git spells "nothing" where it expects an ID.
func (f *objectFormat) zero() ID { return ID(strings.Repeat("0", 2*f.size)) }

func (f *objectFormat) objectID(kind plumbing.ObjectType, data []byte) ID {
	hash := f.newHash()
	hash.Write(objectHeader(kind, data))
	hash.Write(data)
	return ID(hex.EncodeToString(hash.Sum(nil)))
}

func objectHeader(kind plumbing.ObjectType, data []byte) []byte {
	return fmt.Appendf(nil, "%s %d\x00", kind, len(data))
}

func (f *objectFormat) blobID(data []byte) ID { return f.objectID(plumbing.BlobObject, data) }

// BlobID returns the ID that a file with this content has in the repository.
func (r *Repo) BlobID(data []byte) ID { return r.format.blobID(data) }

// BlobID is [Repo.BlobID] for a file that is in no repository. It uses SHA-1.
func BlobID(data []byte) ID { return sha1Format.blobID(data) }
