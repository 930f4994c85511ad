package mcpserver

import (
	"context"
	"math"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

type searchArgs struct {
	Query  string         `json:"query" jsonschema:"a question, or keywords"`
	K      int            `json:"k,omitempty" jsonschema:"the most results; default 8"`
	Path   string         `json:"path,omitempty" jsonschema:"only facts about this folder, FILE or FILE#Symbol"`
	AsOf   string         `json:"as_of,omitempty" jsonschema:"a date: what was true then"`
	Format responseFormat `json:"response_format,omitempty" jsonschema:"detailed adds longer text, source, trust and dates"`
	Scope  string         `json:"scope,omitempty" jsonschema:"team or personal, to read only that; default all"`
}

type searchResult struct {
	reply
	Count   int    `json:"count"`
	Results []hit  `json:"results"`
	Time    string `json:"time,omitempty"` // how a question about the past was read
}

func (f *searchResult) shrink() bool {
	ok := dropLast(&f.reply, &f.Results, 0)
	f.Count = len(f.Results)
	return ok
}

type hit struct {
	item
	Scope   fact.Scope `json:"scope"`
	From    fact.Scope `json:"from"` // the same, as the command line has it
	Score   float64    `json:"score"`
	Heading string     `json:"heading,omitempty"`
	Flags   []string   `json:"flags,omitempty"`
	// Overrides is the team's facts that it replaces for this user alone.
	Overrides []item `json:"overrides,omitempty"`
	paired
	*provenance
}

// paired is the facts that writes have guessed an item to bear on.
type paired struct {
	Was   []fact.Dated `json:"was,omitempty"` // possibly outdated by it
	Later []fact.Dated `json:"later,omitempty"`
}

func pairedOf(it fact.Item) paired {
	clipped := func(all []fact.Dated) (short []fact.Dated) {
		for _, d := range all {
			d.Text = clip(d.Text, shortText)
			short = append(short, d)
		}
		return short
	}
	return paired{clipped(it.Was), clipped(it.Later)}
}

// A provenance is what a detailed result adds.
type provenance struct {
	Page        string      `json:"page,omitempty"`
	Origin      string      `json:"origin"`
	Actor       string      `json:"actor"`
	Trust       event.Trust `json:"trust_tier"`
	Reliability float64     `json:"reliability"`
	ValidFrom   time.Time   `json:"valid_from"`
	ValidTo     *time.Time  `json:"valid_to"`
}

func provenanceOf(it fact.Item) *provenance {
	return &provenance{it.Page, clip(it.Source, shortText), cleanName(it.Actor), it.Trust, it.Reliability, it.ValidFrom, it.ValidTo}
}

const (
	maxHits  = 50
	hitLines = 12
)

func find(ctx context.Context, c *call, in searchArgs) (result, error) {
	c.readIn(in.Scope)
	q := memory.Query{Question: in.Query, Path: in.Path, Limit: min(in.K, maxHits)}
	var err error
	if in.AsOf != "" {
		if q.AsOf, err = when.Parse(in.AsOf); err != nil {
			return nil, fault.Usage("as_of: %w", err).Next("give a date such as 2026-03-04")
		}
	}
	r, err := c.store.Recall(ctx, q)
	c.notice(r.Notices...)
	if err != nil {
		return nil, err
	}
	out, keywords := &searchResult{Count: len(r.Hits), Results: []hit{}}, search.Terms(in.Query)
	for _, h := range r.Hits {
		one := hit{item: itemOf(h.Ref, longText), Scope: h.From, From: h.From, Score: rounded(h.Score), Heading: clip(h.Heading, shortText), Flags: h.Flags, paired: pairedOf(h.Item)}
		if one.Overrides = itemsOf(h.Overrides); in.Format == "detailed" {
			one.provenance = provenanceOf(h.Item)
			one.Reliability = rounded(h.Reliability)
		} else {
			one.Content = clip(search.Excerpt(h.Text, keywords, hitLines), 2*shortText)
		}
		if len(h.Was) > 0 && out.Next == "" {
			out.Next = "a fact under was is possibly outdated by the result that has it"
		}
		if one.Content != h.Text {
			out.Next = "some texts are cut short; memory_get reads one in full"
		}
		out.Results = append(out.Results, one)
	}
	if r.Time != nil {
		out.Time = clip(r.Time.Text, shortText)
	}
	if out.Count == 0 {
		out.Next = "memory has nothing in those words; try others, or find out and record it with memory_write"
	}
	return out, nil
}

func rounded(x float64) float64 { return math.Round(1e3*x) / 1e3 }

type contextArgs struct {
	Query  string `json:"query,omitempty" jsonschema:"the task, in plain words"`
	Path   string `json:"path,omitempty" jsonschema:"the file or folder that you will work on"`
	Budget int    `json:"budget_tokens,omitempty" jsonschema:"default 1500, at most 2500"`
	Scope  string `json:"scope,omitempty" jsonschema:"team or personal, to read only that; default all"`
}

type contextResult struct {
	reply
	Context string `json:"context"` // each line begins with its fact's id
}

const maxBudget = 10000 / memory.BytesPerToken

func brief(ctx context.Context, c *call, in contextArgs) (result, error) {
	c.readIn(in.Scope)
	task := memory.Task{Question: in.Query, Path: in.Path, Budget: min(in.Budget, maxBudget)}
	for {
		r, err := c.store.Context(ctx, task)
		c.notice(r.Notices...)
		out := &contextResult{reply{Omitted: r.Omitted, Notices: c.notices}, r.Context}
		// What its escapes make too long is packed again, since a cut would spoil an item.
		if task.Budget = len(r.Context) / memory.BytesPerToken * 3 / 4; task.Budget == 0 || len(encode(out)) < maxResult {
			return out, err
		}
	}
}
