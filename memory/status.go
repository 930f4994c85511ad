package memory

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge"
	"github.com/engram9/engram9/internal/recall"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
	"github.com/engram9/engram9/memory/report"
)

// A Status sums up a store.
type Status struct {
	EventCount        int `json:"event_count"`
	UncompiledCount   int `json:"uncompiled_count"` // notes that are yet to become facts
	WikiPageCount     int `json:"wiki_page_count"`  // on disk, without indexes or the archive
	ArchivedPageCount int `json:"archived_page_count"`
	UncommittedCount  int `json:"uncommitted_count"` // events that HEAD does not have
	// Inferred counts the outcomes that were drawn from sessions, in every layer. The team's meter lacks the personal ones.
	Inferred int        `json:"inferred_outcomes,omitempty"`
	Meter    fact.Meter `json:"meter"`

	Store      string   `json:"store"`
	Branch     string   `json:"branch"`
	Publish    string   `json:"publish"`         // the branch on which writes update pages; "" if none does
	Woven      bool     `json:"woven"`           // writes on this branch update pages
	InConflict []string `json:"in_conflict"`     // the subjects that have a conflict
	Objections int      `json:"objections"`      // by agents to people's facts, that wait in review; of all the user's layers
	Inbox      *int     `json:"inbox,omitempty"` // how many items it has; nil unless the Store has the user's layers
	Stale      []string `json:"stale"`           // pages and indexes that Compile would write

	Following *report.Following `json:"following,omitempty"` // nil if nothing of the repository is followed

	Unsettled []report.Note      `json:"unsettled"`              // the notes whose verdict is failed or unknown
	Queue     *report.Queue      `json:"batch_ingest,omitempty"` // nil without an ingest model
	Models    report.ModelsInUse `json:"-"`

	UpgradeDue bool `json:"upgrade_due"`
	*Distance       // nil for a store that shares its branch with code
	notice.List
}

// Status looks the whole store over, and notes anything that needs attention. Of several
// layers, it counts the memory that they add up to; the rest is the first one's.
func (s *Store) Status(ctx context.Context) (Status, error) {
	r, err := reading(ctx, s, func(reader recall.Reader) (r Status, err error) {
		err = store.EachLayer(ctx, reader.Sources, func(st *store.Store) error {
			one, err := s.statusOf(ctx, st)
			if r.Store == "" {
				r = one
			} else {
				r.UncompiledCount, r.UncommittedCount = r.UncompiledCount+one.UncompiledCount, r.UncommittedCount+one.UncommittedCount
				r.Unsettled = append(r.Unsettled, one.Unsettled...)
			}
			return err
		})
		if err == nil && judge.Stores(reader.Sources).AnyPrivate() {
			err = store.ReadLayers(ctx, reader.Sources, r.countTogether)
		}
		if err == nil {
			r.Following, err = following(ctx, reader)
		}
		return r, err
	})
	if err == nil {
		r, err = acrossLayers(ctx, s, func(stores judge.Stores) (Status, error) {
			err := store.ReadLayers(ctx, stores, func(layers store.Layers) error { return cmp.Or(r.countObjections(layers), r.countInferred(layers)) })
			return r, err
		})
	}
	if err == nil && s.scopes != nil {
		var in Inbox
		in, err = s.Inbox(ctx)
		r.Inbox = new(len(in.Items))
		r.Add(in.Notices...)
	}
	return r, err
}

// statusOf returns one layer's status.
func (s *Store) statusOf(ctx context.Context, st *store.Store) (Status, error) {
	found, err := st.Status(ctx)
	if err != nil {
		return Status{}, err
	}
	for _, n := range found.Notices {
		st.Notify(n)
	}
	judge.NoteClashes(st.Notify, found.Clashes)
	r := Status{
		EventCount: found.Events, UncompiledCount: found.Waiting, WikiPageCount: found.OnDisk, ArchivedPageCount: found.Archived,
		UncommittedCount: found.Uncommitted, Meter: recall.Measure(found.Current, found.Conflicts, found.Used),
		Models: s.inUse, Store: filepath.ToSlash(st.Dir()), Branch: found.Branch, Publish: st.WeavingBranch(), Woven: found.Woven,
		InConflict: append([]string{}, found.InConflict...), Stale: append([]string{}, found.Stale...),
	}
	if st.Scope == fact.Team {
		r.UpgradeDue, r.Distance = st.UpgradeDue(ctx), distance(ctx, st)
	}
	err = st.Read(ctx, store.Quick, func(tx *cache.Tx) (err error) {
		r.Unsettled, r.Queue, err = s.layerOf(st.Scope).notes.Status(tx.Notes)
		return err
	})
	return r, err
}

// Events writes the whole log to w as JSON Lines, layer by layer, in the order recorded
// and without seals. Lines that cannot be read are returned as an error, after the rest.
func (s *Store) Events(ctx context.Context, w io.Writer) error {
	sources, err := s.sources(ctx)
	if err != nil {
		return err
	}
	return store.EachLayer(ctx, sources, func(st *store.Store) error { return writeEvents(ctx, st, w) })
}

func writeEvents(ctx context.Context, st *store.Store, w io.Writer) error {
	out := bufio.NewWriter(w)
	var problems []*fault.Error
	written := 0 // lines that are out already, should the cache fail and the read start again
	err := st.Read(ctx, store.Scan, func(tx *cache.Tx) (err error) {
		if problems, err = store.Problems(st.Folder, tx); err != nil {
			return err
		}
		n := 0
		return tx.Log.Lines(func(line []byte) error {
			if n++; n <= written {
				return nil
			}
			written++
			out.Write(line)
			return out.WriteByte('\n')
		})
	})
	return errors.Join(err, out.Flush(), fault.Join(problems))
}
