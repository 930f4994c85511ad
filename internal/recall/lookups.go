package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/judge/agent"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/internal/wiki/authored"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

// indexPages is the most pages that one look-up of a folder lists.
const indexPages = 80

// lookups are the ways in which one request's model may read the sources. Each is a read
// of its own, and a path is only ever matched against the list of pages.
type lookups struct {
	reader Reader
	request
	shown map[string]fact.Hit // all that the model may cite, by id
}

// read runs view on what had been recorded by the time asked about.
func (l *lookups) read(ctx context.Context, view func([]snapshot) (agent.Finding, error)) (agent.Finding, error) {
	return read(ctx, l.reader.Sources, func(sources []snapshot) (agent.Finding, error) {
		for i, s := range sources {
			sources[i].tx, sources[i].together = s.tx.KnownAt(l.KnownAt), s.together.KnownAt(l.KnownAt)
		}
		return view(sources)
	})
}

func (l *lookups) Search(ctx context.Context, words string) (agent.Finding, error) {
	found, err := l.reader.rank(ctx, parse(Query{Question: words, Path: l.Path, AsOf: l.AsOf, KnownAt: l.KnownAt}))
	return l.show(found.items), err
}

func (l *lookups) History(ctx context.Context, name string) (agent.Finding, error) {
	return l.read(ctx, func(sources []snapshot) (agent.Finding, error) {
		story, err := storyOf(sources, name, l.day())
		if _, unknown := errors.AsType[*fault.Error](err); unknown {
			return agent.Finding{}, nil // its hint could name what came later
		} else if err != nil {
			return agent.Finding{}, err
		}
		found := sources[0].lookedUp(slices.DeleteFunc(story.Beliefs, func(b *compiler.Belief) bool { return !l.begun(b) })...)
		slices.Reverse(found) // what does not fit should be the oldest
		return l.checkAndShow(found)
	})
}

func (l *lookups) Open(ctx context.Context, name string) (agent.Finding, error) {
	name = strings.TrimPrefix(strings.Trim(name, "/")+"/", "wiki/")
	name = strings.TrimSuffix(name, "index.md/")
	return l.read(ctx, func(sources []snapshot) (f agent.Finding, err error) {
		team := &sources[0]
		pages, err := team.tx.Pages.All()
		if err != nil {
			return f, err
		}
		switch i := slices.IndexFunc(pages, func(p cache.Page) bool { return p.Path+"/" == name }); {
		case i < 0:
			f.Index, err = l.index(team.tx, pages, strings.TrimPrefix(name, "/"))
			return f, err
		case pages[i].Authored:
			return l.openAuthored(team, pages[i])
		default:
			held, err := l.onPage(team.tx, pages[i].Path)
			if err != nil {
				return f, err
			}
			return l.checkAndShow(team.lookedUp(held...))
		}
	})
}

func (l *lookups) openAuthored(s *snapshot, p cache.Page) (f agent.Finding, err error) {
	if l.inThePast() { // the log cannot say what a person's file held then
		return f, nil
	}
	texts, err := s.store.Texts(s.tx, []cache.Page{p})
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return f, err
	}
	prose := compiler.Statement{Event: &event.Event{Kind: event.Prose, Page: p.Path}, Name: p.Path}
	return l.checkAndShow(s.matched(cache.Match{
		Statement: prose, Status: compiler.Current, Trust: event.T1, Sources: []string{}, Authored: new(authored.Shown(p.Path, texts[p.Path])),
	}))
}

// index lists the pages below a folder or, if they are many, its own and its folders.
func (l *lookups) index(tx *cache.Tx, pages []cache.Page, folder string) (lines []string, err error) {
	pages = slices.DeleteFunc(pages, func(p cache.Page) bool { return !strings.HasPrefix(p.Path, folder) })
	var folders []string
	listed := 0
	for _, p := range pages {
		if below, _, nested := strings.Cut(p.Path[len(folder):], "/"); nested && len(pages) > indexPages {
			folders = append(folders, path.Join(folder, below)+"/")
		} else if listed++; listed > indexPages {
			continue
		} else if !l.inThePast() {
			lines = append(lines, p.Path+": "+cmp.Or(p.Description, p.Title))
		} else if held, err := l.onPage(tx, p.Path); err != nil {
			return nil, err
		} else if len(held) > 0 {
			lines = append(lines, p.Path) // its description is today's
		}
	}
	if listed > indexPages {
		lines = append(lines, fmt.Sprintf("(%d more pages, which a search can reach)", listed-indexPages))
	}
	return append(slices.Compact(folders), lines...), nil
}

// onPage returns what a compiled page held.
func (l *lookups) onPage(tx *cache.Tx, page string) ([]*compiler.Belief, error) {
	beliefs, err := tx.Beliefs.On(page)
	return slices.DeleteFunc(beliefs, func(b *compiler.Belief) bool {
		held := b.Status == compiler.Current && l.AsOf.IsZero() ||
			b.Status != compiler.Retracted && !b.From.After(l.day()) && (b.To.IsZero() || b.To.After(l.day()))
		return !held || !l.begun(b) || b.Home() != naming.Unarchived(page) || b.Ephemeral()
	}), err
}

// begun reports whether b has a text of its own, and is part of history at the time asked about.
func (l *lookups) begun(b *compiler.Belief) bool {
	return b.Status != compiler.Purged && b.Status != compiler.Extracted && (l.AsOf.IsZero() || b.Status != compiler.Retracted && !b.From.After(l.AsOf))
}

func (l *lookups) checkAndShow(found []candidate) (agent.Finding, error) {
	items, err := check(found, purpose{now: l.day(), advice: true, past: l.inThePast(), keywords: l.question.Keywords})
	return l.show(items), err
}

// show words items for the model, and notes them so that they can be cited.
func (l *lookups) show(items []served) (f agent.Finding) {
	for _, h := range hits(items, false) {
		h.Score = 0 // that of another question
		l.shown[h.ID] = h
		p := agent.Passage{
			ID: h.ID, Page: h.Page, Subject: h.Subject, Key: h.Key, Heading: h.Heading, By: h.Actor, Text: h.Text, Flags: strings.Join(l.flags(h.Item), ", "),
		}
		if !h.IsPage() {
			p.From = when.LocalDate(h.ValidFrom)
		}
		if h.ValidTo != nil && !l.outlasts(h.Item) {
			p.To = when.LocalDate(*h.ValidTo)
		}
		f.Passages = append(f.Passages, p)
	}
	return f
}

// outlasts reports whether an item ended only after the time asked about.
func (l *lookups) outlasts(it fact.Item) bool {
	return !l.AsOf.IsZero() && it.ValidTo != nil && it.ValidTo.After(l.AsOf)
}

// flags returns those of an item's that applied at the time asked about.
func (l *lookups) flags(it fact.Item) []string {
	return slices.DeleteFunc(slices.Clone(it.Flags), func(flag string) bool {
		return l.outlasts(it) && (flag == string(compiler.Superseded) || flag == string(compiler.Ended))
	})
}
