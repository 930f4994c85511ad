package notes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/agent"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/report"
)

const (
	maxNotes = 20
	maxBytes = 48_000

	maxStreak      = 3                // of batches with no usable verdict
	defaultTimeout = 10 * time.Minute // of one batch
	flushTimeout   = 40 * time.Minute
	stuckAfter     = 20 * time.Minute
)

// A source is the store that holds the notes.
type source interface {
	// Lock keeps every other process from draining the queue.
	Lock(context.Context) (unlock func(), err error)
	Waiting(context.Context) ([]compiler.Statement, error)
	// States returns the state of each of some notes.
	States(context.Context, []compiler.Statement) ([]report.Note, error)
	// Integrate puts notes to the model and records all that comes of it, or nothing.
	Integrate(ctx context.Context, batchID string, notes []compiler.Statement) (model.Usage, error)
	Fail(ctx context.Context, batchID string, note compiler.Statement, reason string) error
}

// inProgress is the state of a waiting note while this process has it before the model.
const inProgress event.Result = "in_progress"

// cut divides notes into batches. One that is over the limit goes alone.
func cut(notes []compiler.Statement) (batches [][]compiler.Statement) {
	// Our ids are random within a second, so seq comes first. An old log has none.
	slices.SortFunc(notes, func(a, b compiler.Statement) int {
		return cmp.Or(event.Compare(a.Event, b.Event), cmp.Compare(a.Name, b.Name))
	})
	for len(notes) > 0 {
		n, size := 1, len(notes[0].Content)
		for ; n < min(len(notes), maxNotes) && size+len(notes[n].Content) <= maxBytes; n++ {
			size += len(notes[n].Content)
		}
		batches, notes = append(batches, notes[:n:n]), notes[n:]
	}
	return batches
}

func names(notes []compiler.Statement) []string {
	all := make([]string, len(notes))
	for i, note := range notes {
		all[i] = note.Name
	}
	return all
}

func idOf(notes []compiler.Statement) string {
	return naming.Hash(strings.Join(slices.Sorted(slices.Values(names(notes))), ","), 16)
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

var errStreak = fault.New("the model gave no usable verdict in %d batches in a row", maxStreak).Next("check that it can follow instructions and write JSON")

// A logError is a failure of the store rather than the model.
type logError struct{ error }

func (e logError) Unwrap() error { return e.error }

// Drain works through the notes that are waiting. Those that it does not get
// through go on waiting, and the error says why.
func (c *coordinator) Drain(ctx context.Context, log source, progress func(done, total int)) (t report.Drained, err error) {
	notes, err := log.Waiting(ctx)
	if err == nil && len(notes) == 0 {
		return t, nil
	}
	var flush report.Flush
	defer func() { c.flushed(ctx, flush, err) }()
	if t.Pending = len(notes); err != nil {
		return t, logError{err}
	}
	progress(0, len(notes))
	unlock, err := log.Lock(ctx)
	if err != nil {
		return t, logError{err}
	}
	defer unlock()
	if notes, err = log.Waiting(ctx); err != nil { // whoever had the lock has done some
		return t, logError{err}
	}
	t.Pending = len(notes)
	batches := cut(notes)
	for i, batch := range batches {
		progress(len(notes)-t.Pending, len(notes))
		c.begin(&report.Batch{ID: idOf(batch), EventIDs: names(batch), Index: i + 1, Total: len(batches), Events: len(batch), StartedAt: now()})
		err := c.put(ctx, log, batch, &t)
		states, statesErr := log.States(context.WithoutCancel(ctx), batch)
		c.begin(nil)
		if count(&t, states); err == nil && statesErr != nil {
			err = logError{statesErr}
		}
		if err != nil {
			flush.Failed++
			return t, err
		}
		if t.Batches++; fruitless(states) {
			flush.Failed++
		} else {
			flush.Succeeded++
		}
		if c.extendStreak(states, notes) {
			return t, errStreak
		}
	}
	return t, nil
}

// put has the model judge a batch. If the fault lies in what the batch says, it tries
// each half, until the note to blame is alone.
func (c *coordinator) put(ctx context.Context, log source, batch []compiler.Statement, t *report.Drained) error {
	// A note may have been forgotten or purged since the batch was cut.
	states, err := log.States(ctx, batch)
	if err != nil {
		return logError{err}
	}
	var notes []compiler.Statement
	for i, note := range batch {
		if states[i].Status == event.Reset {
			notes = append(notes, note)
		}
	}
	if len(notes) == 0 {
		return nil
	}
	id := idOf(notes)
	bounded, cancel := context.WithTimeout(ctx, c.timeout)
	usage, err := log.Integrate(bounded, id, notes)
	if cancel(); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = fault.New("a batch took more than %v: %w", c.timeout, err).Next("if the model is only slow, raise ENGRAM9_INGEST_TIMEOUT")
	}
	if (*model.Usage)(&t.Tokens).Add(usage); err == nil || ctx.Err() != nil {
		return err
	}
	if c.failed(id, classOf(err), err); classOf(err) != "validation" {
		return err
	}
	if len(notes) == 1 {
		if err := log.Fail(ctx, id, notes[0], err.Error()); err != nil {
			return logError{err}
		}
		return nil
	}
	if err := c.put(ctx, log, notes[:len(notes)/2], t); err != nil {
		return err
	}
	return c.put(ctx, log, notes[len(notes)/2:], t)
}

func classOf(err error) string {
	switch {
	case agent.OfOneRequest(err):
		return "validation"
	case errors.Is(err, context.DeadlineExceeded):
		return "timeout"
	case errors.Is(err, model.ErrUnavailable):
		return "crash"
	}
	return "internal"
}

func count(t *report.Drained, states []report.Note) {
	counters := map[event.Result]*int{event.Integrated: &t.Integrated, event.Skipped: &t.Skipped, event.Failed: &t.Failed, event.Unclear: &t.Unknown}
	for _, note := range states {
		if n := counters[note.Status]; n != nil {
			*n++
			t.Pending--
		}
	}
}

// fruitless reports whether a batch suggests that the model is at fault. A lone
// note that fails does not.
func fruitless(states []report.Note) bool {
	return !slices.ContainsFunc(states, func(n report.Note) bool {
		return n.Status != event.Unclear && (n.Status != event.Failed || len(states) == 1)
	})
}
