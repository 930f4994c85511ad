package extract

import "slices"

// A Reading is a text's words, with what the grammar makes of its first sentence.
type Reading struct {
	Words   []Word
	Whole   bool // the text was short enough to be read to its end
	Asks    bool // a question
	Past    bool // its verb tells of what has happened
	Passive bool
}

// A Word is a word, a mark of punctuation, or a whole code span or quotation.
type Word struct {
	Text  string // as typed
	Lemma string // in lower case: the base form of a verb, the singular of a noun
	Part  Part
	Is    Trait
}

// A Part is a word's place in its sentence.
type Part int

const (
	Rest Part = iota // what follows the verb, later sentences included
	Lead             // what comes before the subject
	Subject
	Verb
)

// A Trait is a set of things that are known of a word.
type Trait int

const (
	Mark        Trait = 1 << iota // punctuation
	Function                      // an article, pronoun, auxiliary, adverb or the like
	Preposition                   // and so a Function
	Negation
	Verbal   // a verb, wherever it stands
	Changing // a verb that tells of a lasting change
	Literal  // a code span or quotation
	Product
	Environment
	Listed // an everyday word, and so no name
)

var traits = []struct {
	class class
	trait Trait
}{
	{punct, Mark}, {functions &^ opaque, Function}, {preposition, Preposition}, {negation, Negation},
	{changing, Changing}, {literal, Literal}, {product, Product}, {environment, Environment},
	{common | generic | modifier | environment | verbal | personal | descriptive, Listed},
}

// Read reads the start of a text, as far as [Place] does.
func Read(text string) Reading {
	words, whole := scan(text, placeLimit)
	first, _ := words.sentence()
	c := parse(first)
	r := Reading{Words: make([]Word, len(words)), Whole: whole, Asks: asks(words)}
	if len(c.verb) > 0 {
		r.Past, r.Passive = c.bygone(), c.passive()
	}
	for i, t := range words {
		w := Word{Text: t.text, Lemma: t.low}
		if t.lemma != "" {
			w.Lemma = t.lemma
		} else if !t.identifier() && !t.is(functions) {
			w.Lemma = singular(t.low)
		}
		for part, p := range [...]phrase{Lead: slices.Concat(c.label, c.lead), Subject: c.subject, Verb: c.verb} {
			if slices.ContainsFunc(p, func(o token) bool { return o.start == t.start && o.low == t.low }) {
				w.Part = Part(part)
			}
		}
		for _, known := range traits {
			if t.is(known.class) {
				w.Is |= known.trait
			}
		}
		if w.Part == Verb || t.is(finite|participle) && !t.is(nounish|common|product) {
			w.Is |= Verbal
		}
		r.Words[i] = w
	}
	return r
}
