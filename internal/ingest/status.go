package ingest

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/engram9/engram9/internal/lazy"
)

// A standing is what a status says.
type standing struct {
	status               Status
	replacedBy, replaces []Ref
}

// The patterns see lower-case text in which "§0", "§1"… stand for links.
var (
	inlineLink  = lazy.Regexp(`\[[^\[\]]*\]\(\s*(?:<([^<>]*)>|([^\s()]*))[^()]*\)`)
	struckOut   = lazy.Regexp(`~~.*?~~`)
	sentenceEnd = lazy.Regexp(`[.;]\s|\n`)
	partial     = lazy.Regexp(`\b(?:partly|partial(?:ly)?|parts?|mostly|largely|except)\b`)

	// A word counts where it opens a clause about the record itself.
	statusClause = lazy.Regexp(`(?:^[^\pL§]*|[,(→>–—]\s*|\s-\s)` +
		`(?:(?:and|but|then|now|later|wholly|fully|this|it|adr|decision|record|is|was|has|been) )*` +
		`(?:(accepted|approved|adopted|active|implemented)` +
		`|(draft|proposed|proposal|pending|wip|(?:in|under) (?:review|discussion|progress))` +
		`|(deprecated|rejected|withdrawn|obsolete|retired|abandoned|declined|reverted|archived)` +
		`|(super[sc]eded|replaced|obsoleted)|(super[sc]edes|replaces))\b`)
	// After the status proper, "Rejected options are below" is only prose.
	clauseGoesOn = lazy.Regexp(`^\s*(?:$|[^\pL\s]|(?:by|on|in|as|since|because)\b)`)
	byWhat       = lazy.Regexp(`^[^§]*?\b(?:by|with|see)\b`)
	nothing      = lazy.Regexp(`^[\s:–—-]*(?:n/?a|none|nothing|tbd)?\W*$`)
	nextRef      = lazy.Regexp(`^(?:[\s:,&]|and\b)*(?:§(\d+)|(?:(?:m?adrs?|decision|record)[- #]*)?(\d{1,6})(-\d)?\b)\s*(['’]s|section)?`)
)

// readStatus interprets the status of the file name and the notes that follow
// it. Retiring a live decision is the worse mistake, so any hint that only part
// of one is meant leaves it current.
func readStatus(name, text string) (s standing) {
	sentences, links := statusSentences(text)
	for i, sentence := range sentences {
		if partial().MatchString(sentence) {
			continue
		}
		for _, match := range statusClause().FindAllStringSubmatchIndex(sentence, 8) {
			said := func(group int) bool { return match[2*group] >= 0 }
			rest, opening := sentence[match[1]:], i == 0 && match[0] == 0
			switch by := byWhat().FindString(rest); {
			case said(5):
				s.replaces = appendRefs(s.replaces, rest, name, links)
			case !opening && !clauseGoesOn().MatchString(rest):
			case said(4) && (opening || by == "" || !nothing().MatchString(rest[len(by):])):
				s.status, s.replacedBy = Retired, appendRefs(s.replacedBy, rest[len(by):], name, links)
			case said(3):
				s.status = Retired
			case said(2) && opening:
				s.status = Draft
			case said(1) && s.status == Draft:
				s.status = Current
			}
		}
	}
	return s
}

// statusSentences returns text's sentences without markup, and the destinations
// of the links that they mention.
func statusSentences(text string) (sentences, links []string) {
	text = struckOut().ReplaceAllString(strings.ReplaceAll(text, "§", ""), "")
	text = inlineLink().ReplaceAllStringFunc(text, func(link string) string {
		match := inlineLink().FindStringSubmatch(link)
		links = append(links, match[1]+match[2])
		return "§" + strconv.Itoa(len(links)-1) + " "
	})
	var unwrapped strings.Builder
	afterBlank := true
	for line := range strings.Lines(text) {
		line, isItem := cutBullet(line)
		line = oneLine(strings.Map(dropMarkup, line))
		if strings.HasPrefix(line, "§") || startsLower(line) && !isItem && !afterBlank {
			unwrapped.WriteString(" " + line)
		} else if line != "" {
			unwrapped.WriteString("\n" + line)
		}
		afterBlank = line == ""
	}
	return sentenceEnd().Split(strings.ToLower(strings.TrimSpace(unwrapped.String())), -1), links
}

func dropMarkup(r rune) rune {
	if strings.ContainsRune("*_`[]", r) {
		return ' '
	}
	return r
}

// maxRefs is more records than one decision ever replaces.
const maxRefs = 100

// appendRefs adds the list of records with which text starts.
func appendRefs(refs []Ref, text, name string, links []string) []Ref {
	for len(refs) < maxRefs {
		match := nextRef().FindStringSubmatch(text)
		if match == nil || match[3]+match[4] != "" { // a date, or a piece of a record
			break
		}
		text = text[len(match[0]):]
		number, _ := strconv.Atoi(match[1] + match[2])
		ref := Ref{Number: number}
		if match[1] != "" {
			ref = linkedRecord(name, links[number])
		}
		if ref != (Ref{}) && !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// linkedRecord resolves a link in the file name. A record on another site has
// no Ref: its number need not be one of ours.
func linkedRecord(name, destination string) Ref {
	link, err := url.Parse(destination)
	if err != nil || link.Scheme != "" || link.Host != "" || link.Path == "" {
		return Ref{}
	}
	file := path.Join(path.Dir(name), link.Path)
	if path.IsAbs(link.Path) {
		file = path.Clean(link.Path)[1:]
	}
	return Ref{File: file, Number: Number(file)}
}
