package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/okf"
)

const oldVersion = "0.1"

// mayBeOld reports whether the pages may be of OKF 0.1, which need not be declared.
func (w *wiki) mayBeOld() bool { return w.version == oldVersion || w.version == "" }

func (p *page) declareVersion() {
	if p.path != indexFile || p.value("okf_version") != oldVersion {
		return
	}
	start := p.front.Offset(p.get("okf_version"))
	switch n := strings.Index(p.text[start:p.front.End], oldVersion); {
	case n == 0:
		p.replace(start, start+len(oldVersion), quote(okf.Version))
	case n > 0:
		p.replace(start+n, start+n+len(oldVersion), okf.Version)
	}
}

var actorPattern = lazy.Regexp(`^((human|process):\S+|[\w.-]+/[\w.-]*\d[\w.-]*)$`)

// convertTimestamp makes "generated" of "timestamp" on a page that names its
// producer. Elsewhere the timestamp stays, and readers fall back on it.
func (p *page) convertTimestamp() {
	at, by := p.value("timestamp"), cmp.Or(p.value("generated_by"), p.value("producer"), p.value("author"))
	if _, err := time.Parse(time.RFC3339, at); err != nil || !p.wiki.mayBeOld() || p.get("generated") != nil || !actorPattern().MatchString(by) {
		return
	}
	f := p.field("timestamp")
	end := p.valueEnd(f)
	if p.wiki.legacy || p.get("memory_type") != nil || strings.ContainsAny(p.text[f.Start:end], "#&") {
		end = f.Start // engram9's profile needs the key, and a comment or an anchor must not go
	}
	p.replace(f.Start, end, "generated: { by: "+quote(by)+", at: "+quote(at)+" }\n")
}

// A reference is an entry of a "# Citations" list.
type reference struct {
	marker span
	number string // by which the body cites it
	source source
}

// convertCitations turns a "# Citations" list into sources and footnotes.
func (p *page) convertCitations() {
	if !p.wiki.mayBeOld() || !strings.Contains(p.body(), "# Citations") {
		return
	}
	o := p.outline()
	i := slices.IndexFunc(o.headings, func(h heading) bool {
		return p.text[h.start:h.end] == "Citations" && (h.level == 1 || p.wiki.version == oldVersion)
	})
	if i < 0 {
		return
	}
	start, end := p.lineAt(o.headings[i].start)
	list := span{end, len(p.text)}
	if i+1 < len(o.headings) {
		list.end, _ = p.lineAt(o.headings[i+1].start)
	}
	references := p.references(list)
	if len(references) == 0 || !p.takesSources() {
		return
	}
	var sources []source
	for _, r := range references {
		p.replace(r.marker.start, r.marker.end, "[^"+r.source.id+"]: ")
		sources = append(sources, r.source)
	}
	// A footnote that nothing refers to is not shown, so the heading's place goes to those.
	if uncited := p.citeByNumber(o, list, references); len(uncited) > 0 {
		p.replace(start, end, "Citations:[^"+strings.Join(uncited, "][^")+"]")
	} else {
		p.replace(start, references[0].marker.start, "")
	}
	p.addFields(p.addSources(sources))
}

// citeByNumber converts each [1] outside the list, and returns the ids that none cites.
func (d *document) citeByNumber(o *outline, list span, references []reference) (uncited []string) {
	ids, cited := map[string]string{}, map[string]bool{}
	for _, r := range references {
		if r.number != "" {
			ids[r.number] = r.source.id
		}
	}
	for _, s := range d.brackets(o) {
		var named []string
		for number := range strings.SplitSeq(d.text[s.start+1:s.end-1], ",") {
			named = append(named, ids[strings.TrimSpace(number)])
		}
		if (s.start < list.start || s.start >= list.end) && !slices.Contains(named, "") {
			d.cite(s, named...)
			for _, id := range named {
				cited[id] = true
			}
		}
	}
	for _, r := range references {
		if !cited[r.source.id] {
			uncited = append(uncited, r.source.id)
		}
	}
	return uncited
}

var (
	markerPattern  = lazy.Regexp(`^(?:(?:[-*+] +)?\[(\d+)\]:? +|(\d+)[.)] +|[-*+] +)`)
	addressPattern = lazy.Regexp(`\[([^\]]*)\]\(<?((?:[^\s()<>]|\([^\s()]*\))+)|(https?://[^\s<>]*[^\s<>.,;])`)
)

// references reads a list of citations, one a line. It returns none, with a notice,
// if the section holds anything else.
func (d *document) references(list span) []reference {
	var references []reference
	taken, footnotes := d.sourceIDs(), d.footnotes()
	at := list.start
	for line := range strings.Lines(d.text[list.start:list.end]) {
		start := at
		if at += len(line); strings.TrimSpace(line) == "" || strings.HasPrefix(line, "[^") {
			continue
		}
		match := markerPattern().FindStringSubmatch(line)
		if match == nil || strings.TrimSpace(line[len(match[0]):]) == "" {
			d.notice(start, "give each citation one line of a list, and run this again", "the Citations section is left as it is, as this is no entry")
			return nil
		}
		s := readSource(line[len(match[0]):])
		for name, n := s.id, 2; taken[s.id] || footnotes[s.id]; n = max(n+1, len(references)+1) {
			s.id = fmt.Sprintf("%s-%d", name, n)
		}
		taken[s.id] = true
		references = append(references, reference{span{start, start + len(match[0])}, match[1] + match[2], s})
	}
	return references
}

// readSource makes a source of a citation, with an id that says what it is.
func readSource(text string) source {
	s := source{resource: markdown.Plain(text)} // the format allows a description in place of an address
	name := s.resource
	if match := addressPattern().FindStringSubmatch(text); match != nil {
		s = source{resource: match[2] + match[3], title: markdown.Plain(match[1])}
		address := markdown.TrimExtension(strings.TrimRight(s.resource, "/"))
		name = cmp.Or(s.title, address[strings.LastIndexByte(address, '/')+1:])
	}
	words := strings.Fields(strings.ReplaceAll(anchor(name), "-", " "))
	s.id = cmp.Or(strings.Join(words[:min(len(words), 5)], "-"), "source")
	return s
}
