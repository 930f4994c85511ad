package migrate

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A link is what a wikilink becomes.
type link struct {
	label       string
	destination string // percent-encoded
	image       bool
}

func (l link) String() string {
	label := l.label
	if strings.HasSuffix(label, `\`) {
		label += " "
	}
	if strings.HasPrefix(label, "^") {
		label = `\` + label // or it would be a footnote
	}
	text := "[" + strings.ReplaceAll(label, "|", `\|`) + "](" + l.destination + ")"
	if l.image {
		return "!" + text
	}
	return text
}

func (p *page) convertLinks() {
	p.convertFieldLinks()
	if !strings.Contains(p.body(), "[[") {
		return
	}
	o := p.outline()
	for _, w := range o.links(p.body(), p.front.Body) {
		if l, ok := p.follow(w, p.wiki.names.candidates(p.path, w, o)); ok {
			p.replace(w.Start, w.End, l.String())
		}
	}
}

// hasLiveLink reports whether a wikilink on the page names a file.
func (w *wiki) hasLiveLink(d *document) bool {
	isLive := func(l wikilink) bool { return l.Target != "" && len(w.names.resolve(d.path, l.Target)) > 0 }
	return slices.ContainsFunc(slices.Collect(wikilinks(d.text[:d.front.Body])), isLive) ||
		strings.Contains(d.body(), "[[") && slices.ContainsFunc(d.outline().links(d.body(), d.front.Body), isLive)
}

// splitQuery leaves the question mark in a title alone.
func splitQuery(target string) (name, query string) {
	name, query, ok := strings.Cut(target, "?")
	if !ok || !markdown.IsFile(name) && !strings.Contains(query, "=") {
		return target, ""
	}
	return name, "?" + escapeURL(query)
}

// follow returns what a wikilink becomes, given the files that it may mean. If it
// has to stay, follow gives notice.
func (p *page) follow(w wikilink, files []string) (link, bool) {
	target, query := splitQuery(w.Target)
	switch {
	case isExternal(w.Target):
		address := strings.TrimSuffix(w.Target+"#"+w.Fragment, "#")
		return link{cmp.Or(w.Label, address), escapeURL(address), w.Embed && isImage(target)}, true
	case w.Target == "":
		return link{label: cmp.Or(w.Label, w.Fragment), destination: fragment(p.path, w.Fragment)}, true
	case len(files) > 1:
		p.notice(w.Start, "write the path of the one that is meant", "[[%s]] is ambiguous, and is left as it is: it may mean %s", w.Inner, wording.List(files, 4))
		return link{}, false
	case len(files) == 0:
		file, ok := p.wiki.unwritten(p.path, target)
		if !ok {
			p.notice(w.Start, "write the page or correct the name, and run this again", "[[%s]] names no file here, and is left as it is", w.Inner)
			return link{}, false
		}
		p.notice(w.Start, "write the page, or correct the link", "[[%s]] becomes a link to %s, which does not exist", w.Inner, file)
		files = []string{file}
	}
	destination := markdown.Destination(naming.Relative(p.path, files[0])) + query + fragment(files[0], w.Fragment)
	image := w.Embed && isImage(files[0])
	return link{p.wiki.label(w, target, image), destination, image}, true
}

// unwritten returns the path of a target that does not exist, if that can be told.
// A bare name could be anywhere, except in the earlier engram9's wikis.
func (w *wiki) unwritten(from, target string) (string, bool) {
	top, _, isPath := strings.Cut(target, "/")
	isFile := markdown.IsFile(target) || isImage(target) || strings.EqualFold(path.Ext(target), ".pdf")
	if !isPath && !markdown.IsFile(target) && !w.legacy || target == "" || strings.HasSuffix(target, "/") {
		return "", false
	}
	if !isFile {
		target += ".md"
	}
	file := path.Join(path.Dir(from), target)
	if isPath && (top == "" || top == "archive" || naming.IsMemoryFolder(top) || w.folders[top]) {
		file = path.Clean(strings.TrimLeft(target, "/"))
	}
	return file, !strings.HasPrefix(file, "../")
}

// label returns the text that the wiki's own tool shows for a link.
func (w *wiki) label(l wikilink, target string, image bool) string {
	switch {
	case image && l.Label != "" && strings.Trim(l.Label, "0123456789x") == "":
		return target + "|" + l.Label // a size, where Obsidian still reads it
	case l.Label != "":
		return l.Label
	case w.legacy && !image:
		return titleOf(target)
	case l.Fragment != "":
		return target + " > " + strings.ReplaceAll(l.Fragment, "#", " > ")
	}
	return target
}

// fragment returns the end of a link to a place in a file.
func fragment(file, place string) string {
	if place == "" {
		return ""
	}
	if markdown.IsFile(file) && !strings.HasPrefix(place, "^") {
		return "#" + anchor(place[strings.LastIndexByte(place, '#')+1:])
	}
	return "#" + escapeURL(place)
}

// escapeURL encodes only what Markdown would misread in a link's destination.
func escapeURL(address string) string {
	return misread().ReplaceAllStringFunc(address, markdown.Destination)
}

var misread = lazy.Regexp("[\\x00- ()<>\\\\|^\"`]")

func isExternal(target string) bool {
	scheme, _, ok := strings.Cut(strings.ToLower(target), ":")
	return ok && slices.Contains([]string{"http", "https", "ftp", "mailto", "tel"}, scheme)
}

func isImage(file string) bool {
	return slices.Contains([]string{".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"}, strings.ToLower(path.Ext(file)))
}

// titleOf makes "Cache Policy" of "semantic/cache-policy.md".
func titleOf(file string) string {
	words := strings.FieldsFunc(markdown.TrimExtension(path.Base(file)), func(r rune) bool { return r == '-' || r == '_' || r == ' ' })
	for i, word := range words {
		letters := []rune(word)
		letters[0] = unicode.ToTitle(letters[0])
		words[i] = string(letters)
	}
	return cmp.Or(strings.Join(words, " "), file)
}
