package cache

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/authored"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Index lists the documents that hold each term.
type Index struct {
	*db
	backlog *backlog
}

// documentOf returns what is indexed of an event, if anything is.
func documentOf(e *event.Event) (search.Document, bool) {
	switch e.Shape() {
	case event.ShapeMark, event.ShapeTombstone, event.ShapeOther:
		return search.Document{}, false
	case event.ShapeProse:
		p := authored.Shown(e.Page, e.Content)
		return pageDocument(p.Title, e.Subject, p.Keywords, p.Body), true
	case event.ShapeSection:
		if e.SourceType == naming.Session {
			return sessionDocument(e), true
		}
		label := strings.Join(slices.Concat(e.Section.Headings, e.Section.Keywords), " ")
		return search.Document{Subject: e.Section.Title, Label: label, Text: e.Content}, true
	case event.ShapeTurn:
		return search.Document{Text: e.Content, Speaker: e.Actor, Date: e.Day(), Episode: true}, true
	}
	d := search.Document{Subject: e.Subject, Label: e.Key + " " + e.Trigger, Text: e.Content}
	if d.Episode = e.MemoryType == event.Episodic; d.Episode || !e.ValidFrom.IsZero() {
		d.Date = e.Day()
	}
	return d, true
}

// IsRemark reports whether e, which is from a digest, is a user's word on how things should be.
func IsRemark(e *event.Event) bool { return e.Actor == naming.User && search.Directs(e.Content) }

// sessionDocument has a reply found by what was asked, too. Episode sets all but remarks apart.
func sessionDocument(e *event.Event) search.Document {
	d := search.Document{Text: e.Content, Episode: !IsRemark(e)}
	if e.Actor != naming.User {
		d.Text += "\n" + strings.Join(e.Section.Keywords, "\n")
	}
	return d
}

func pageDocument(title, subject, keywords, body string) search.Document {
	return search.Document{Subject: title + " " + path.Base(subject), Label: keywords, Text: body}
}

// A postingsRow is a row of the postings table.
type postingsRow struct {
	term  string
	block int32
}

// A backlog holds changes to the index, so that each row is written once.
type backlog struct {
	block       int32                // that the added documents are in
	rows        map[string]*[]byte   // by term, what to append
	stale       map[postingsRow]bool // rows that hold a removed document
	added, gone map[int32]bool
	docs, words int
	size        int
}

// maxBacklog bounds the postings, and rows, that wait in memory.
const maxBacklog = 1 << 20

func (ix *Index) unflushed() *backlog {
	if ix.backlog == nil {
		ix.backlog = &backlog{rows: make(map[string]*[]byte), stale: make(map[postingsRow]bool), added: make(map[int32]bool), gone: make(map[int32]bool)}
	}
	return ix.backlog
}

// add adds a document: event n, or the authored page -n.
func (ix *Index) add(n int64, d search.Document) error {
	postings, words := d.Postings()
	return ix.addPostings(n, postings, words)
}

func (ix *Index) addPostings(n int64, postings map[string]search.Posting, words int) error {
	b, doc := ix.unflushed(), int32(n)
	// Documents mostly come in order, so the last block's rows will gain no more.
	if len(b.rows) > 0 && b.block != search.Block(doc) || b.size+16*len(b.rows) > maxBacklog {
		if err := ix.flush(); err != nil {
			return err
		}
		b = ix.unflushed()
	}
	for term, p := range postings {
		row := b.rows[term]
		if p.Doc = doc; row == nil {
			row = new([]byte)
			b.rows[term] = row
		}
		*row = p.Append(*row)
	}
	b.block, b.added[doc] = search.Block(doc), true
	b.docs, b.words, b.size = b.docs+1, b.words+words, b.size+len(postings)
	return nil
}

// remove undoes add.
func (ix *Index) remove(n int64, d search.Document) error {
	doc := int32(n)
	if ix.unflushed().added[doc] {
		if err := ix.flush(); err != nil {
			return err
		}
	}
	b := ix.unflushed()
	postings, words := d.Postings()
	for term := range postings {
		b.stale[postingsRow{term, search.Block(doc)}] = true
	}
	b.gone[doc] = true
	b.docs, b.words = b.docs-1, b.words-words
	return nil
}

// flush writes the backlog: removals first, since a number can be used again.
func (ix *Index) flush() error {
	b := ix.backlog
	if b == nil {
		return nil
	}
	ix.backlog = nil
	for s := range b.stale {
		if err := ix.dropFrom(s, b.gone); err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(slices.Sorted(maps.Keys(b.rows)), rowsAtOnce) {
		params := append(make(args, 0, 1+2*len(batch)), b.block)
		for _, term := range batch {
			params = append(params, term, *b.rows[term])
		}
		if err := ix.exec(`INSERT INTO postings VALUES (?1, ?, ?)`+strings.Repeat(`, (?1, ?, ?)`, len(batch)-1)+`
			ON CONFLICT DO UPDATE SET data = CAST(data || excluded.data AS BLOB)`, params...); err != nil {
			return err
		}
	}
	return ix.exec(`INSERT INTO corpus VALUES (0, ?1, ?2) ON CONFLICT DO UPDATE SET docs = docs + ?1, words = words + ?2`, b.docs, b.words)
}

// rowsAtOnce spreads the driver's cost for a statement.
const rowsAtOnce = 16

func (ix *Index) dropFrom(s postingsRow, gone map[int32]bool) error {
	const row = ` WHERE block = ?1 AND term = ?2`
	var data, kept []byte
	err := ix.scan(`SELECT data FROM postings`+row, args{s.block, s.term}, &data)
	for _, p := range search.Decode(nil, s.block, data) {
		if !gone[p.Doc] {
			kept = p.Append(kept)
		}
	}
	if len(kept) == 0 {
		return errors.Join(err, ix.exec(`DELETE FROM postings`+row, s.block, s.term))
	}
	return errors.Join(err, ix.exec(`UPDATE postings SET data = ?3`+row, s.block, s.term, kept))
}

// Lookup returns the index's list for each of terms.
func (ix *Index) Lookup(terms []search.Term) ([]search.List, error) {
	var docs, words, low, high int64
	err := errors.Join(ix.flush(), ix.scan(`SELECT docs, words, coalesce((SELECT min(block) FROM postings), 0),
		coalesce((SELECT max(block) FROM postings), 0) FROM corpus`, nil, &docs, &words, &low, &high))
	type stored struct {
		block int32
		data  []byte
	}
	corpus := search.NewCorpus(docs, words)
	lists := make([]search.List, len(terms))
	for i := 0; i < len(terms) && err == nil; i++ {
		var rows []stored
		rows, err = collect(ix.db, `WITH RECURSIVE blocks (block) AS (SELECT ?2 UNION ALL SELECT block + 1 FROM blocks WHERE block < ?3)
			SELECT block, data FROM blocks CROSS JOIN postings USING (block) WHERE term = ?1`, args{terms[i].Text, low, high}, func(r *stored) []any {
			return []any{&r.block, &r.data}
		})
		size := 0
		for _, r := range rows {
			size += len(r.data)
		}
		postings := make([]search.Posting, 0, size/search.PostingSize)
		for _, r := range rows {
			postings = search.Decode(postings, r.block, r.data)
		}
		lists[i] = corpus.List(terms[i], postings)
	}
	return lists, err
}
