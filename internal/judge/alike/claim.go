package alike

import (
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/internal/judge/extract"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/when"
)

// A kind is a set of the sorts of word that one may be. Two values can be
// rivals only if they have a sort in common.
type kind int

const (
	noun kind = 1 << iota
	verb
	name // of a person, a product or a place; an address or a path
	count
	span
	size
	share
	money
	day // or how often
	clock
	date

	quantity = count | span | size | share | money | day | clock | date
)

// A term is a word that carries some of a claim.
type term struct {
	stem, text string
	kind       kind
	unit       string // what a count is of
	family     string
	phrase     int    // terms with nothing between them have the same
	after      string // the preposition or verb that its phrase follows
	subject    bool
	ousted     bool // it follows a verb such as "replaced"
	place      bool // staging, production
}

// A Claim is a statement, read once to be compared with many.
type Claim struct {
	terms    []term
	changed  bool // it says that something is new
	denied   bool
	passive  bool
	future   bool
	equates  bool // "X is Y"
	additive bool // "also"
	unsure   bool // a question, a proposal or a condition
	occasion bool // it tells of something that happened
}

// readLimit is more than the grammar reads, and spares rewriting a whole note.
const readLimit = 1024

// Read reads the start of a text as a claim.
func Read(text string) Claim {
	if asking, _, ok := strings.Cut(text, "?"); ok && strings.Contains(asking, ". ") {
		text = asking[:strings.LastIndex(asking, ". ")] // what comes before a question still stands
	}
	r := extract.Read(phrases.Replace(text[:min(len(text), readLimit)]))
	v := known()
	c := Claim{unsure: r.Asks, passive: r.Passive}
	r.Words, c.changed = withoutAsides(r.Words)
	phrase, after, change := 0, "", -2
	for i := 0; i < len(r.Words); i++ {
		w := r.Words[i]
		low, following := strings.ToLower(w.Text), r.Words[i+1:]
		t := term{stem: v.canonical(w.Lemma), text: low, subject: w.Part == extract.Subject, place: w.Is&extract.Environment != 0}
		c.additive = c.additive || additions[low] && (i == 0 || !numeric(r.Words[i-1]) && r.Words[i-1].Lemma != "per")
		c.future = c.future || w.Lemma == "will" || w.Lemma == "plan" && w.Part == extract.Verb
		c.unsure = c.unsure || doubts[w.Lemma]
		c.changed = c.changed || cues[w.Lemma] || low == "new" && i > 1 && !t.subject || w.Lemma == "as" && lemmaAt(following, 0) == "of"
		c.denied = c.denied != (w.Is&extract.Negation != 0 || forbids[low])
		switch {
		case (low == "this" || low == "last" || low == "next") && periods[lemmaAt(following, 0)]:
			c.changed = true
			i++
		case w.Is&extract.Literal != 0:
			t.kind = name
		case tellsOfChange(w, i == 0, v), redone(w) && (r.Past || i == 0 || r.Words[i-1].Text == "been"):
			c.changed, change = true, i
		case numeric(w):
			i += t.readNumber(r.Words[:i], following)
		case when.IsWeekday(w.Lemma) || rhythms[low] && !t.subject:
			t.kind = day
		case spans[w.Lemma] && i > 0 && recurs[r.Words[i-1].Lemma]:
			t.kind = day
			if r.Words[i-1].Lemma[0] == 'a' && i > 1 && (r.Words[i-2].Is&extract.Preposition != 0 || r.Words[i-2].Part == extract.Verb) {
				t.kind, t.stem = span, "1 "+w.Lemma // "for a week", but "twice a week"
			}
		case hours[low] && w.Part != extract.Verb && !t.subject:
			t.kind = clock
		case when.Month(low) > 0 && unicode.IsUpper(rune(w.Text[0])):
			t.kind = date
		case w.Is&extract.Function != 0 || cues[w.Lemma] || forbids[low] || permits[low]:
			c.equates = c.equates || w.Part == extract.Verb && w.Lemma == "be" && !r.Passive
		case w.Is&extract.Verbal != 0 && !t.subject && (i == 0 || !named(w, false)):
			t.kind = verb
			c.occasion = c.occasion || w.Part == extract.Verb && r.Past
		case named(w, i == 0):
			t.kind = name
		case i == 0 && w.Is&extract.Listed == 0 && w.Lemma == low && (len(following) == 0 || following[0].Part != w.Part):
			t.kind = name | noun // the capital tells nothing
		default:
			t.kind = noun
		}
		if t.kind == 0 || t.kind == verb {
			phrase++
			if t.kind == verb {
				after = t.stem
			} else if w.Is&(extract.Preposition|extract.Mark) != 0 || w.Part == extract.Verb {
				after = w.Lemma
			}
		}
		if t.kind != 0 {
			t.phrase, t.after, t.family, t.ousted = phrase, after, familyOf(t), change == i-1
			c.terms = append(c.terms, t)
		}
		if t.kind == verb {
			phrase++
		}
	}
	return c
}

// tellsOfChange reports whether w is a verb such as "bumped". Many are nouns too
// (port, scale), so only a past form counts, or what the grammar is sure of.
func tellsOfChange(w extract.Word, first bool, v *vocabulary) bool {
	low := strings.ToLower(w.Text)
	past := strings.HasSuffix(low, "ed") || w.Is&extract.Verbal != 0 && !strings.HasPrefix(low, w.Lemma) || low == "cut" || low == "rebuilt"
	return v.changes[v.canonical(w.Lemma)] && (past && (first || w.Part != extract.Subject) || w.Part == extract.Verb && w.Is&extract.Changing != 0)
}

// redone reports whether w is a known verb with "re" before it: "reinstalled".
func redone(w extract.Word) bool {
	done, ok := strings.CutPrefix(strings.ToLower(w.Text), "re")
	return ok && len(done) > 5 && strings.HasSuffix(done, "ed") && extract.Read(done).Words[0].Is&extract.Listed != 0
}

func named(w extract.Word, first bool) bool {
	tail := w.Text
	if first {
		tail = string([]rune(tail)[1:])
	}
	return w.Is&extract.Product != 0 || strings.ContainsFunc(tail, func(r rune) bool {
		return unicode.IsUpper(r) || unicode.IsDigit(r) || strings.ContainsRune("/._#@:", r)
	})
}

var figure = lazy.Regexp(`^[$v]?\d`)

func numeric(w extract.Word) bool {
	first, _, _ := strings.Cut(w.Lemma, "-")
	return numerals[first] != "" || figure().MatchString(w.Lemma)
}

// readNumber makes t the quantity that starts with it, and returns how many of
// the following words it took.
func (t *term) readNumber(before, following []extract.Word) (taken int) {
	n, unit := extract.CutNumber(strings.TrimLeft(t.text, "$v"))
	if n == "" {
		n, unit, _ = strings.Cut(t.text, "-")
		n = numerals[n]
	}
	previous := lemmaAt(before, len(before)-1)
	if unit = strings.TrimPrefix(unit, "-"); unit == "" {
		unit = lemmaAt(following, 0)
		if spans[lemmaAt(following, 1)] && following[0].Is&extract.Function == 0 {
			unit, taken = following[1].Lemma, 1 // "5 business days"
		}
		if spans[unit] || sizes[unit] || hours[unit] {
			taken++
		}
	}
	switch {
	case t.text[0] == '$' || previous == "€" || previous == "£":
		t.kind = money
	case unit == "%" || unit == "percent":
		t.kind = share
	case strings.HasPrefix(unit, ":") || hours[unit]:
		t.kind = clock
	case when.Month(previous) > 0 || when.Month(unit) > 0 || len(n) == 4 && strings.Count(t.text, "-") == 2:
		t.kind = date
	case spans[unit] && previous == "every":
		t.kind = span | day
	case spans[unit]:
		t.kind = span
	case sizes[unit]:
		t.kind = size
	default:
		if t.kind, unit = count, ""; len(following) > 0 && following[0].Is&(extract.Function|extract.Verbal) == 0 && following[0].Lemma != "time" {
			t.unit = known().canonical(following[0].Lemma)
		}
	}
	if same, ok := equivalents[unit]; ok {
		unit = same
	}
	if t.kind&(money|date) != 0 && taken == 0 && unit == lemmaAt(following, 0) {
		unit = ""
	}
	t.stem = strings.TrimSpace(strings.ReplaceAll(n, ",", "") + " " + unit)
	return taken
}

func lemmaAt(words []extract.Word, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i].Lemma
}

func (c Claim) has(stem string) bool {
	return slices.ContainsFunc(c.terms, func(t term) bool { return t.stem == stem })
}

// withoutAsides drops what an update says beside its new value, which would
// otherwise pass for its topic: the old value ("from 10 GB to", "instead of
// Jenkins") and the reason. It also reports whether one told of a change.
func withoutAsides(words []extract.Word) (kept []extract.Word, replaces bool) {
	for i := 0; i < len(words); i++ {
		w, next := words[i].Lemma, lemmaAt(words, i+1)
		rest := words[min(i+2, len(words)):]
		end := i + 2 + phraseLength(rest)
		switch {
		case len(kept) < 2 || next == "" || words[i].Part != extract.Rest:
		case w == "from" && lemmaAt(words, end) == "to" && !ranges(words[:i], words[i+1]):
			i, replaces = end-1, true
			continue
		case next == "of" && w == "instead", next == "than" && w == "rather", next == "from" && (w == "up" || w == "down" || w == "away"),
			(w == "," || w == "(") && formerly[next]:
			i, replaces = end-1, true
			continue
		case next == "'s" && lemmaAt(rest, 0) == "place":
			i, replaces = i+2, true
			continue
		case w == "from" && phraseLength(rest) == len(rest) && slices.ContainsFunc(kept, changing):
			return kept, true
		case w == "because", w == "due" && next == "to", w == "so" && next == "that", w == "," && (next == "since" || next == "so" || next == "which"):
			return kept, replaces
		case (w == "after" || w == "following" || w == "since") && next == "the" && (phraseLength(rest) == 1 || slices.ContainsFunc(kept, changing)):
			return kept, true
		}
		kept = append(kept, words[i])
	}
	return kept, replaces
}

// ranges reports whether "from X to Y" is a range or a route, as it is unless a
// verb or an amount suggests a change.
func ranges(before []extract.Word, from extract.Word) bool {
	went := slices.ContainsFunc(before, func(w extract.Word) bool { return strings.EqualFold(w.Text, "went") })
	return !slices.ContainsFunc(before, changing) && !(went && numeric(from))
}

func changing(w extract.Word) bool { return tellsOfChange(w, false, known()) }

// phraseLength counts the words before the next preposition or mark.
func phraseLength(words []extract.Word) int {
	if n := slices.IndexFunc(words, func(w extract.Word) bool { return w.Is&(extract.Preposition|extract.Mark) != 0 }); n >= 0 {
		return n
	}
	return len(words)
}
