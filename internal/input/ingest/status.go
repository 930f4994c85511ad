package ingest

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/when"
)

// A statusReading is what a status says.
type statusReading struct {
	status               Status
	replacedBy, replaces []Ref
	known                bool // some word of it was understood
	unordered            bool // it both accepts and ends the record, and does not say which came last
}

// The patterns see lower-case text in which "§0", "§1"… stand for links.
var (
	inlineLink  = lazy.Regexp(`\[[^\[\]]*\]\(\s*(?:<([^<>]*)>|([^\s()]*))[^()]*\)`)
	struckOut   = lazy.Regexp(`~~.*?~~|<(?:s|del)>.*?</(?:s|del)>`)
	emoji       = lazy.Regexp(`(^|\s):[a-z_]+:`)
	sentenceEnd = lazy.Regexp(`[.;]\s|[\n。]`)
	partial     = lazy.Regexp(`\b(?:partly|partial(?:ly)?|parts?|mostly|largely|except)\b`)

	// A word counts where it opens a clause about the record itself.
	statusClause = lazy.Regexp(`(?:^[^\pL§]*|[,(→>–—|/]\s*|\s-\s)(?P<date>(?:(?:in|on) )?` + statusDate + `[\s:)|–—-]*)?` +
		`(?:(?:and|but|then|now|later|wholly|fully|formally|officially|currently|finally|this|the|it|we|adr|decision|record|proposal|is|was|has|have|been|noch|aun|todavia|ainda|nog|еще) )*` +
		`(?P<not>(?:(?:not|never|no longer|(?:is|was|has)n['’]t|nicht(?: mehr)?|non|pas|no|nao|niet|inte|ikke|ej|nie|не)[ -](?:been |yet )*|un|in|dis))?` +
		`(?:(?P<accepted>(?P<again>re-?(?:accepted|approved|adopted|activated)|reinstated|restored|accepted again)|accepted|approved|adopted|active|agreed|ratified|chosen|valid|applicable|current|in (?:force|effect|use))` +
		`|(?P<done>implemented|decided|final|finali[sz]ed|done|completed?|confirmed|amended|extended|updated|published|stable|shipped)` +
		`|(?P<draft>draft|proposed|proposal|pending|wip|tbd|deferred|postponed|on hold|awaiting|rfc|review|(?:in|under) (?:review|discussion|progress|consideration))` +
		`|(?P<ended>deprecated|rejected|withdrawn|obsolete|outdated|retired|abandoned|declined|denied|reverted|reversed|revoked|rescinded|archived|cancell?ed|dropped|discarded|won['’]?t ?(?:do|fix|implement))` +
		`|(?P<replaced>super[sc]eded|replaced|obsoleted)|(?P<replaces>super[sc]edes|replaces))\b`)
	// A template's list of statuses, with none picked.
	statusMenu = lazy.Regexp(`^\W*[a-z]+(?:\s*[|/]\s*[a-z ]+){2,}|^\W*proposed\s*(?:,|or)\s*accepted\s*(?:,|or)\s*[a-z]+\s*(?:,|or)`)
	picked     = lazy.Regexp(`^[^*\n]*\*\*([^*\n]+)\*\*[^*\n]*(?:\n|$)`)
	notYet     = lazy.Regexp(`\b(?:yet|noch|encore|aun|todavia|ainda|ancora|nog)\b|еще|пока`)
	emptyBox   = lazy.Regexp(`(?m)^\W*(?:\[ \]|☐).*$`)
	// After the status proper, "Rejected options are below" is only prose.
	clauseGoesOn = lazy.Regexp(`^\s*(?:$|[^\pL\s]|` + statusDate + `|(?:by|on|in|as|since|because|later|again|am|le|el|em)\b)`)
	byWhat       = lazy.Regexp(`^[^§]*?\b(?:by|with|see)\b`)
	nothing      = lazy.Regexp(`^[\s:–—-]*(?:n/?a|none|nothing|tbd)?\W*$`)
	nextRef      = lazy.Regexp(`^(?:[\s:,&]|and\b)*(?:§(\d+)|(?:(?:m?adrs?|decision|record)[- #]*)?(\d{1,6})(-\d)?\b)\s*(['’]s|section)?`)
)

// readStatus interprets the status of the file name and the notes that follow
// it. Retiring a live decision is the worse mistake, so any hint that only part
// of one is meant leaves it current.
func readStatus(name, text string) (s statusReading) {
	sentences, links := statusSentences(text)
	if statusMenu().MatchString(sentences[0]) {
		if match := picked().FindStringSubmatch(text); match != nil {
			return readStatus(name, match[1])
		}
		sentences[0] = ""
	}
	var steps []step
	for i, sentence := range sentences {
		if partial().MatchString(sentence) {
			s.known = s.known || i == 0 && statusClause().MatchString(partial().ReplaceAllString(sentence, ","))
			continue
		}
		matches, successor := statusClause().FindAllStringSubmatchIndex(sentence, 32), false
		for n, match := range matches {
			said := func(group string) bool { return match[2*statusClause().SubexpIndex(group)] >= 0 }
			clause, rest, opening := sentence[match[0]:], sentence[match[1]:], i == 0 && match[0] == 0
			if n+1 < len(matches) {
				clause = sentence[match[0]:matches[n+1][0]]
			}
			proposed := len(steps) > 0 && steps[len(steps)-1].status == Draft
			status := Retired
			switch by := byWhat().FindString(rest); {
			case said("not") && said("accepted") && !notYet().MatchString(sentence) && (opening ||
				clauseGoesOn().MatchString(rest) && (proposed || strings.Contains(sentence[match[0]:match[1]], "no longer"))):
			case said("not") && opening && (said("accepted") || said("done")):
				status = Draft
			case said("not"):
				continue
			case said("replaces"):
				s.replaces = appendRefs(s.replaces, rest, name, links)
				s.known = s.known || opening
				continue
			case !opening && !said("again") && !clauseGoesOn().MatchString(rest) && !dateInStatus().MatchString(sentence[match[0]:match[1]]):
				continue
			case said("replaced") && (opening || by == "" || !nothing().MatchString(rest[len(by):])):
				s.replacedBy, successor = appendRefs(s.replacedBy, rest[len(by):], name, links), by != ""
			case said("replaced"):
				continue
			case said("ended"):
			case said("draft") && (!s.known || len(steps) > 0 && steps[len(steps)-1].status != Current):
				status = Draft
			case said("draft"), said("done") && !opening && (i > 0 || !proposed): // "Updated 2026-03-04" accepts nothing
				s.known = s.known || i == 0
				continue
			case successor && !said("again"): // "superseded by ADR-9, accepted in 2024"
				continue
			default:
				status = Current
			}
			steps, s.known = append(steps, newStep(status, clause)), true
		}
	}
	status, sure := lastStatus(steps)
	if s.status, s.unordered = status, !sure; status != Retired {
		s.replacedBy = nil
	}
	return s
}

// isStatus reports whether text is a status, and not a sentence that starts like one.
func isStatus(text string) bool {
	sentences, _ := statusSentences(text)
	match := statusClause().FindStringIndex(sentences[0])
	return match != nil && match[0] == 0 && clauseGoesOn().MatchString(sentences[0][match[1]:]) && readStatus("", text).known
}

// statusSentences returns text's sentences without markup, and the destinations
// of the links that they mention.
func statusSentences(text string) (sentences, links []string) {
	text = struckOut().ReplaceAllString(strings.NewReplacer("§", "", "…", "", "...", "").Replace(text), "")
	text = emoji().ReplaceAllString(emptyBox().ReplaceAllString(text, ""), "$1")
	text = tickBox().ReplaceAllString(text, "")
	text = inlineLink().ReplaceAllStringFunc(text, func(link string) string {
		match := inlineLink().FindStringSubmatch(link)
		links = append(links, match[1]+match[2])
		return "§" + strconv.Itoa(len(links)-1) + " "
	})
	var unwrapped strings.Builder
	afterBlank := true
	for line := range strings.Lines(text) {
		line, isItem := cutBullet(line)
		line = oneLine(withoutMarkup.Replace(line))
		if strings.HasPrefix(line, "§") || startsLower(line) && !isItem && !afterBlank {
			unwrapped.WriteString(" " + line)
		} else if line != "" {
			unwrapped.WriteString("\n" + line)
		}
		afterBlank = line == ""
	}
	return sentenceEnd().Split(inEnglish(strings.ToLower(strings.TrimSpace(unwrapped.String()))), -1), links
}

var withoutMarkup = strings.NewReplacer("*", " ", "_", " ", "`", " ", "[", " ", "]", " ", `"`, " ")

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

const (
	monthName  = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`
	statusDate = `(?:\d{1,2}\w{0,2} )?(?:` + monthName + ` (?:\d{1,2}\w{0,2},? )?|\d\d?[./]\d\d?[./])?(?:19|20)\d\d(?:[-/.]\d\d?){0,2}\b`
)

var (
	dateInStatus = lazy.Regexp(`(?:^|[^\w§#-])(` + statusDate + `)`)
	year         = lazy.Regexp(`\d{4}`)
	afterwards   = lazy.Regexp(`→|>|\b(?:then|later|now|finally|currently|no longer|again|re-?a\w+|reinstated|restored)\b`)
)

// A step is one of the statuses that a record has had.
type step struct {
	status Status
	date   string // "2024-05-01", "2024" or ""
	latest bool   // its words put it after the others
	clause string
}

func newStep(status Status, clause string) step {
	s := step{status: status, clause: clause, latest: afterwards().MatchString(clause)}
	if match := dateInStatus().FindStringSubmatch(clause); match != nil {
		s.date = year().FindString(match[1])
		if day, err := when.Parse(match[1]); err == nil && match[1] != s.date {
			s.date = day.Format(time.DateOnly)
		}
	}
	return s
}

// follows reports whether s, which is written after earlier, surely came after it or before it.
func (s step) follows(earlier step) (follows, sure bool) {
	ending := func(s step) bool { return s.status == Retired && !strings.Contains(s.clause, "rejected") }
	replaced := func(s step) bool { return s.status == Retired && replacedWord().MatchString(s.clause) }
	switch {
	case !strings.HasPrefix(s.date, earlier.date) && !strings.HasPrefix(earlier.date, s.date):
		return s.date > earlier.date, true
	case s.status == earlier.status, earlier.status == Draft:
		return true, true
	case s.status == Draft:
		return false, true
	case s.latest || earlier.latest && earlier.date == "":
		return s.latest, true
	case replaced(s) || replaced(earlier), s.date+earlier.date != "" && (ending(s) || ending(earlier)): // only what was accepted can end so
		return s.status == Retired, true
	}
	return false, false
}

var replacedWord = lazy.Regexp(`super[sc]eded|replaced|obsoleted`)

// lastStatus returns the status that holds after all steps. It is not sure if they
// both accept and end a record, in no known order.
func lastStatus(steps []step) (status Status, sure bool) {
	if len(steps) == 0 {
		return Current, true
	}
	last, doubts := steps[0], []step(nil)
	for _, s := range steps[1:] {
		if follows, sure := s.follows(last); !sure {
			doubts = append(doubts, s)
		} else if follows {
			last = s
		}
	}
	if slices.ContainsFunc(doubts, func(doubt step) bool { follows, sure := last.follows(doubt); return !follows || !sure }) {
		return Draft, false
	}
	return last.status, true
}
