package plan

import (
	"cmp"
	"slices"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/agent"
	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/text/wording"
)

// Queue plans a text as a note, for a model to make facts of later.
func (p *Planner) Queue(e event.Event) (*event.Event, error) {
	if err := p.Clean(&e); err != nil {
		return nil, err
	}
	p.Add(&e, event.Note)
	return &e, nil
}

// Rule plans a verdict on a note that is not the model's own.
func (p *Planner) Rule(note string, v event.Event) {
	v.Targets, v.Content = []string{note}, p.Excerpt(v.Content)
	p.Add(&v, event.Verdict)
}

// Waiting returns the names of the notes that are yet to be settled.
func (p *Planner) Waiting() map[string]bool {
	notes, err := p.Cache.Notes.Waiting()
	p.Check(err)
	names := make(map[string]bool, len(notes))
	for _, n := range notes {
		names[n.Name] = true
	}
	return names
}

// drawnFrom returns the makings of a fact that cites a note, with all that the note's writer chose.
func drawnFrom(note compiler.Statement, text string) event.Event {
	e := event.Event{
		Actor: note.Actor, Via: note.Via, Content: text, Source: note.Source, SessionID: note.SessionID, Trust: note.Tier(),
		Subject: note.Subject, Key: note.Key, ValidFrom: note.Since(), UTCOffset: note.UTCOffset, ValidTo: note.ValidTo, Sources: []string{note.Name},
		ForGlobal: note.ForGlobal,
	}
	e.MemoryType, _ = event.ParseMemoryType(string(note.MemoryType)) // another tool's own types say nothing to us
	return e
}

// Extract plans the facts of a note that is already in the log.
func (f *Facts) Extract(note compiler.Statement) {
	e := drawnFrom(note, note.Content)
	f.p.Redact(&e)
	pieces := []string{e.Content}
	if e.Subject == "" && e.Key == "" {
		pieces = extract.Split(e.Content)
	}
	f.stateAll(e, pieces)
}

// Proposals are what a model made of some notes.
type Proposals struct {
	agent.Ingested
	Model string
}

// An Integration is what became of one note.
type Integration struct {
	Verdict  *event.Event
	Outcomes []Outcome
	Rejected []agent.Rejection // by the log as it stands, beyond those that the agent rejected
}

// Integrate plans the facts that a model drew from a note, and the note's verdict.
func (f *Facts) Integrate(note compiler.Statement, from Proposals, source string) Integration {
	var in Integration
	defer f.BeginInput()()
	for _, c := range from.Accepted {
		if c.Note != note.Name {
			continue
		}
		e := new(drawnFrom(note, c.Text)) // the model fills in the rest
		if note.Key != "" && len(in.Outcomes) > 0 {
			e.Key = "" // or the note's facts would replace each other
		}
		if o, why := f.Propose(e, c, from.Model); why != "" {
			in.Rejected = append(in.Rejected, agent.Rejection{Candidate: c, Why: why})
		} else {
			in.Outcomes = append(in.Outcomes, o)
		}
	}
	dropped := slices.DeleteFunc(slices.Concat(from.Rejected, in.Rejected), func(r agent.Rejection) bool { return r.Note != note.Name })
	said := from.Verdicts[note.Name]
	v := &event.Event{Actor: "engram9", Source: source, Targets: []string{note.Name}, Model: from.Model, Result: event.Unclear}
	switch {
	case len(in.Outcomes) > 0:
		v.Result, v.Content = event.Integrated, wording.Count(len(in.Outcomes), "fact")
		if len(dropped) > 0 {
			v.Content += "; " + wording.Count(len(dropped), "proposal") + " dropped"
		}
	case len(dropped) > 0:
		v.Content = "no proposal passed: " + dropped[0].Why
	case said.Verdict == string(event.Skipped):
		v.Result, v.Content = event.Skipped, f.p.Excerpt(said.Reason)
	case said.Verdict == string(event.Integrated):
		v.Content = "the model called it integrated, and proposed no fact"
	default:
		v.Content = "the model gave no verdict"
	}
	f.p.Add(v, event.Verdict)
	in.Verdict = v
	return in
}

// Propose plans e, which has its text, trust and origin, where c puts it; or says why not.
func (f *Facts) Propose(e *event.Event, c agent.Candidate, model string) (_ Outcome, why string) {
	keyed := e.Key != ""
	e.Subject, e.Key, e.Model = cmp.Or(e.Subject, c.Subject), cmp.Or(e.Key, c.Key), model
	if e.MemoryType == "" {
		e.MemoryType, _ = event.ParseMemoryType(c.Type)
	}
	if err := f.p.Clean(e); err != nil {
		return Outcome{}, err.Error()
	}
	var replaced, firmer []*compiler.Belief
	for _, id := range c.Replaces {
		switch b := f.beliefs.Named(id); {
		case b == nil || !b.Plain() || slices.Contains(replaced, b) || slices.Contains(firmer, b): // it may have gone while the model thought
		case (Draft{Event: e}).outranks(b):
			replaced = append(replaced, b)
		default:
			firmer = append(firmer, b)
		}
	}
	if len(firmer) > 0 && !keyed {
		// Beside what it cannot replace, the disagreement shows.
		e.Subject, e.Key, e.MemoryType = firmer[0].Subject, firmer[0].Key, firmer[0].MemoryType
	}
	d := f.Draft(e, replaced)
	if !keyed && slices.ContainsFunc(d.timeline.holders, func(b *compiler.Belief) bool {
		// To take a fact's key is to replace it.
		return b.IsCurrent() && !slices.Contains(d.Equal, b) && !c.Concerns(Neighbour(b.Statement))
	}) {
		return Outcome{}, agent.Unrelated
	}
	o := f.Judge(d)
	for _, b := range firmer {
		if !o.Duplicate && !o.joined && o.Belief.IsCurrent() && b.IsCurrent() && !slices.Contains(o.Rivals, b) && !slices.Contains(d.Equal, b) {
			f.Decide(event.Dispute, "A model takes them to disagree, and the new one cannot replace the other.", b, o.Belief)
			o.Rivals = append(o.Rivals, b)
		}
	}
	return o, ""
}

// Neighbour returns a fact as a model is shown it.
func Neighbour(s compiler.Statement) agent.Neighbour {
	return agent.Neighbour{ID: s.Name, Subject: s.Subject, Key: s.Key, Text: s.Content}
}
