package alike

import (
	"math"
	"slices"
	"strings"
)

// A Verdict says how likely it is that a statement replaces an older one.
type Verdict int

const (
	Unrelated Verdict = iota
	Possible          // they are about the same thing
	Likely
)

// Updates reports whether a text is likely to replace an older one, going by their words.
func Updates(older, newer string) bool { return Compare(Read(older), Read(newer)) == Likely }

// Compare is [Judge] for two claims alone, by their words.
func Compare(older, newer Claim) Verdict { return Judge([]Pair{{Older: older, Newer: newer}})[0] }

// A Pair is a claim, and one of those that are nearest to it.
type Pair struct {
	Older, Newer Claim
	Likeness     float64 // in meaning
	Meant        bool    // that is known
}

func (p Pair) nearness() float64 {
	if !p.Meant {
		return Overlap(p.Older, p.Newer)
	}
	return 0.15*Overlap(p.Older, p.Newer) + 0.85*p.Likeness
}

// Overlap returns the share of their words that two claims have in common, amounts apart.
func Overlap(a, b Claim) float64 { return (a.coveredBy(b) + b.coveredBy(a)) / 2 }

const (
	leastNear  = 0.15 // for two claims to be compared at all
	leastMeant = 0.25 // for them to be about the same thing, since any two are a little alike in meaning
	usualNear  = 0.3  // what the next nearest is taken to have, in a store too small to show it
)

// The least score for each verdict.
const (
	possible      = -3.5
	likely        = -0.1
	likelyByWords = 0.3
)

// Judge gives a verdict on each of the pairs that one claim makes. At most one is Likely.
func Judge(pairs []Pair) []Verdict {
	verdicts, scores, nearness := make([]Verdict, len(pairs)), make([]float64, len(pairs)), make([]float64, len(pairs))
	for i, p := range pairs {
		nearness[i] = p.nearness()
	}
	best := -1
	for i, p := range pairs {
		d := differ(p.Older, p.Newer)
		if nearness[i] < leastNear && !d.onlyValue || !d.comparable() {
			continue
		}
		runnerUp := slices.Max(slices.Concat(nearness[:i], nearness[i+1:], []float64{0}))
		for _, s := range d.signals(nearness[i], runnerUp) {
			scores[i] += s.weight * s.value
		}
		if scores[i] >= possible && (!p.Meant || nearness[i] >= leastMeant) || d.otherValue() {
			verdicts[i] = Possible
		}
		sure := scores[i] >= likelyByWords || p.Meant && scores[i] >= likely || d.contradicts()
		if sure && !d.bothMayHold() && (best < 0 || scores[i] > scores[best]) {
			best = i
		}
	}
	if best >= 0 {
		verdicts[best] = Likely
	}
	return verdicts
}

// A signal is some evidence that a claim replaces an older one. The weights are those of a
// logistic regression; docs/evaluation.md says on what.
type signal struct{ weight, value float64 }

func (d difference) signals(nearness, runnerUp float64) []signal {
	older, newer := d.older, d.newer
	when := func(weight float64, holds bool) signal {
		if !holds {
			return signal{}
		}
		return signal{weight, 1}
	}
	return []signal{
		{-3.3, 1},
		// It stands out among the older facts.
		{5.5, nearness - max(runnerUp, usualNear)},
		when(2.6, nearness >= runnerUp),
		// One names what the other begins with.
		{1.5, max(newer.mentions(older.terms[0]), older.mentions(newer.terms[0]))},
		// It tells of a change, or has a rival value.
		when(1.8, newer.changed || newer.past && !older.past),
		when(0.4, d.rivals(sameUnit)),
		when(0.8, d.rivals(peers)),
		// A long text says more than one thing, and what has happened stays so.
		{-1.2, math.Log(float64(len(older.terms)))},
		when(-1.9, older.past && !older.changed),
		// It is of another thing, or gives another sort of value.
		when(-2.3, d.contrasts()),
		when(-1.4, d.swaps > 1 && !newer.changed),
		when(-0.7, d.rivals(paths)),
		when(-1.2, slices.ContainsFunc(d.olderHead, isAmount) != slices.ContainsFunc(d.newerHead, isAmount)),
		// It is of a special case.
		when(-2.2, older.coveredBy(newer) == 1 && !d.onlyValue && slices.ContainsFunc(d.come, narrows)),
		when(-1.6, slices.ContainsFunc(d.come, func(t term) bool { return t.place })),
		// The entries of a list repeat each other's words, more than a correction does.
		when(-2.2, d.onlyValue),
		{-1.1, older.coveredBy(newer)},
	}
}

// A difference is how a claim differs from an older one.
type difference struct {
	older, newer         Claim
	olderHead, newerHead []term // their first clauses
	gone, come           []term // what each has and the other lacks

	sameStart int  // how many terms they begin with alike
	gaps      int  // the places at which they differ
	swaps     int  // those at which some terms stand for others
	wordSwaps int  // those of one word for another of its kind, and no verb
	onlyValue bool // there is one gap, it is short and has no verb, and all else is the same
}

// longestValue is in terms.
const longestValue = 3

func differ(older, newer Claim) difference {
	inHead := func(t term) bool { return !t.aside }
	d := difference{
		older: older, newer: newer, olderHead: older.where(inHead), newerHead: newer.where(inHead),
		gone: older.where(func(t term) bool { return !newer.has(t) }), come: newer.where(func(t term) bool { return !older.has(t) }),
	}
	same := 0
	for a, b := d.olderHead, d.newerHead; len(a)+len(b) > 0; same++ {
		i, j := nextInCommon(a, b)
		if i+j > 0 {
			d.gaps++
		} else if d.gaps == 0 {
			d.sameStart++
		}
		if i > 0 && j > 0 {
			if d.swaps++; i == 1 && j == 1 && a[0].kind == b[0].kind && !a[0].verb && !b[0].verb {
				d.wordSwaps++
			}
			d.onlyValue = max(i, j) <= longestValue && !slices.ContainsFunc(slices.Concat(a[:i], b[:j]), func(t term) bool { return t.verb })
		}
		if i == len(a) {
			break
		}
		a, b = a[i+1:], b[j+1:]
	}
	d.onlyValue = d.onlyValue && d.gaps == 1 && same > 0
	return d
}

// nextInCommon returns the places of the first term that a and b share, or else their lengths.
func nextInCommon(a, b []term) (i, j int) {
	i, j = len(a), len(b)
	for x, t := range a {
		if y := slices.IndexFunc(b, t.is); y >= 0 && x+y < i+j {
			i, j = x, y
		}
	}
	return i, j
}

// comparable reports whether the claims could be two answers to one question.
func (d difference) comparable() bool {
	if len(d.olderHead) == 0 || len(d.newerHead) == 0 || d.older.unsure || d.newer.unsure {
		return false
	}
	switch last := d.olderHead[len(d.olderHead)-1]; {
	case len(d.gone)+len(d.come) == 0:
		return d.older.denied != d.newer.denied
	case d.newer.changed:
	case d.older.past && !d.older.changed && d.newer.past:
		return false // "The cache went down" and "The queue went down" both happened
	case d.swaps > 1 && d.gaps == d.swaps && (d.swaps == d.wordSwaps || d.shared() == 0 || d.contrasts()):
		return false // "The read timeout is 5s" and "The write timeout is 30s"
	case d.sameStart > 0 && d.rivals(func(a, b term) bool { return labels(a) && labels(b) }):
		return false // "Host db1 is in Oslo" and "Host db2 is in Oslo"
	case d.shared() > 0 && !d.onlyValue && !slices.ContainsFunc(d.olderHead, func(t term) bool { return !t.verb && d.newer.mentions(t) > 0 }):
		return false // "Ann owns the pager" and "Dana owns the roadmap"
	case last.kind == name && last.is(d.newerHead[len(d.newerHead)-1]) && d.shared() == 1 && !d.onlyValue:
		return false // "Logs are JSON" and "The API speaks JSON"
	}
	// "Billing is owned by Dana" and "Billing accepts Visa"
	return !d.onlySubject() || !slices.ContainsFunc(slices.Concat(d.gone, d.come), func(t term) bool { return t.verb && !t.light && !t.aside })
}

// shared counts the telling terms that both claims have.
func (d difference) shared() int {
	return len(d.older.where(func(t term) bool { return !t.light && !t.aside && d.newer.has(t) }))
}

// onlySubject reports whether the claims begin alike, and nothing else shows that they disagree.
func (d difference) onlySubject() bool {
	return d.sameStart > 0 && d.shared() <= d.sameStart && !d.onlyValue && !d.newer.changed && d.older.denied == d.newer.denied &&
		!d.rivals(sameUnit) && !d.rivals(peers)
}

// otherValue reports whether the one place at which the claims differ is their value, and not what they are about.
func (d difference) otherValue() bool {
	was, is := d.olderHead[len(d.olderHead)-1], d.newerHead[len(d.newerHead)-1]
	if d.sameStart == 0 { // not "S3 connections: 5" and "SFTP connections: 5"
		return d.onlyValue && (!isAmount(was) || slices.ContainsFunc(d.olderHead, func(t term) bool { return t.verb }))
	}
	return d.onlyValue && (d.shared() > 1 || isAmount(was) == isAmount(is) || len(d.gone) == 1)
}

// contradicts reports whether the claims differ only in an amount, or in that one denies the other.
func (d difference) contradicts() bool {
	if d.older.denied != d.newer.denied {
		return len(d.gone)+len(d.come) == 0
	}
	return d.onlyValue && d.sameStart > 0 && len(d.gone) == 1 && len(d.come) == 1 && d.rivals(sameUnit)
}

// bothMayHold reports whether the words themselves leave room for both claims.
func (d difference) bothMayHold() bool {
	numbered := d.onlyValue && d.sameStart == 1 && len(d.olderHead) > 2 && len(d.gone) == 1 && isAmount(d.gone[0]) && d.gone[0].unit == "" && d.gone[0].joins // "Shard 1 is in Oslo"
	return d.newer.adds || numbered || d.repeats() || d.onlySubject() && d.sameStart == 1
}

// repeats reports whether the newer claim has the older whole among other words, and tells of no change.
func (d difference) repeats() bool {
	was, is := d.older.terms, d.newer.terms
	for i := 0; i+len(was) <= len(is) && len(was) > 1; i++ {
		if slices.EqualFunc(was, is[i:i+len(was)], term.is) {
			return !d.newer.changed && d.older.denied == d.newer.denied
		}
	}
	return false
}

// rivals reports whether a term that is gone and one that has come meet a condition.
func (d difference) rivals(test func(was, is term) bool) bool {
	return slices.ContainsFunc(d.gone, func(was term) bool {
		return slices.ContainsFunc(d.come, func(is term) bool { return test(was, is) })
	})
}

// labels reports whether t numbers the thing that its claim is about.
func labels(t term) bool {
	return t.subject && t.kind == name && strings.ContainsAny(t.text, "0123456789")
}

func narrows(t term) bool { return t.scope && !t.aside && !isAmount(t) }

func isAmount(t term) bool { return t.kind == amount }

func sameUnit(a, b term) bool { return isAmount(a) && isAmount(b) && a.unit == b.unit }

// paths reports whether a and b are each a file or a command.
func paths(a, b term) bool {
	return a.kind == name && b.kind == name && min(len(a.stems), len(b.stems)) > 1
}

func peers(a, b term) bool {
	return families()[a.text] != "" && families()[a.text] == families()[b.text]
}

// contrasts reports whether each claim has its own word before one that they share:
// "read timeout" and "write timeout".
func (d difference) contrasts() bool {
	qualified := func(head []term, other Claim) (heads Claim) {
		for i, t := range head[1:] {
			if t.joins && !isAmount(t) && other.has(t) && !isAmount(head[i]) && !other.has(head[i]) {
				heads.terms = append(heads.terms, t)
			}
		}
		return heads
	}
	return slices.ContainsFunc(qualified(d.olderHead, d.newer).terms, qualified(d.newerHead, d.older).has)
}
