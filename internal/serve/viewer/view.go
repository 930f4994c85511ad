package viewer

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"sync"

	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
)

//go:embed assets
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"at":        func(x float64) string { return fmt.Sprintf("%.1f", x) },
		"brief":     naming.Brief,
		"clip":      func(most int, s string) string { return markdown.Summary(s, most) },
		"command":   wording.Command,
		"count":     wording.Count,
		"day":       when.LocalDate,
		"effect":    effect,
		"excerpt":   excerpt,
		"hasPrefix": strings.HasPrefix,
		"isLong":    func(text string) bool { return len(text) > maxExcerpt },
		"labels":    labels,
		"moment":    moment,
		"percent":   percent,
		"private":   isPrivate,
		"reason":    func(r fact.Reason) phrase { return reasons[r] },
		"trust":     trust,
		"used":      used,
		"visible":   wording.Visible,
	}).ParseFS(assets, "assets/*.tmpl"))
})

// A view is some data, and the file of the site in which it is being shown.
type view struct {
	request
	Site        *site
	File, Title string
	Data        any
}

func (v view) render(template string) ([]byte, error) {
	var out bytes.Buffer
	err := templates().ExecuteTemplate(&out, template, v)
	return out.Bytes(), err
}

// With is for a template that calls another.
func (v view) With(data any) view {
	v.Data = data
	return v
}

// Href returns the way to another file.
func (v view) Href(file string) string {
	return cmp.Or(strings.Repeat("../", strings.Count(v.File, "/")), "./") + escapePath(file)
}

// Part returns the way to another part of a list, with the same filters.
func (v view) Part(file string) string {
	return v.Href(file) + (&url.URL{RawQuery: v.Query.Encode()}).String()
}

// Timeline returns the way to the changes that pass one filter.
func (v view) Timeline(filter, value string) string {
	return v.Href("timeline.html") + "?" + url.Values{filter: {value}}.Encode()
}

// Commit returns the way to a commit or, without a forge, to what it recorded.
func (v view) Commit(id string) string {
	return cmp.Or(v.Site.forge.commit(id), v.Timeline("commit", id))
}

// Source returns the way to an item's source or, failing that, to all that came from it. It may be "".
func (v view) Source(it fact.Item) string {
	if to := v.Site.forge.source(it.Source); to != "" || it.From != fact.Team {
		return to
	}
	return v.Timeline("source", it.Source)
}

// Record returns nil unless the team has a fact with that id.
func (v view) Record(id string) *record { return v.Site.records[id] }

// Fact returns the way to a fact's record, or "" if the team has none.
func (v view) Fact(id string) string {
	if r := v.Record(id); r != nil {
		return v.Href(r.On.File()) + "#" + url.PathEscape(naming.Brief(id))
	}
	return ""
}

// Item returns the way to an item of any layer, or "" if the site has no place for it.
func (v view) Item(it fact.Item) string {
	switch p := v.Site.byPath[it.Page]; {
	case v.Record(it.ID) != nil:
		return v.Fact(it.ID)
	case it.From.Followed():
		return v.Source(it)
	case isPrivate(it.From) && it.Page != "":
		return v.Href("private/memory.html") + "?" + url.Values{"page": {it.Page}}.Encode() + "#" + url.PathEscape(naming.Brief(it.ID))
	case p != nil:
		return v.Href(p.File())
	}
	return ""
}

// A tab is an entry of the site's navigation.
type tab struct {
	Name, Href string
	Current    bool
}

// Tabs takes a name and a file for each.
func (v view) Tabs(pairs ...string) (tabs []tab) {
	for i := 0; i < len(pairs); i += 2 {
		name, file := pairs[i], pairs[i+1]
		within := strings.HasPrefix(v.File, strings.TrimSuffix(file, ".html")) || file == "pages.html" && strings.HasPrefix(v.File, "page/")
		tabs = append(tabs, tab{name, v.Href(file), within})
	}
	return tabs
}
