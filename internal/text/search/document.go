package search

import (
	"encoding/binary"
	"math"
	"strings"
	"time"
)

// A Document is a text as the index sees it.
type Document struct {
	Subject, Label, Text string    // a match counts twice, one and a half times, and once
	Speaker              string    // of a turn of a conversation
	Date                 time.Time // the day on which it was said or took effect, if that is known
	Episode              bool      // it tells what happened, so its date alone can find it
}

// A Posting says that a document holds a term.
type Posting struct {
	Doc    int32
	halves uint8 // how often, in halves
	length uint8 // of the document, on a logarithmic scale
	flags  uint8
}

const (
	inSubject = 1 << iota
	inTurn
	inEpisode
)

// InSubject reports whether the term is in the document's subject or title.
func (p Posting) InSubject() bool { return p.flags&inSubject != 0 }

// InEpisode reports whether the document tells what happened.
func (p Posting) InEpisode() bool { return p.flags&inEpisode != 0 }

// Words returns about how long the document is, not counting stop words.
func (p Posting) Words() float64 { return math.Exp2(float64(p.length)/lengthSteps) - 1 }

// lengthSteps is how many lengths are told apart between one and its double.
const lengthSteps = 12

// Postings returns d's terms, and its length in words. The cache removes a
// document by these same terms, so a change here needs a new cache.
func (d Document) Postings() (map[string]Posting, int) {
	postings, words := make(map[string]Posting, min(8+len(d.Text)/10, 512)), 0
	add := func(term string, halves int, flags uint8) {
		p := postings[term]
		postings[term] = Posting{halves: uint8(min(int(p.halves)+halves, math.MaxUint8)), flags: p.flags | flags}
	}
	field := func(text string, halves int, flags uint8) {
		tokenize(text, func(term string, kind tokenKind) {
			switch kind {
			case stop:
			case doubtful, styled:
				add(term, 1, 0)
			default:
				add(term, halves, flags)
			}
			if kind == word || kind == part {
				words++
			}
		})
	}
	field(d.Subject, 4, inSubject)
	field(d.Label, 3, 0)
	field(d.Text, 2, 0)
	var flags uint8
	if d.Speaker != "" {
		flags |= inTurn
		for _, term := range speakerTerms(d.Speaker) {
			add(term, 2, 0)
		}
	}
	if d.Episode {
		flags |= inEpisode
	}
	if !d.Date.IsZero() {
		for _, term := range d.dateTerms() {
			add(term, 2, 0)
		}
	}
	length := uint8(min(math.Round(lengthSteps*math.Log2(float64(words+1))), math.MaxUint8))
	for term, p := range postings {
		postings[term] = Posting{halves: p.halves, length: length, flags: p.flags | flags}
	}
	return postings, words
}

// speakerTerms returns the terms that find a speaker's turns, one for each word
// of the name. No word of a text is such a term.
func speakerTerms(name string) []string {
	var terms []string
	for _, w := range words(strings.ToLower(Fold(name))) {
		e := lookUp(w)
		if e.stop {
			e.stem = nameTerm(w)
		}
		terms = append(terms, SpeakerTerm(e.stem))
	}
	return terms
}

// SpeakerTerm returns the term for the turns of a speaker whose name has a term.
func SpeakerTerm(term string) string { return "@" + term }

// Postings are stored by term and block of documents, in four bytes each, so that
// a write appends to one short row a term and a search reads few rows.
const (
	blockBits   = 12
	PostingSize = 4
)

// Block returns the block that a document is in.
func Block(doc int32) int32 { return doc >> blockBits }

// Append adds p to the data of its block.
func (p Posting) Append(data []byte) []byte {
	place := uint16(p.Doc&(1<<blockBits-1)) | uint16(p.flags)<<blockBits
	return append(binary.LittleEndian.AppendUint16(data, place), p.halves, p.length)
}

// Decode adds the postings in a block's data to a list.
func Decode(list []Posting, block int32, data []byte) []Posting {
	for ; len(data) >= PostingSize; data = data[PostingSize:] {
		place := binary.LittleEndian.Uint16(data)
		list = append(list, Posting{block<<blockBits | int32(place&(1<<blockBits-1)), data[2], data[3], uint8(place >> blockBits)})
	}
	return list
}
