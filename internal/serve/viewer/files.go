package viewer

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// A request is what the server knows of whoever asks for a file. It is zero for a folder.
type request struct {
	ctx     context.Context
	store   *memory.Store // with its user's layers if Private
	Query   url.Values
	Private bool
}

// Served reports whether there is a store to ask. In a folder, a script searches and filters.
func (r request) Served() bool { return r.store != nil }

// files maps each file of a site to what makes it.
type files map[string]func(request) ([]byte, error)

// add is for a file that a template makes.
func (f files) add(s *site, file, template, title string, data func(request) (any, error)) {
	f[file] = func(r request) ([]byte, error) {
		d, err := data(r)
		if err != nil {
			return nil, err
		}
		return view{r, s, file, title, d}.render(template)
	}
}

func fixed(data any) func(request) (any, error) {
	return func(request) (any, error) { return data, nil }
}

// perPart keeps a long list quick to load, and possible to tab through.
const perPart = 100

// A part is some of a list.
type part[T any] struct {
	Items                       []T
	Number, Of, Total           int
	First, Previous, Next, Last string
}

// addParts is for a list of at most so many items.
func addParts[T any](f files, s *site, name, title string, most int, list func(request) []T) {
	parts := func(items int) int { return max(1, (items+perPart-1)/perPart) }
	file := func(number int) string {
		if number == 1 {
			return name + ".html"
		}
		return fmt.Sprintf("%s/%d.html", name, number)
	}
	for number := 1; number <= parts(most); number++ {
		f.add(s, file(number), name, title, func(r request) (any, error) {
			items := list(r)
			last := parts(len(items))
			n := min(number, last)
			return part[T]{items[(n-1)*perPart : min(n*perPart, len(items))], n, last, len(items), file(1), file(n - 1), file(n + 1), file(last)}, nil
		})
	}
}

func (s *site) teamFiles() files {
	f := files{"facts.js": s.searchIndex, "changes.js": s.changeIndex}
	for _, name := range []string{"style.css", "site.js"} {
		f[name] = func(request) ([]byte, error) { return assets.ReadFile("assets/" + name) }
	}
	f.add(s, "index.html", "overview", "Overview", s.overview)
	f.add(s, "search.html", "search", "Search", recall)
	f.add(s, "graph.html", "graph", "Graph", func(request) (any, error) { return s.graph(), nil })
	f.add(s, "review.html", "review", "Review", s.queue)
	addParts(f, s, "pages", "Pages", len(s.pages), func(request) []*page { return s.pages })
	addParts(f, s, "timeline", "Timeline", len(s.changes), s.timeline)

	moved := make(map[string][]*page) // by the path of a page that is no more
	for _, p := range s.pages {
		for _, old := range p.Left {
			moved[old] = append(moved[old], p)
		}
	}
	for old, pages := range moved {
		f.add(s, fileOf(old), "moved", "Moved", fixed(pages))
	}
	for path, p := range s.byPath {
		f.add(s, fileOf(path), "page", p.Title, fixed(p))
	}
	return f
}

func (s *site) privateFiles() files {
	f := make(files)
	f.add(s, "private/memory.html", "memory", "Your memory", privateMemory)
	f.add(s, "private/inbox.html", "inbox", "Inbox", func(r request) (any, error) {
		in, err := r.store.Inbox(r.ctx)
		return firstOf(in.Items), err
	})
	f.add(s, "private/sessions.html", "sessions", "Sessions", func(r request) (any, error) { return r.store.Sessions(r.ctx, 0) })
	return f
}

// maxQueue is the most that review and the inbox show. Settling some brings on the rest.
const maxQueue = 500

func firstOf[T any](queue []T) part[T] {
	return part[T]{Items: queue[:min(len(queue), maxQueue)], Total: len(queue)}
}

func (s *site) queue(r request) (any, error) {
	read := s.review
	if r.Private {
		read = func() (memory.Review, error) { return r.store.Review(r.ctx) }
	}
	review, err := read()
	return firstOf(review.Items), err
}

// A topic is a page of personal or global memory.
type topic struct {
	fact.Topic
	Items []fact.Item // nil until it is opened
}

// maxOpen is how many topics are shown with their facts.
const maxOpen = 40

func privateMemory(r request) (any, error) {
	all, err := r.store.List(r.ctx, "")
	if err != nil {
		return nil, err
	}
	var topics []topic
	for _, p := range all.Pages {
		if p.From == fact.Team || r.Query.Has("page") && r.Query.Get("page") != p.Path {
			continue
		}
		t := topic{Topic: p}
		if len(topics) < maxOpen {
			listed, err := r.store.List(r.ctx, p.Path)
			if err != nil {
				return nil, err
			}
			if t.Items = slices.DeleteFunc(listed.Facts, func(it fact.Item) bool { return it.From != p.From }); len(t.Items) == 0 {
				continue // all of it has been shared
			}
		}
		topics = append(topics, t)
	}
	return topics, nil
}
