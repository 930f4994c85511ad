package migrate

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// A value is a node of the frontmatter that may hold wikilinks.
type value struct {
	*yaml.Node
	span        // at least its source
	key  string // the keys that lead to it, joined by dots
}

// holdsPath reports whether the format, or engram9's profile, wants a path there.
func (v value) holdsPath() bool {
	return slices.Contains([]string{
		"resource", "sources.resource", "computation", "executor.resource", "attester.resource",
		"superseded_by", "supersedes", "contradicts",
	}, v.key)
}

// convertFieldLinks converts the wikilinks in the frontmatter, but for those in
// "type", which fixType reads first.
func (p *page) convertFieldLinks() {
	if !strings.Contains(p.text[:p.front.Body], "[[") {
		return
	}
	for _, v := range p.values() {
		switch {
		case v.key == "type":
		case v.Kind == yaml.SequenceNode:
			p.convertUnquoted(v)
		default:
			p.convertString(v)
		}
	}
}

// values returns the strings that hold "[[", and the lists that may be a wikilink
// without quotes.
func (d *document) values() []value {
	var all []value
	var visit func(n *yaml.Node, key string)
	visit = func(n *yaml.Node, key string) {
		unquoted := n.Kind == yaml.SequenceNode && n.Style == yaml.FlowStyle && len(n.Content) == 1 &&
			n.Content[0].Kind == yaml.SequenceNode && n.Content[0].Column == n.Column+1 &&
			!slices.ContainsFunc(n.Content[0].Content, func(item *yaml.Node) bool { return item.Kind == yaml.SequenceNode })
		if unquoted || n.Kind == yaml.ScalarNode && strings.Contains(n.Value, "[[") {
			all = append(all, value{n, span{d.front.Offset(n), d.front.End}, key})
			return
		}
		for i, child := range n.Content {
			if n.Kind != yaml.MappingNode {
				visit(child, key)
			} else if i%2 == 1 {
				visit(child, strings.TrimPrefix(key+"."+n.Content[i-1].Value, "."))
			}
		}
	}
	visit(d.front.Root, "")
	for i := 1; i < len(all); i++ {
		all[i-1].end = max(all[i-1].start, all[i].start)
	}
	return all
}

// convertUnquoted converts `key: [[name]]`, which to YAML is a list in a list. So
// it may be one, unless it names a file.
func (p *page) convertUnquoted(v value) {
	for w := range wikilinks(p.text[v.start:v.end]) {
		if files := p.wiki.names.named(p.path, w); w.Start == 0 && len(files) > 0 {
			w.Start, w.End = v.start, v.start+w.End
			if l, ok := p.follow(w, files); ok {
				p.replace(w.Start, w.End, v.whole(l))
			}
		}
		return
	}
}

func (p *page) convertString(v value) {
	links := slices.Collect(wikilinks(v.Value))
	if strings.Contains(v.Value, "`") {
		links = p.outlineOf(v.Value, 0).links(v.Value, 0)
	}
	for _, w := range links {
		written := v.escape(v.Value[w.Start:w.End])
		n := strings.Index(p.text[v.start:v.end], written)
		if n < 0 {
			p.notice(v.start, "write it on one line and without escapes, and run this again", "[[%s]] is left as it is", w.Inner)
			return
		}
		fills := w.Start == 0 && w.End == len(v.Value) && v.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
		w.Start, w.End = v.start+n, v.start+n+len(written)
		v.start = w.End
		switch l, ok := p.follow(w, p.wiki.names.named(p.path, w)); {
		case ok && fills && (v.key == "sources" || v.holdsPath()):
			p.replace(w.Start-1, w.End+1, v.whole(l))
		case ok:
			p.replace(w.Start, w.End, v.escape(l.String()))
		}
	}
}

// whole returns the YAML for a link that is all of a value.
func (v value) whole(l link) string {
	switch {
	case v.key == "sources":
		return source{resource: l.destination, title: l.label}.String()
	case v.holdsPath():
		return quote(l.destination)
	}
	return quote(l.String())
}

// escape writes text as it must stand between the value's quotes.
func (v value) escape(text string) string {
	switch {
	case v.Style&yaml.SingleQuotedStyle != 0:
		return strings.ReplaceAll(text, "'", "''")
	case v.Style&yaml.DoubleQuotedStyle != 0:
		return strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`)
	}
	return text
}
