// Package alike compares statements: whether two say the same, and whether one may replace another.
package alike

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/text/when"
)

// A kind is a sort of word. A value gives way to another of its kind.
type kind int

const (
	word   kind = iota
	name        // of a person or a product; a path, or code
	amount      // a number with its unit, or a day
)

// A term is a word that carries some of a claim.
type term struct {
	kind
	text    string   // in lower case
	stems   []string // of its parts, as a path has several
	unit    string   // of an amount
	verb    bool
	light   bool // a verb that leaves open which attribute is meant
	place   bool // an environment other than production
	aside   bool // it comes after the first clause
	subject bool
	scope   bool // it is in a phrase that a preposition opens
	joins   bool // nothing stands between it and the term before
}

// A Claim is a statement, read once to be compared with many.
type Claim struct {
	terms   []term
	changed bool // it says that something is new
	denied  bool
	past    bool // it tells of what has happened
	adds    bool // "also"
	unsure  bool // a question or a proposal
}

var (
	changes   = extract.Set("now instead anymore no-longer actually correction swapped")
	additions = extract.Set("also too another additionally")
	doubts    = extract.Set("might maybe perhaps could whether consider propose proposal")
	denials   = extract.Set("no without")
	light     = extract.Set("be use run go get do have come take give make put live keep handle")

	changePhrases = []string{"no more", "any more", "any longer", "take over"}
)

// maxTerms bounds a comparison. A statement has said what it is about by then.
const maxTerms = 40

// Read reads the start of a text as a claim.
func Read(text string) Claim {
	if asking, _, ok := strings.Cut(text, "?"); ok && strings.Contains(asking, ". ") {
		text = asking[:strings.LastIndex(asking, ". ")] // what comes before a question still stands
	}
	r := extract.Read(text)
	c := Claim{unsure: r.Asks, past: r.Past}
	aside, joins, scoped := false, false, false
	for i, w := range r.Words {
		low := strings.ToLower(w.Text)
		t := term{text: low, verb: w.Is&extract.Verbal != 0, light: light[w.Lemma], place: w.Is&extract.Environment != 0 && !strings.HasPrefix(low, "prod"), aside: aside, joins: joins, scope: scoped, subject: w.Part == extract.Subject}
		last := len(c.terms) - 1
		changing := changes[low] || changes[w.Lemma] || w.Is&extract.Changing != 0 && strings.HasSuffix(low, "ed")
		denial := w.Is&extract.Negation != 0 || denials[low]
		c.changed = c.changed || changing || i > 0 && slices.Contains(changePhrases, r.Words[i-1].Lemma+" "+low)
		c.adds = c.adds || additions[low] && (low != "too" || i+1 == len(r.Words) || r.Words[i+1].Is&extract.Mark != 0) || low == "well" && i > 0 && r.Words[i-1].Lemma == "as"
		c.unsure = c.unsure || doubts[w.Lemma] && !aside
		c.denied = c.denied || denial && !aside
		scoped = w.Is&extract.Preposition != 0 || scoped && w.Is&(extract.Mark|extract.Verbal) == 0
		switch joins = false; {
		case w.Is&extract.Mark != 0 || low == "because":
			aside = aside || last > 1 && strings.Contains(", ; . ( — because", low)
			continue
		case w.Is&extract.Function != 0 || changing || denial || len(c.terms) == maxTerms:
			continue
		case t.joins && c.terms[last].kind == amount && c.terms[last].unit == "" && isUnit(low):
			c.terms[last].unit = cmp.Or(equivalents[low], low)
			continue
		}
		t.classify(w, i == 0)
		if joins = len(t.stems) > 0; joins {
			c.terms = append(c.terms, t)
		}
	}
	return c
}

// isUnit reports whether a word that follows a number is its unit.
func isUnit(low string) bool { return equivalents[low] != "" || len(low) <= 3 }

// classify gives t its kind and stems.
func (t *term) classify(w extract.Word, first bool) {
	n, unit := extract.CutNumber(strings.TrimLeft(t.text, "$v"))
	if digits, ok := numerals[t.text]; ok {
		t.kind, t.stems = amount, []string{digits}
		return
	} else if n != "" {
		t.kind, t.stems, t.unit = amount, []string{t.text}, cmp.Or(equivalents[unit], unit)
		if !unicode.IsLetter([]rune(unit + " ")[0]) { // a version, or a time of day
			t.unit = ""
		} else {
			t.stems[0] = n
		}
		return
	}
	tail := []rune(w.Text)
	if first && len(tail) > 0 { // its capital tells nothing
		tail = tail[1:]
	}
	switch {
	case when.IsWeekday(w.Lemma):
		t.kind, t.unit = amount, "weekday"
	case w.Is&(extract.Product|extract.Literal) != 0, slices.ContainsFunc(tail, func(r rune) bool { return !unicode.IsLower(r) && r != '-' }):
		t.kind, t.verb = name, false
	}
	for part := range strings.FieldsFuncSeq(strings.TrimLeft(t.text, "#"), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '#' }) {
		t.stems = append(t.stems, search.Stem(cmp.Or(equivalents[part], part)))
	}
}

// is reports whether two terms are the same word.
func (t term) is(o term) bool {
	return slices.EqualFunc(t.stems, o.stems, akin) && (t.unit == o.unit || t.unit == "" || o.unit == "")
}

// akin reports whether two stems are one, or one is short for the other.
func akin(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || len(a) >= 4 && strings.HasPrefix(b, a) && !strings.ContainsAny(b, "0123456789+#")
}

func (c Claim) has(t term) bool { return slices.ContainsFunc(c.terms, t.is) }

// mentions returns the share of t's parts that c has anywhere.
func (c Claim) mentions(t term) float64 {
	found := 0.0
	for _, stem := range t.stems {
		if slices.ContainsFunc(c.terms, func(o term) bool { return slices.ContainsFunc(o.stems, func(s string) bool { return akin(s, stem) }) }) {
			found++
		}
	}
	return found / float64(len(t.stems))
}

// coveredBy returns the share of the words that say what c is about which other has too.
func (c Claim) coveredBy(other Claim) float64 {
	found, topic := 0.0, c.where(func(t term) bool { return t.kind != amount && !t.aside && !t.light })
	for _, t := range topic {
		found += other.mentions(t)
	}
	return found / float64(max(len(topic), 1))
}

func (c Claim) where(keep func(term) bool) []term {
	return slices.DeleteFunc(slices.Clone(c.terms), func(t term) bool { return !keep(t) })
}
