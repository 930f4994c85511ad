package extract

import (
	"cmp"
	"slices"
	"strings"
)

// maxKey is the most words that a key may hold and still read as a name.
const maxKey = 8

// A setting is a sentence read as "this attribute of this thing has this one
// value". Every word of the sentence but the value ends up in the subject or
// the key, so two sentences meet only if they differ in nothing else.
type setting struct {
	label, thing phrase
	prefix       []string // environments, and "default"
	attribute    string
	suffix       []string // unit and scope: "in files", "for uploads"
	home         string   // the page, if there is no thing
	personal     bool     // the thing may be a person
	loose        bool     // "URL: …" could be of anything, unless a subject is given
}

func (s setting) found() bool { return s.attribute != "" }

// page returns the subject that s belongs on, or "".
func (s setting) page(known Known) string {
	name := s.thing
	if len(s.label) > 0 {
		name = s.label
	}
	if len(name) == 0 {
		return named(s.home, known)
	}
	if subject, ok := existing(name, known); ok {
		return subject
	}
	if s.personal && len(s.label) == 0 && isPersonName(name) {
		return personPage(name)
	}
	if short := name.skip(environment); len(short) > 0 {
		name = short
	}
	return title(name)
}

// key names the attribute as seen from a page: with whatever part of the
// thing's name the page does not give.
func (s setting) key(subject string) string {
	words := slices.Clone(s.prefix)
	for _, t := range uncovered(slices.Concat(s.label, s.thing), subject) {
		words = append(words, canonical(t.low))
	}
	key := strings.Join(slices.Concat(words, []string{s.attribute}, s.suffix), " ")
	if strings.Count(key, " ") >= maxKey || len(key) > maxTitleBytes {
		return ""
	}
	return key
}

// uncovered returns name without the words that spell subject.
func uncovered(name phrase, subject string) phrase {
	whole, leaf := fold(subject), fold(subject[strings.LastIndexByte(subject, '/')+1:])
	for n := len(name); n > 0; n-- {
		for i := 0; i+n <= len(name); i++ {
			if span := fold(name[i : i+n].lower()); span == whole || span == leaf {
				return slices.Concat(name[:i], name[i+n:])
			}
		}
	}
	return name
}

func fold(name string) string {
	return singular(strings.ReplaceAll(strings.ToLower(name), "-", " "))
}

var spellings = map[string]string{
	"prod": "production", "dev": "development", "maximum": "max", "minimum": "min", "favourite": "favorite", "licence": "license",
}

// canonical picks one spelling of words that have two.
func canonical(w string) string { return cmp.Or(spellings[w], w) }

// setting reads c as a setting. The result is zero unless that is certain.
func (c clause) setting() setting {
	if len(c.subject) == 0 || !c.asserts() || c.label.has(hedge) {
		return setting{}
	}
	c.rest = trimAsides(c.rest.without(filler))
	s, rest := c.predicate()
	s.label, s.loose = c.label, s.loose && len(c.label) == 0
	if !s.found() || !s.qualify(c.lead) || !s.qualify(rest) {
		return setting{}
	}
	return s
}

// asserts reports whether the verb states something outright.
func (c clause) asserts() bool {
	return !slices.ContainsFunc(c.verb, func(t token) bool {
		return t.is(modal|negation) || t.is(adverb) && !t.is(filler) && !t.in("just still")
	})
}

// trimAsides drops an ending that leaves the claim as it is: a reason, or the
// value that no longer applies.
func trimAsides(p phrase) phrase {
	p = p[:p.index("because")]
	for i := range p {
		old, ok := p[i:].after(", (", "not was previously")
		if !ok {
			old, ok = p[i:].after("instead rather", "of than")
		}
		if name, rest := old.run(); ok && len(name) > 0 && len(name) <= 2 && len(rest.skip(punct)) == 0 {
			p = p[:i]
			break
		}
	}
	if p.last().in(",") {
		return p[:len(p)-1]
	}
	return p
}

// qualify takes phrases such as "in staging" into the key. It reports false if
// p holds anything else.
func (s *setting) qualify(p phrase) bool {
	for len(p) > 0 {
		if n := timeLength(p); n > 0 && (p.starts("since today yesterday") || p.starts("as", "of", "today")) {
			p = p[n:]
			continue
		}
		if rest, ok := p.after("in for", "this", "repo repository project"); ok {
			p = rest
			continue
		}
		if rest, ok := p.after("locally"); ok {
			s.prefix, p = append(s.prefix, "local"), rest
			continue
		}
		name, rest := p[1:].skip(article).run()
		switch {
		case len(name) == 0 || name.has(hedge) || isYear(name[0]):
			return false
		case len(name) == 1 && (name[0].is(environment) && p.starts("in on for") || p.starts("by", "default")):
			s.prefix = append(s.prefix, canonical(name[0].low))
		case p.starts("in on for per"):
			s.suffix = append(s.suffix, p[0].low, name.lower())
		default:
			return false
		}
		p = rest
	}
	return true
}
