package alike

import (
	"slices"
)

// A Verdict says how likely it is that a statement updates an older one.
type Verdict int

const (
	Unrelated Verdict = iota // or both true
	Possible                 // enough to rank the newer first
	Likely                   // enough to ask a person
)

// Updates reports whether two texts are likely to give different values for one
// attribute of one thing.
func Updates(older, newer string) bool { return Compare(Read(older), Read(newer)) == Likely }

// Compare says whether newer seems to update older. An update keeps the thing
// and changes the value, so it differs in one respect; statements that differ in
// two ("staging" and 8081, "production" and 443) are about two things.
func Compare(older, newer Claim) Verdict {
	if older.unsure || newer.unsure || newer.additive || older.occasion && !older.changed {
		return Unrelated
	}
	p := pair{older: older, newer: newer, gone: older.without(newer), come: newer.without(older), vocabulary: known()}
	if !p.sameTopic() || p.otherVerb() && p.parallel() {
		return Unrelated
	}
	if older.denied != newer.denied && !p.otherVerb() && !p.contrasts(nil) && !p.subjectGone() && len(p.things(p.gone)) == 0 && !p.rivals(name|quantity) {
		return Likely
	}
	verdict := Unrelated
	for _, was := range p.gone {
		for _, is := range p.come {
			if v := p.values(was, is); v > verdict && !p.contrasts(&[2]term{was, is}) {
				verdict = v
			}
		}
	}
	if verdict == Likely && (p.otherVerb() || len(p.things(p.gone)) > 1 || !newer.changed && len(p.things(p.come)) > 1) {
		return Possible
	}
	return verdict
}

// A pair is two claims, with the terms that each has and the other lacks.
type pair struct {
	older, newer Claim
	gone, come   []term
	vocabulary
}

func (c Claim) without(other Claim) []term {
	return filter(c.terms, func(t term) bool { return !other.has(t.stem) })
}

// things returns the nouns among terms that say what a claim is about.
func (p pair) things(terms []term) []term {
	return filter(terms, func(t term) bool { return t.kind == noun && !p.vague[t.stem] && !p.measures[t.stem] })
}

// sameTopic reports whether the newer claim names enough of what the older is about.
func (p pair) sameTopic() bool {
	shared := filter(p.older.terms, func(t term) bool { return t.kind&(noun|name) != 0 && p.newer.has(t.stem) && !p.vague[t.stem] })
	lost := filter(p.things(p.gone), func(t term) bool { return t.subject })
	if len(shared) == 0 || len(lost) > len(shared) || slices.ContainsFunc(p.come, func(t term) bool { return t.place && t.subject }) {
		return false
	}
	// Said the same way but of a narrower or wider thing: "the registry", "the registry mirror".
	sameVerb := slices.ContainsFunc(p.older.terms, func(t term) bool { return t.kind == verb && p.newer.has(t.stem) })
	added := filter(p.things(p.come), func(t term) bool { return t.subject })
	return p.newer.changed || !sameVerb || p.subjectGone() || len(lost)+len(added) == 0
}

// parallel reports whether the claims are built alike. What differs then was
// chosen to differ, and is no mere rewording.
func (p pair) parallel() bool {
	subject := func(t term) bool { return t.subject }
	return p.older.passive == p.newer.passive && len(filter(p.older.terms, subject)) == len(filter(p.newer.terms, subject)) &&
		p.older.terms[0].stem == p.newer.terms[0].stem
}

// otherVerb reports whether each claim has a telling verb of its own.
func (p pair) otherVerb() bool {
	specific := func(t term) bool { return t.kind == verb && !p.light[t.stem] }
	common := slices.ContainsFunc(p.older.terms, func(t term) bool { return specific(t) && p.newer.has(t.stem) })
	return !common && !p.newer.changed && slices.ContainsFunc(p.gone, specific) && slices.ContainsFunc(p.come, specific)
}

// subjectGone reports whether the older claim has a subject that the newer does not name.
func (p pair) subjectGone() bool {
	subject := filter(p.older.terms, func(t term) bool { return t.subject })
	if telling := filter(subject, func(t term) bool { return !p.vague[t.stem] }); len(telling) > 0 {
		subject = telling
	}
	return len(subject) > 0 && !slices.ContainsFunc(subject, func(t term) bool { return p.newer.has(t.stem) })
}

// rivals reports whether each claim has a value of its own, of one of these kinds.
func (p pair) rivals(kinds kind) bool {
	return slices.ContainsFunc(p.gone, func(a term) bool {
		return slices.ContainsFunc(p.come, func(b term) bool { return a.kind&b.kind&kinds != 0 })
	})
}

// values says how well was and is would do as the old value and the new.
func (p pair) values(was, is term) Verdict {
	owned := p.older.has("own") && (p.newer.has("own") || p.newer.changed)
	kin := was.family() != "" && was.family() == is.family()
	many := slices.ContainsFunc(p.older.terms, func(t term) bool { return t.kind == verb && p.plural[t.stem] })
	agreed := slices.ContainsFunc(p.older.terms, func(t term) bool { return p.newer.has(t.stem) && (t.kind == verb || p.measures[t.stem]) })
	switch common := was.kind & is.kind; {
	case was.kind == verb || is.kind == verb:
	case !kin && was.family() != "" && is.family() != "":
	case p.older.has("own") && is.family() != "" || p.newer.has("own") && was.family() != "":
	case was.subject:
		// Only a role has one holder: "Ana owns billing", but "Ana is on the team".
		role := owned || p.older.equates && p.older.terms[len(p.older.terms)-1].after == "be"
		if (role || p.newer.changed) && (owned || was.kind&name != 0) && is.kind&quantity == 0 && !p.rivals(quantity) &&
			len(filter(p.things(p.gone), func(t term) bool { return !t.subject })) == 0 &&
			!slices.ContainsFunc(p.gone, func(t term) bool { return t.kind == name && !t.subject }) {
			return Likely
		}
	case p.subjectGone():
	case common&quantity != 0:
		if p.unrelatedProducts() {
			return Unrelated // Rails 7, Ruby 3.3
		}
		if was.unit == is.unit || was.unit == "" || is.unit == "" || p.newer.has(was.unit) || p.older.has(is.unit) {
			return Likely
		}
	case (was.kind|is.kind)&quantity != 0:
	case p.otherVerb() && !kin && !(was.kind == name && is.kind == name && was.family()+is.family() == ""):
	case common&name != 0 && (p.newer.changed || owned || !many && (kin || agreed || p.older.equates && p.newer.equates)):
		return Likely
	case owned && !p.vague[was.stem] && !p.vague[is.stem]:
		return Likely
	case p.rivals(quantity):
	case common&name != 0:
		return Possible
	case p.newer.changed && !p.vague[was.stem] && !p.vague[is.stem] && (was.kind == name || p.last(was)):
		return Possible
	case (was.kind|is.kind)&name != 0 && p.last(was) && !p.vague[is.stem] && !p.measures[is.stem]:
		return Possible
	}
	return Unrelated
}

func (p pair) unrelatedProducts() bool {
	return slices.ContainsFunc(p.gone, func(a term) bool {
		return slices.ContainsFunc(p.come, func(b term) bool { return a.family() != "" && b.family() != "" && a.family() != b.family() })
	})
}

// last reports whether t ends the older claim, where values tend to stand.
func (p pair) last(t term) bool { return t == p.older.terms[len(p.older.terms)-1] }

// contrasts reports whether the claims put different words in one place, other
// than that of the values: "read timeout" and "write timeout", "for CI" and "for tests".
func (p pair) contrasts(values *[2]term) bool {
	for _, a := range p.gone {
		for _, b := range p.come {
			if a.kind == verb || b.kind == verb || values != nil && isPartOf(a, values[0]) && isPartOf(b, values[1]) {
				continue
			}
			if a.place && b.place {
				return true
			}
			if a.kind&b.kind&quantity != 0 && !a.subject {
				continue
			}
			beforeA, afterA := p.older.around(a)
			beforeB, afterB := p.newer.around(b)
			sameHead := afterA != "" && afterA == afterB
			sameStart := beforeA != "" && beforeA == beforeB && (p.measures[a.stem] == p.measures[b.stem] || afterA+afterB == "" && p.parallel())
			sameSlot := beforeA == "" && beforeB == "" && a.after != "" && a.after == b.after && (a.kind|b.kind)&quantity == 0
			if sameHead || (sameStart || sameSlot) && !p.vague[a.stem] && !p.vague[b.stem] {
				return true
			}
		}
	}
	return false
}

// isPartOf reports whether t belongs to a value, as "Actions" does to "GitHub".
func isPartOf(t, value term) bool {
	return t == value || t.phrase == value.phrase && (value.kind&quantity == 0 || t.kind&quantity != 0)
}

// around returns the stems on either side of t in its phrase.
func (c Claim) around(t term) (before, after string) {
	i := slices.Index(c.terms, t)
	if i > 0 && c.terms[i-1].phrase == t.phrase {
		before = c.terms[i-1].stem
	}
	if i+1 < len(c.terms) && c.terms[i+1].phrase == t.phrase {
		after = c.terms[i+1].stem
	}
	return before, after
}

func filter(terms []term, keep func(term) bool) []term {
	var kept []term
	for _, t := range terms {
		if keep(t) {
			kept = append(kept, t)
		}
	}
	return kept
}
