package judge

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/judge/conversation"
	"github.com/engram9/engram9/internal/judge/distill"
	"github.com/engram9/engram9/internal/judge/sources"
	"github.com/engram9/engram9/internal/judge/work"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
	"github.com/engram9/engram9/scan"
)

// An Ingest records what a request reads.
type Ingest struct {
	input.Request
	Writer  event.Event // the actor and trust of whatever states none
	Raw     bool        // keep a transcript's turns, rather than distil them
	SkipBad bool
	Digests bool // keep one of each session in a transcript
	Work    bool // and its steps and fixes
}

// Run reads the whole request, and then records it in one commit for each store that it goes
// to. target returns the store for what usually goes to the team, or to personal memory.
func (in Ingest) Run(ctx context.Context, target func(usual fact.Scope) (*store.Call, error)) (r report.Ingested, err error) {
	call, err := target(fact.Team)
	if err != nil {
		return r, err
	}
	var talks []*distill.Distiller
	var digesters []*conversation.Digester
	var kept sessions.Folder
	var replays []*work.Replay
	var l input.Loaded
	if err = call.Hold(func(st *store.Store) (err error) {
		if in.Digests {
			kept = sessions.Of(st.Folder)
		}
		if !in.Raw {
			in.Talk = func(file string) func(transcript.Message) {
				talk, typed := new(distill.Distiller), transcript.Typed(file)
				digester := &conversation.Digester{Redactor: st.Redactor(), Trust: in.Writer.Trust, Now: time.Now()}
				talks, digesters = append(talks, talk), append(digesters, digester)
				replay := replayOf(ctx, st, in.Work, file)
				replays = append(replays, replay)
				return func(m transcript.Message) {
					m = typed(m)
					if talk.Add(m); kept.On() {
						digester.Add(m)
						replay.Add(m)
					}
				}
			}
		}
		l, err = input.Load(ctx, st, in.Request)
		return err
	}); err != nil {
		return r, err
	} else if len(l.Bad) > 0 && !in.SkipBad {
		return r, refuse(l.Bad)
	}
	forTalks := call
	var found [][]distill.Finding
	var digests []sessions.Digest
	for i, talk := range talks {
		found, digests = append(found, talk.Findings()), append(digests, digesters[i].Digests()...)
	}
	if len(talks) > 0 {
		if forTalks, err = target(fact.Personal); err != nil {
			return r, err
		}
		recurring, err := keepDigests(ctx, forTalks, kept, digests)
		for _, replay := range replays {
			err = cmp.Or(err, replay.Flush())
		}
		if found = append(found, recurring); err != nil {
			return r, err
		}
	}
	var tally sources.Tally
	var w report.Written
	switch {
	case forTalks == call:
		w, tally, err = in.record(ctx, call, l, found, tally)
	case len(l.Sources)+len(l.Folders) > 0:
		if w, tally, err = in.record(ctx, call, l, nil, tally); err != nil {
			break
		}
		fallthrough
	default:
		var private report.Written
		if private, tally, err = in.record(ctx, forTalks, input.Loaded{}, found, tally); w.Commit == "" && !w.Deferred {
			w = private
		} else if private.Commit != "" {
			call.Notify(fault.New("what was drawn from the transcripts is in your personal memory").Next(`"engram9 inbox" lists it`))
		}
	}
	if err != nil {
		return r, err
	}
	r = reportIngest(call, l, tally, w)
	r.Digests = len(digests)
	return r, nil
}

// record writes what was loaded and what some talks hold. With talks alone, it adds to an earlier tally.
func (in Ingest) record(ctx context.Context, call *store.Call, l input.Loaded, talks [][]distill.Finding, earlier sources.Tally) (w report.Written, tally sources.Tally, err error) {
	w, err = Record(ctx, call, func(d *Draft) error {
		st, writer := d.Store, event.Event{Actor: d.Actor(ctx, in.Writer.Actor), Trust: in.Writer.Trust}
		if tally = earlier; len(l.Sources)+len(l.Folders) > 0 {
			batch := sources.Batch{Sources: l.Sources, Folders: l.Folders, Writer: writer, Exists: func(name string) bool { return st.Exists(ctx, name) }}
			tally = sources.Ingest(d.Plan, batch, func(done, total int) { st.Progress("Placing facts", done, total) })
		}
		for _, talk := range talks {
			for _, kept := range conversation.Distill(d.Plan, conversation.Talk{Findings: talk, Ended: true, Trust: writer.Trust, Actor: writer.Actor}) {
				tally.Count(kept.Outcome)
			}
		}
		if len(tally.Bad) > 0 && !in.SkipBad {
			return refuse(tally.Bad)
		}
		return nil
	})
	return w, tally, err
}

func reportIngest(call *store.Call, l input.Loaded, tally sources.Tally, w report.Written) report.Ingested {
	skipped := slices.Concat(l.Bad, tally.Bad, l.Withheld)
	noteSkipped(call.Notify, skipped[:min(len(skipped), maxListed)])
	for _, n := range l.Notices[:min(len(l.Notices), maxListed)] {
		call.Notify(n)
	}
	if more := len(l.Notices) - maxListed; more > 0 {
		call.Notify(fault.New("and %s like these", wording.Count(more, "more notice")))
	}
	if len(tally.PassedOver) > 0 {
		call.Notify(fault.New("the facts of %s ingested before, and not read this time, stand as they were: %s", wording.Count(len(tally.PassedOver), "file"), wording.List(tally.PassedOver, 3)).
			Next(`name a file to bring them up to date; "engram9 forget" withdraws a fact, and with --purge erases it`))
	}
	NoteClashes(call.Notify, tally.Clashes)
	r := tally.Ingested
	r.Written, r.Skipped, r.Ignored, r.Messages = w, len(skipped), l.Ignored, l.Messages
	return r
}

// MapCode records what has changed in the map of the repository that holds dir.
func MapCode(ctx context.Context, st *store.Store, dir string, opts scan.Options) (m report.Mapped, err error) {
	code, err := input.Scan(ctx, st, dir, opts)
	if err != nil {
		return m, err
	}
	var bad []error
	w, _, err := Write(ctx, st, Change{Plan: func(d *Draft) error {
		m, bad = sources.RecordMap(d.Plan, sources.Survey{Code: code, Route: st.Route, Writer: event.Event{Actor: st.User(ctx), Trust: event.T2}})
		return nil
	}})
	if err != nil {
		return report.Mapped{}, err
	}
	noteSkipped(st.Notify, bad)
	m.Written, m.Skipped = w, len(bad)
	return m, nil
}

func noteSkipped(notify func(*fault.Error), bad []error) {
	for _, err := range bad {
		notify(fault.New("%w; skipped", err).Next("%s", fault.Hint(err)))
	}
}

// maxListed is how many bad records are reported one by one.
const maxListed = 20

func refuse(bad []error) error {
	summary := fault.New("%s, so nothing was written", wording.Count(len(bad), "bad record")).
		Next("correct the input, or pass --skip-bad to ingest the rest")
	return errors.Join(errors.Join(bad[:min(len(bad), maxListed)]...), summary)
}

// NoteClashes tells of the ids, if any, that stand for more than one text.
func NoteClashes(notify func(*fault.Error), ids []string) {
	if len(ids) > 0 {
		notify(fault.New("different texts share an id: %s", wording.List(ids, 4)).
			Next(`all are kept; each goes by its id, "~" and a digest of its text`))
	}
}
