package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/judge/topic"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Placer decides which page a fact goes on, and which pages it links to.
type Placer struct {
	Private bool // the write is to personal or global memory

	pages   *cache.Pages
	matches *cache.Matches
	meaning *Meaning
	beliefs *Beliefs
	check   func(error)

	byName   map[string][]cache.Page // by a subject's slug, and by its last segment
	complete bool                    // byName holds every page, so a miss needs no query
	listed   map[string]bool
	words    map[string]topic.Words // by text
	filings  int
	wasGrown bool // before this write
}

// Place fills in whatever the writer left out of where e belongs: from the fact
// that it replaces or repeats if there is one, and otherwise from its words.
func (pl *Placer) Place(e *event.Event, replaced []*compiler.Belief) {
	e.Subject, e.Key = strings.TrimSpace(e.Subject), strings.TrimSpace(e.Key)
	typed := e.MemoryType != ""
	// A fact that is being shared comes with the subject and type that were guessed for it.
	shared := e.Origin == nil && (e.Confidence == event.Medium || e.Confidence == event.Low)
	guessed := e.Subject == "" || shared
	pl.completeSubject(e)
	like := pl.similar(e, replaced)
	if like != nil {
		if e.Subject == "" {
			e.Confidence = cmp.Or(e.Confidence, like.Confidence)
		}
		e.Subject, e.Key = cmp.Or(e.Subject, like.Subject), cmp.Or(e.Key, like.Key)
		if e.MemoryType == "" && like.MemoryType != event.Episodic {
			e.MemoryType = like.MemoryType
		}
	}
	if e.Subject == "" || e.Key == "" || e.MemoryType == "" {
		pl.Infer(e)
	}
	e.Confidence = cmp.Or(e.Confidence, event.High)
	e.Page = naming.Page(e.MemoryType, e.Subject, e.Day())
	switch chosen := typed && !shared; {
	case !guessed, len(e.Code) > 0 && e.Subject == e.Code[0].Path:
	case like == nil:
		pl.file(e, chosen)
	case Filed(like) && Filed(e) && (!chosen || e.MemoryType == like.MemoryType):
		e.Page = like.Page
	}
	pl.PreferAuthored(e, typed)
}

// similar returns an earlier fact that shows where e belongs, or nil.
func (pl *Placer) similar(e *event.Event, replaced []*compiler.Belief) *event.Event {
	for _, b := range replaced {
		if !b.IsNote() && !b.Is(event.ShapeTurn) && (e.Subject == "" || naming.Slug(e.Subject) == b.Slug) {
			return b.Event
		}
	}
	if e.Subject == "" {
		return pl.beliefs.stating(e.Content)
	}
	s := pl.beliefs.subject(naming.Slug(e.Subject))
	earlier := s.byGist[naming.Gist(e.Content)]
	if t := s.byKey[naming.Key(e.Key)]; t != nil {
		earlier = t.all
	}
	if len(earlier) == 0 {
		return nil
	}
	return earlier[len(earlier)-1].Event
}

// Infer fills in e's subject, key, type and date from its words, where they are missing.
func (pl *Placer) Infer(e *event.Event) {
	guess := extract.Place(e.Content, extract.Context{Subject: e.Subject, Now: e.Day(), Known: pl.knownOrKeyed})
	if e.Trigger != "" && guess.Subject == "conventions" {
		guess.Subject = "reminders" // it reads like a rule, but is to be done once
	}
	if first, _, _ := strings.Cut(strings.ToLower(e.Content), " "); len(e.Code) > 0 && e.Code[0].Path != "." &&
		(guess.Subject == naming.Unplaced || first == "this" || first == "these" || first == "it") {
		guess.Subject = e.Code[0].Path // the text only points at what it is about
	}
	if e.Subject == "" {
		e.Subject, e.Confidence = guess.Subject, cmp.Or(e.Confidence, guess.Confidence)
	}
	if e.MemoryType == "" {
		// What has a key is the value of something, not a happening or a plan.
		if e.MemoryType = guess.Type; e.Key != "" && guess.Type != event.Procedural {
			e.MemoryType = event.Semantic
		}
		if e.Trigger != "" {
			e.MemoryType = event.Prospective
		}
	}
	switch e.MemoryType {
	case event.Semantic:
		e.Key = cmp.Or(e.Key, guess.Key)
	case event.Episodic:
		e.ValidFrom = cmp.Or(guess.Date, e.ValidFrom)
	case event.Prospective:
		e.Trigger = cmp.Or(e.Trigger, guess.Trigger)
	}
}

// completeSubject gives e the full subject of the one hand-written page that its subject
// is the end of: "orders" for tables/orders.md.
func (pl *Placer) completeSubject(e *event.Event) {
	slug := naming.Slug(e.Subject)
	pages := slices.DeleteFunc(slices.Clone(pl.named(slug)), archived)
	if e.Subject != "" && len(pages) == 1 && pages[0].Handwritten && pages[0].Slug != slug {
		e.Subject = pages[0].Subject
	}
}

// PreferAuthored moves e to a hand-written page of its subject, which may not be where the
// compiler would have put one. Unless the writer chose e's type, a page of lasting
// knowledge takes lasting knowledge of either type.
func (pl *Placer) PreferAuthored(e *event.Event, typed bool) {
	slug := naming.Slug(e.Subject)
	lasting := func(t event.MemoryType) bool { return t == "" || t == event.Semantic || t == event.Procedural }
	home := ""
	for _, page := range pl.named(slug) {
		if page.Path = pl.Home(page.Path); page.Path == e.Page {
			return
		}
		top, _, _ := strings.Cut(page.Path, "/")
		folder, _ := event.ParseMemoryType(top)
		switch {
		case !page.Handwritten || page.Slug != slug || !naming.ValidPage(page.Path):
		case strings.EqualFold(path.Dir(page.Path), path.Dir(e.Page)):
			home = page.Path
		case lasting(e.MemoryType) && lasting(folder) && (!typed || folder == "" || folder == e.MemoryType):
			home = cmp.Or(home, page.Path)
		}
	}
	e.Page = cmp.Or(home, e.Page)
}

func archived(page cache.Page) bool { return naming.IsArchived(page.Path) }
