package judge

import (
	"context"
	"errors"
	"slices"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/notice"
	"github.com/engram9/engram9/memory/report"
)

// Statements records statements. Those that arrive together share a commit.
type Statements struct {
	Pool    *store.Pool
	ByModel bool // one that does not say where it belongs is left, as a note, for a model to place

	queue queue
}

// Remember records a statement. An empty actor is the user, unless it is anonymous.
func (s *Statements) Remember(ctx context.Context, e event.Event, anonymous bool) (report.Remembered, error) {
	r := &request{ctx: ctx, event: e, anonymous: anonymous}
	s.queue.submit(r, s.writeWaiting)
	return r.result, r.err
}

// Wait returns once no statement is waiting or being written.
func (s *Statements) Wait() { s.queue.wait() }

// Waiting counts the statements that no write has taken yet.
func (s *Statements) Waiting() int {
	s.queue.mu.Lock()
	defer s.queue.mu.Unlock()
	return len(s.queue.waiting)
}

// errNothingLeft ends a write all of whose requests were refused or withdrawn.
var errNothingLeft = errors.New("nothing is left to write")

// writeWaiting records the queue's requests in one log file and one commit. It
// claims them only once it has every lock, so that as many as possible share it.
func (s *Statements) writeWaiting(ctx context.Context) {
	var batch []*request
	call := s.Pool.Call()
	w, err := Record(ctx, call, func(d *Draft) error {
		if batch == nil {
			batch = s.queue.claim(ctx)
		}
		outcome := errNothingLeft
		for _, r := range batch {
			if r.err = s.judge(d, r); errors.Is(r.err, cache.ErrDamaged) {
				return r.err // the store starts again on a new cache
			} else if r.err == nil {
				outcome = nil
			}
		}
		if len(d.Plan.Events) > 0 {
			d.Plan.Facts.Meet(plan.InPassing)
		}
		return outcome
	})
	if batch == nil { // the store cannot be written at all
		batch = s.queue.claim(ctx)
	}
	anyWrote := slices.ContainsFunc(batch, func(r *request) bool { return r.wrote })
	shared := withoutRedaction(call.Notices, batch)
	for _, r := range batch {
		if r.err == nil {
			r.result.Written, r.err = w, err
		}
		if anyWrote && !r.wrote {
			r.result.Commit, r.result.Woven = "", false // the commit is the others'
		}
		if r.result.Notices = slices.Clone(shared); len(r.result.Redacted) > 0 {
			r.result.Notices = append(r.result.Notices, notice.Notice{Message: store.Redaction(r.result.Redacted).Error()})
		}
		close(r.done)
	}
}

// withoutRedaction leaves out the notice that counts a whole batch's secrets, since
// each caller is told only of its own.
func withoutRedaction(notices []notice.Notice, batch []*request) []notice.Notice {
	var redacted []string
	for _, r := range batch {
		redacted = append(redacted, r.result.Redacted...)
	}
	return slices.DeleteFunc(notices, func(n notice.Notice) bool { return n.Message == store.Redaction(redacted).Error() })
}

// judge plans one request after those before it. The planner refuses a statement
// before it plans any of it, so a bad one leaves the rest as they would have been.
func (s *Statements) judge(d *Draft, r *request) error {
	p := d.Plan
	r.result, r.wrote = report.Remembered{}, false
	if err := r.ctx.Err(); err != nil {
		return err
	}
	e, events, redacted := r.event, len(p.Events), len(p.Redacted)
	if e.Actor == "" && !r.anonymous {
		e.Actor = d.Store.User(context.WithoutCancel(r.ctx))
	}
	p.Via = viaOf(r.ctx)
	result, err := s.place(p, e)
	if err != nil {
		p.Redacted = p.Redacted[:redacted]
		return err
	}
	r.result, r.wrote = result, len(p.Events) > events
	r.result.Redacted = append([]string{}, p.Redacted[redacted:]...)
	return nil
}

// place plans a statement's facts, or leaves that to the model.
func (s *Statements) place(p *plan.Planner, e event.Event) (report.Remembered, error) {
	if s.ByModel && unplaced(&e) {
		note, err := p.Queue(e)
		if err != nil {
			return report.Remembered{}, err
		}
		return report.Remembered{EventID: note.ID, Op: report.Pending, Facts: []string{}, Details: []report.Placed{}, MayReplace: []string{}, Similar: []fact.Ref{}}, nil
	}
	note, outcomes, err := p.Facts.Remember(e)
	if err != nil {
		return report.Remembered{}, err
	}
	return remembered(note, outcomes), nil
}

// unplaced reports whether a statement leaves it open where it belongs. Its author's own
// placing is never second-guessed.
func unplaced(e *event.Event) bool {
	return e.Subject == "" && e.Key == "" && e.Trigger == "" && len(e.Supersedes)+len(e.Code) == 0 && !e.Pin && !e.Ephemeral()
}

func remembered(note *event.Event, outcomes []plan.Outcome) report.Remembered {
	r := report.Remembered{EventID: outcomes[0].Belief.Name, Op: report.Duplicate, MayReplace: []string{}, Similar: []fact.Ref{}}
	if note != nil {
		r.EventID = note.ID
	}
	weight := []report.Op{report.Duplicate, report.Added, report.Superseded, report.Conflict}
	for _, o := range outcomes {
		p := placed(o)
		if slices.Index(weight, p.Op) > slices.Index(weight, r.Op) {
			r.Op = p.Op
		}
		r.Facts, r.Details = append(r.Facts, p.ID), append(r.Details, p)
		for _, old := range p.MayReplace {
			r.MayReplace = append(r.MayReplace, old.ID)
		}
		r.Similar = append(r.Similar, slices.Concat(p.MayReplace, p.Similar, p.Later)...)
	}
	return r
}

// placed reports what one statement did.
func placed(o plan.Outcome) report.Placed {
	p := report.Placed{Ref: fact.RefOf(o.Belief), Op: report.Added, Supersedes: fact.RefsOf(o.Replaced), Conflicts: fact.RefsOf(o.Rivals), SupersededBy: []fact.Ref{}}
	p.PinRefused, p.PinKept = o.PinRefused, o.PinKept
	for _, c := range o.Belief.Ties() {
		p.Tied = append(p.Tied, c.String())
	}
	for _, pair := range o.Pairs {
		switch {
		case pair.Older == o.Belief:
			p.Later = append(p.Later, fact.RefOf(pair.Newer))
		case plan.Displaces(pair):
			p.MayReplace = append(p.MayReplace, fact.RefOf(pair.Older))
		case !slices.Contains(o.Rivals, pair.Older) && !slices.Contains(o.ObjectedTo, pair.Older):
			p.Similar = append(p.Similar, fact.RefOf(pair.Older))
		}
	}
	for _, b := range o.ObjectedTo {
		if p.ObjectedTo = append(p.ObjectedTo, fact.RefOf(b)); !slices.Contains(o.Rivals, b) {
			p.Conflicts = append(p.Conflicts, fact.RefOf(b))
		}
	}
	switch {
	case len(o.ObjectedTo) > 0:
		p.Op = report.Conflict
	case o.Duplicate:
		p.Op = report.Duplicate
	case len(o.Rivals) > 0:
		p.Op = report.Conflict
	case len(o.Replaced) > 0:
		p.Op = report.Superseded
	case o.Later != nil:
		p.SupersededBy = append(p.SupersededBy, fact.RefOf(o.Later))
	}
	return p
}
