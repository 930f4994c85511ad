package validate

import (
	"path"
	"strings"
)

// checkBody parses the Markdown and checks what it refers to.
func (p *page) checkBody() {
	marks, ok := parseMarks(p.Data[p.Body:])
	if !ok {
		p.add(tangledBody, p.lineAt(p.Body), "the Markdown is too long or too deeply nested for its links to be checked; split the page, or fence what is not prose")
		return
	}
	previousDate := ""
	for _, m := range marks {
		line := p.lineAt(p.Body + m.offset)
		switch m.kind {
		case link:
			if target, missing := p.bundle.missing(p.dir, m.text); missing {
				p.add(brokenLink, line, "the link leads to %s, which does not exist; %s", p.quote(line, m.text), p.bundle.advice(target, m.text))
			}
		case wikilink:
			p.add(wikilinkLeft, line, `%s is not a link in OKF; write [text](path.md), or run "engram9 migrate-okf"`, p.quote(line, m.text))
		case footnote:
			if p.lacksSource(m.text) {
				p.add(unsourcedNote, line, "the footnote %s has no source; add an entry with that id to sources", p.quote(line, m.text))
			}
		case section:
			if path.Base(p.path) == logName {
				previousDate = p.checkLogDate(line, strings.TrimSpace(m.text), previousDate)
			}
		}
	}
}

func (p *page) lacksSource(label string) bool { return p.sourceIDs != nil && !p.sourceIDs[label] }

// checkLogDate returns the date that the next heading must not be after.
func (p *page) checkLogDate(line int, heading, previous string) string {
	if !isDate(heading) {
		p.add(logDate, line, "the heading %s is not a date of the form YYYY-MM-DD; write the date alone, and the rest below it", p.quote(line, heading))
		return previous
	}
	if previous != "" && heading > previous {
		p.add(logOrder, line, "%s comes below %s; put the newest date first", heading, previous)
	}
	return heading
}
