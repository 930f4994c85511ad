// Package redact takes secrets, and optionally personal data, out of text
// before it is recorded. It knows a secret by its shape, as the gitleaks rules
// do, or by its place: a value that stands under a secret's name is a secret.
//
// For the second, classify judges names, isSecret judges values, and the read
// methods of a search find the places that tie one to the other.
//
// Nothing in a text can switch a rule off.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
)

// A Redactor replaces each secret with «redacted:RULE-ID». It is safe for
// concurrent use.
type Redactor struct {
	personal bool
}

// New returns a Redactor. With personal, it also removes e-mail addresses
// and phone numbers. Rules load when first needed.
func New(personal bool) *Redactor { return &Redactor{personal: personal} }

// Text returns s without its secrets, and the rule id of each removal. The
// number of lines stays the same, and text that is clean stays as it is.
func (r *Redactor) Text(s string) (clean string, found []string) { return r.Field("", s) }

// Field is Text for a value that is stored under a name. Under a name such as
// "password", the value can be a secret without looking like one.
func (r *Redactor) Field(name, value string) (string, []string) {
	// A removal can bare the edge of another secret. The bound is for texts
	// made to do that over and over.
	const maxPasses = 8
	var found []string
	for range maxPasses {
		findings := r.find(name, value)
		if len(findings) == 0 {
			break
		}
		value = remove(value, findings)
		for _, f := range findings {
			found = append(found, f.rule)
		}
	}
	return value, found
}

// Section is Text for what stands under a heading, which may name a secret.
func (r *Redactor) Section(heading, body string) (string, []string) {
	heading, _ = r.Text(strings.ReplaceAll(heading, "\n", " "))
	clean, found := r.Text("# " + heading + "\n" + body)
	_, clean, _ = strings.Cut(clean, "\n")
	return clean, found
}

// Marked returns the rule id of each marker that redaction has left in text.
func Marked(text string) (rules []string) {
	for _, rest := range strings.Split(text, markerOpen)[1:] {
		if rule, _, closed := strings.Cut(rest, markerClose); closed && all(rule, isName) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// A span is a range of bytes in a text.
type span struct{ start, end int }

func (s span) in(text string) string { return text[s.start:s.end] }

// tail returns the place of suffix, with which s ends.
func (s span) tail(suffix string) span { return span{s.end - len(suffix), s.end} }

// A finding is a part of a text that must go.
type finding struct {
	span
	rule string
	rank rank
}

// A rank says how much a rule knows about what it finds. Where findings
// overlap, the highest names the removal.
type rank int

const (
	byEntropy rank = iota
	byContext
	byPrefix
	byProvider
)

// find returns what must go from text, in order and without overlaps.
func (r *Redactor) find(name, text string) []finding {
	name = respace(name, "").text
	joined := respace(text, "")
	findings := joined.restore(r.findInPlain(name, joined.text))
	if joined.invisible { // such a character may stand between two words, as well as within one
		parted := respace(text, " ")
		findings = append(findings, parted.restore(r.findInPlain(name, parted.text))...)
	}
	return merge(findings)
}

// findInPlain searches a text that has only plain spaces.
func (r *Redactor) findInPlain(name, text string) []finding {
	masked := maskFootnotes(maskMarkers(text))
	findings, foreign := scan(name, masked)
	if foreign || name != "" && inEnglish().Replace(name) != name {
		findings = append(findings, findInOtherLanguages(name, masked)...)
	}
	findings = append(findings, findCards(name, masked, r.personal)...)
	findings = slices.DeleteFunc(findings, func(f finding) bool { return f.in(masked) != f.in(text) })
	if r.personal && len(findings) == 0 { // secrets go first: "password@host" is not an address
		findings = append(findAddresses(masked), findPhones(masked)...)
	}
	return findings
}

func merge(findings []finding) []finding {
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(a.start, b.start) })
	var merged []finding
	for _, f := range findings {
		if len(merged) == 0 || merged[len(merged)-1].end <= f.start {
			merged = append(merged, f)
			continue
		}
		last := &merged[len(merged)-1]
		last.end = max(last.end, f.end)
		if f.rank > last.rank {
			last.rule, last.rank = f.rule, f.rank
		}
	}
	return merged
}

const markerOpen, markerClose = "«redacted:", "»"

func remove(text string, findings []finding) string {
	var out strings.Builder
	copied := 0
	for _, f := range findings {
		out.WriteString(text[copied:f.start])
		out.WriteString(markerOpen + f.rule + markerClose)
		out.WriteString(strings.Repeat("\n", strings.Count(f.in(text), "\n")))
		copied = f.end
	}
	return out.String() + text[copied:]
}

var marker = lazy.Regexp(markerOpen + `[a-z0-9-]{0,50}` + markerClose)

// maskMarkers overwrites the markers of earlier removals with asterisks, which
// every rule takes for a placeholder.
func maskMarkers(text string) string {
	if !strings.Contains(text, markerOpen) {
		return text
	}
	return marker().ReplaceAllStringFunc(text, func(m string) string { return strings.Repeat("*", len(m)) })
}

// maskFootnotes blanks the marks that end the lines of a page. Joined to a
// sentence's last word, one would make a password of it.
func maskFootnotes(text string) string {
	if !strings.Contains(text, "[^") {
		return text
	}
	masked, start := []byte(text), 0
	for line := range strings.Lines(text) {
		for end := len(strings.TrimRight(line, "\r\n")); strings.HasSuffix(line[:end], "]"); {
			label := skipBack(line, end-1, func(c byte) bool { return isWord(c) || oneOf(c, "~-") })
			if label == end-1 || !strings.HasSuffix(line[:label], "[^") {
				break
			}
			copy(masked[start+label-2:], strings.Repeat(" ", end-label+2))
			end = label - 2
		}
		start += len(line)
	}
	return string(masked)
}
