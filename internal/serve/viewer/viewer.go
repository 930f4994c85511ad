package viewer

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/engram9/engram9/memory"
)

// A Viewer gives out the site of one store, over HTTP or to a folder.
type Viewer struct {
	store *memory.Store
	read  func() (*site, error)
	key   string // see [Viewer.PrivatePath]

	mu   sync.Mutex
	site *site
	took time.Duration // to read the store
	due  time.Time     // when to read it again
}

// New reads a store, as [memory.Open] returns it.
func New(ctx context.Context, store *memory.Store) (*Viewer, error) {
	v := &Viewer{store: store, key: rand.Text(), read: func() (*site, error) { return read(ctx, store) }}
	return v, v.refresh()
}

// The store is read again once it has rested for many times as long as that takes. A
// request waits for a quick read, and otherwise gets the site as it was.
const (
	rest  = 20
	quick = 500 * time.Millisecond
)

func (v *Viewer) refresh() error {
	start := time.Now()
	s, err := v.read()
	v.mu.Lock()
	defer v.mu.Unlock()
	if err != nil {
		v.took, v.due = 0, start // the next request tries again, and is told
		return err
	}
	v.site, v.took = s, time.Since(start)
	v.due = time.Now().Add(rest * v.took)
	return nil
}

func (v *Viewer) current() (_ *site, err error) {
	v.mu.Lock()
	due, slow := time.Now().After(v.due), v.took > quick
	if due {
		v.due = time.Now().Add(time.Hour) // until the read ends
	}
	v.mu.Unlock()
	if due && slow {
		go v.refresh()
	} else if due {
		err = v.refresh()
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.site, err
}
