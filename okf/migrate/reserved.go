package migrate

import (
	"path"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/text/lazy"
)

// commentOutFrontmatter turns frontmatter that an index or a log may not have into a
// comment, which keeps its text and, like it, does not show.
func (p *page) commentOutFrontmatter() {
	allowed := p.path == indexFile && !p.wiki.isVault() ||
		path.Base(p.path) == logFile && !p.wiki.isVault() && p.wiki.version != "0.3"
	if p.front.Root == nil || allowed {
		return
	}
	opening, closing := "<!--", "-->"
	if strings.Contains(p.text[p.front.Start:p.front.End], closing) {
		opening, closing = "~~~~yaml", "~~~~"
	}
	p.replace(p.top(), p.top()+len("---"), opening)
	p.replace(p.front.End, p.front.End+len("---"), closing)
}

var entryPattern = lazy.Regexp(`^## +(?:\[(\d{4}-\d\d-\d\d)\](?:$|\s)|(\d{4}-\d\d-\d\d)[\s:])[\s:|–—-]*`)

// dateHeadings splits a log's "## [2026-04-24] save | Title" into the bare date
// that the format requires, once a day, and a heading below it.
func (d *document) dateHeadings() {
	o := d.outline()
	day := ""
	for _, h := range o.headings {
		if h.level > 2 {
			continue
		}
		start, end := d.lineAt(h.start)
		line := strings.TrimRight(d.text[start:end], " \t")
		previous, match := day, entryPattern().FindStringSubmatch(line)
		if day = d.text[h.start:h.end]; match == nil {
			continue
		}
		day = match[1] + match[2]
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			d.notice(start, "correct the date", "%s is not a date, so the heading is left as it is", day)
			continue
		}
		switch rest := start + len(match[0]); {
		case match[0] == line:
			d.replace(start, rest, "## "+day)
		case day == previous:
			d.replace(start, rest, "### ")
		default:
			d.replace(start, rest, "## "+day+"\n\n### ")
		}
	}
}
