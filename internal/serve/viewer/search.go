package viewer

import (
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

const maxHits = 20

// recall asks the store. In a folder there is nobody to ask, and site.js goes by searchIndex.
func recall(r request) (any, error) {
	question := strings.TrimSpace(r.Query.Get("q"))
	if question == "" {
		return nil, nil
	}
	found, err := r.store.Recall(r.ctx, memory.Query{Question: question, Limit: maxHits})
	return &found, err
}

// searchIndex has what recall could serve of the team's pages, and recall's stem for each word in that.
func (s *site) searchIndex(request) ([]byte, error) {
	type row struct {
		Stems []string `json:"stems"`
		HTML  string   `json:"html"`
	}
	rows, stems := []row{}, make(map[string]string)
	for _, word := range search.StopWords() {
		stems[word] = ""
	}
	for _, p := range s.pages {
		for _, it := range p.searchable() {
			html, err := view{Site: s, File: "search.html", Data: it}.render("hit")
			if err != nil {
				return nil, err
			}
			r := row{[]string{}, string(html)}
			for _, word := range wordPattern().FindAllString(search.Fold(strings.Join([]string{p.Title, it.Key, it.Heading, it.Text}, " ")), -1) {
				word = strings.ToLower(word)
				if _, known := stems[word]; !known {
					stems[word] = search.Stem(word)
				}
				if stems[word] != "" {
					r.Stems = append(r.Stems, stems[word])
				}
			}
			rows = append(rows, r)
		}
	}
	return script(map[string]any{"rows": rows, "stems": stems, "most": maxHits})
}

// wordPattern is the same in site.js. In a script that has no spaces, each character is a word.
var wordPattern = lazy.Regexp(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+|\p{N}+`)

// searchable returns what p says now.
func (p *page) searchable() (items []fact.Item) {
	if len(p.Entries) == 0 {
		return []fact.Item{{Ref: fact.Ref{ID: p.Path, Page: p.Path, Text: markdown.Plain(p.body)}, Heading: p.Title, From: fact.Team}}
	}
	for _, e := range p.Entries {
		if e.Status == compiler.Current && !e.Flagged(string(fact.Outdated)) && !e.Flagged(fact.AwaitingReview) {
			items = append(items, e.Item)
		}
	}
	return items
}
