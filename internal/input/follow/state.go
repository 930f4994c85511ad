package follow

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/folder"
)

// A state is what an index was made from.
type state struct {
	Settings string // under any others, the index is made afresh
	Head     gitstore.Head
	GitIndex stamp // when the documents were listed

	Commits    int   // in the index
	LastSeq    int64 // of the commit that was added last
	Cut        bool  // there are commits or documents past the bounds
	Reverts    []revert
	Rules      map[string]*ingest.Rule // by file
	Decisions  map[string]decision     // by file, those that are retired or retire others
	Skipped    map[string]string       // by file, why it could not be read
	Logged     map[string]string       // by trail, a digest of the log's entries for it
	Unreviewed unreviewed

	documents []document // by name
}

// A document is a tracked file that is followed, and how it looked when it was read.
type document struct {
	name  string
	stamp stamp
}

// A stamp changes whenever a file does. It is zero if there is no regular file.
type stamp struct{ Size, Time int64 }

// unsure is the stamp of a file that must be looked at again.
var unsure = stamp{Size: -1}

func stampOf(file string) stamp {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano() ^ int64(info.Mode().Perm())} // so that a file which becomes readable is read
}

// settled returns s, unless the file is so new that it could change again within one tick of its clock.
func (s stamp) settled(now time.Time) stamp {
	tick := 5 * time.Millisecond
	if s.Time%1e9 < 1e3 {
		tick = 2 * time.Second
	}
	if now.Sub(time.Unix(0, s.Time)).Abs() < tick {
		return unsure
	}
	return s
}

// encode gives the documents a form that is quick to decode, since every read does that.
func (s *state) encode() []byte {
	data, _ := json.Marshal(s) // it has nothing that cannot be marshalled
	data = append(data, 0)
	for _, d := range s.documents {
		data = append(append(data, d.name...), 0)
		data = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(data, uint64(d.stamp.Size)), uint64(d.stamp.Time))
	}
	return data
}

func emptyState() *state {
	return &state{Rules: map[string]*ingest.Rule{}, Decisions: map[string]decision{}, Skipped: map[string]string{}}
}

// decodeState takes anything damaged for an empty index.
func decodeState(data []byte) *state {
	s := emptyState()
	head, rest, _ := bytes.Cut(data, []byte{0})
	if json.Unmarshal(head, s) != nil {
		return emptyState()
	}
	for len(rest) > 0 {
		name, after, _ := bytes.Cut(rest, []byte{0})
		if len(after) < 16 {
			return emptyState()
		}
		s.documents = append(s.documents, document{string(name), stamp{int64(binary.LittleEndian.Uint64(after)), int64(binary.LittleEndian.Uint64(after[8:]))}})
		rest = after[16:]
	}
	return s
}

// An update is how an index differs from its checkout.
type update struct {
	checkout
	stored     []byte // the state that it was compared with
	now        *state // begins as that
	fresh      bool   // nothing of the index can be kept
	head       gitstore.Head
	changed    []string                  // documents that are new, edited or gone
	bytes      int64                     // in those
	moved      bool                      // something else in the state has changed
	tombstones [][]byte                  // that are new to the index
	logged     map[string][]*event.Event // by trail

	index  *cache.Followed
	purged purged
}

func (u *update) needed() bool { return u.fresh || u.moved || len(u.changed) > 0 }

// compare runs no process if nothing has changed, unless someone else's commits await review.
func (c checkout) compare(ctx context.Context, tx *cache.Tx) (_ *update, err error) {
	u := &update{checkout: c}
	if u.stored, err = tx.Followed().State(); err != nil {
		return nil, err
	}
	if u.tombstones, err = tx.Followed().Lacks(c.others); err != nil {
		return nil, err
	}
	if u.head, err = c.repo.Head(ctx); err != nil {
		return nil, err
	}
	config := c.store.Config()
	settings := fmt.Sprintln("with trails", c.store.Follows(folder.Docs), c.store.Follows(folder.Commits), config.RedactPersonalData, config.Publish,
		shortHash(c.repo.History.Shallow()))
	if u.now = decodeState(u.stored); u.now.Settings != settings || len(u.tombstones) > 0 {
		u.now, u.fresh = emptyState(), true
		u.now.Settings = settings
	}
	if u.moved = u.head != u.now.Head; !u.moved && len(u.now.Unreviewed.Commits) > 0 {
		tips, err := c.published(ctx)
		if err != nil {
			return nil, err
		}
		u.moved = !slices.Equal(tips, u.now.Unreviewed.Tips)
	}
	if c.store.Follows(folder.Docs) {
		err = u.compareDocuments(ctx)
	}
	return u, err
}
