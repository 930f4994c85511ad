package cache

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Vectors holds the embeddings of the documents, each twice. Under a hash of its text it outlives
// a rebuild, though not a purge. In a block with those of the documents around it, it is quick to read.
type Vectors struct {
	*db
	wanted string // selects the documents that should have one
}

// A search reads every vector, and making one takes milliseconds, so only so many documents get
// one: of a log its last added, and of a repository the sections nearest its top and its newest commits.
const (
	loggedDocs = `SELECT -n AS n FROM authored UNION ALL
		SELECT n FROM (SELECT n FROM beliefs WHERE status IN ('current', 'superseded', 'ended') ORDER BY n DESC LIMIT 100000)`
	followedDocs = `SELECT n FROM (SELECT n FROM events WHERE place > '' ORDER BY length(place) - length(replace(place, '/', '')), n LIMIT 1000)
		UNION ALL SELECT n FROM (SELECT DISTINCT n FROM touched ORDER BY n DESC LIMIT 500)`
	sessionDocs = `SELECT n FROM beliefs ORDER BY since DESC LIMIT 5000`
)

// Vectors returns the embeddings of the repository's text.
func (f *Followed) Vectors() *Vectors { return &Vectors{f.tx.db, followedDocs} }

// SessionVectors returns the embeddings of an index of digests.
func (tx *Tx) SessionVectors() *Vectors { return &Vectors{tx.db, sessionDocs} }

func (vs *Vectors) clear() error {
	return errors.Join(vs.exec(`DELETE FROM vectors`), vs.exec(`DELETE FROM embedded`))
}

func vectorKey(space, text string) string { return naming.Hash(space+"\n"+text, 32) }

// A block has a place for the vector of each of blockSize documents. Only those in the table embedded count.
const blockBits, blockSize = 7, 1 << 7

func blockKeys(space string) string { return "block " + naming.Hash(space, 16) + " " }

// docs returns the numbers that a query selects, in order. A row for each would take several times as long.
func (vs *Vectors) docs(query string, params ...any) (docs []int32, err error) {
	var list string
	err = vs.scan(`SELECT coalesce(group_concat(n, ' '), '') FROM (`+query+`)`, params, &list)
	for field := range strings.FieldsSeq(list) {
		n, _ := strconv.Atoi(field)
		docs = append(docs, int32(n))
	}
	slices.Sort(docs)
	return docs, err
}

// inventory returns the documents that have their vectors in a space, and those that still need them.
func (vs *Vectors) inventory(space string) (embedded, waiting []int32, err error) {
	embedded, err = vs.docs(`SELECT n FROM embedded WHERE space = ?`, space)
	wanted, wantedErr := vs.docs(vs.wanted)
	return embedded, slices.DeleteFunc(wanted, func(doc int32) bool { return has(embedded, doc) }), errors.Join(err, wantedErr)
}

func has(sorted []int32, doc int32) bool {
	_, found := slices.BinarySearch(sorted, doc)
	return found
}

// Waiting returns the documents that still need a vector in a space, newest last.
func (vs *Vectors) Waiting(space string) ([]int32, error) {
	_, waiting, err := vs.inventory(space)
	return waiting, err
}

// Put keeps the vectors of the first of some texts, empty ones too.
func (vs *Vectors) Put(space string, texts []string, vectors []embedding.Vector) (err error) {
	for i, vector := range vectors {
		err = errors.Join(err, vs.put(vectorKey(space, texts[i]), vector))
	}
	return err
}

// Of returns the vector that was put for a text, or nil.
func (vs *Vectors) Of(space, text string) (embedding.Vector, error) {
	return vs.get(vectorKey(space, text))
}

func (vs *Vectors) put(key string, data []byte) error {
	return vs.exec(`REPLACE INTO vectors VALUES (?, coalesce(?, x''))`, key, data)
}

// get returns nil if there is nothing under key.
func (vs *Vectors) get(key string) (data []byte, err error) {
	found := false
	if err = vs.scan(`SELECT 1, vector FROM vectors WHERE key = ?`, args{key}, &found, &data); found && data == nil {
		data = []byte{}
	}
	return data, err
}

// Link gives each of docs the vector that its text has, and returns the texts that have none.
func (vs *Vectors) Link(space string, docs []int32) (texts []string, err error) {
	blocks := make(map[string][]byte)
	for _, doc := range docs {
		text, found, err := vs.embeddable(int64(doc))
		key, blockKey := vectorKey(space, text), fmt.Sprint(blockKeys(space), doc>>blockBits)
		vector, vectorErr := vs.get(key)
		if err = errors.Join(err, vectorErr); err != nil {
			return nil, err
		} else if !found { // it has gone since it was listed
			continue
		} else if vector == nil && text != "" {
			if !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
			continue
		}
		block, read := blocks[blockKey]
		if !read {
			block, err = vs.get(blockKey)
		}
		if len(vector) > 0 && len(block) != len(vector)*blockSize {
			block = make([]byte, len(vector)*blockSize)
		}
		place := placeIn(block, doc)
		clear(place[copy(place, vector):])
		blocks[blockKey] = block
		if err = cmp.Or(err, vs.exec(`REPLACE INTO embedded VALUES (?, ?)`, doc, space)); err != nil {
			return nil, err
		}
	}
	for key, block := range blocks {
		err = errors.Join(err, vs.put(key, block))
	}
	return texts, err
}

func placeIn(block []byte, doc int32) embedding.Vector {
	size := len(block) / blockSize
	return block[int(doc&(blockSize-1))*size:][:size]
}

// embeddable returns a document's text, after what it needs to make sense alone.
func (vs *Vectors) embeddable(n int64) (text string, found bool, err error) {
	if n < 0 {
		err = vs.scan(`SELECT 1, title || char(10) || body FROM authored WHERE n = ?`, args{-n}, &found, &text)
		return strings.TrimSpace(text), found, err
	}
	events, err := vs.events(`SELECT line FROM events WHERE n = ?`, n)
	if len(events) == 0 || err != nil {
		return "", false, err
	}
	return strings.TrimSpace(topicOf(events[0]) + "\n" + events[0].Content), true, nil
}

func topicOf(e *event.Event) string {
	switch {
	case e.Is(event.ShapeSection):
		return e.Section.Title + " " + strings.Join(e.Section.Headings, " ")
	case e.Key == "": // it stands alone, and a speaker's name or a page's would make all of theirs alike
		return ""
	}
	unsaid := slices.DeleteFunc([]string{e.Subject, e.Key}, func(name string) bool {
		return name == naming.Unplaced || strings.Contains(strings.ToLower(e.Content), strings.ToLower(name))
	})
	return strings.Join(unsaid, " ")
}

// Neighbours compares a vector with that of every document which has one. It also counts those that are waiting for theirs.
func (vs *Vectors) Neighbours(space string, to embedding.Vector, scale embedding.Scale) (all []embedding.Neighbour, waiting int, err error) {
	embedded, unembedded, err := vs.inventory(space)
	if err != nil {
		return nil, 0, err
	}
	all, cosine := make([]embedding.Neighbour, 0, len(embedded)), to.CosineWith()
	var number int32
	var block sql.RawBytes
	err = vs.each(`SELECT substr(key, length(?1) + 1), vector FROM vectors WHERE key > ?1 AND key < ?1 || '~'`, args{blockKeys(space)}, func() error {
		i, _ := slices.BinarySearch(embedded, number<<blockBits)
		for ; i < len(embedded) && embedded[i]>>blockBits == number; i++ {
			all = append(all, embedding.Neighbour{Doc: embedded[i], Likeness: scale.Likeness(cosine(placeIn(block, embedded[i])))})
		}
		return nil
	}, &number, &block)
	return all, len(unembedded), err
}

// maxNearest is how many of a cache's nearest documents [Matches.Nearest] looks among.
const maxNearest = 500

// Nearest returns, of each layer in turn, up to limit current beliefs and pages
// that keep accepts and that are nearest to a vector, with their likeness.
func (ms *Matches) Nearest(space string, to embedding.Vector, scale embedding.Scale, limit int, keep func(Match) bool) (matches []Match, err error) {
	for i, layer := range ms.layers {
		found, err := layer.Nearest(space, to, scale, limit, keep)
		if matches = append(matches, found...); err != nil || i == len(ms.layers)-1 {
			return matches, err
		}
	}
	all, _, err := (&Vectors{ms.db, loggedDocs}).Neighbours(space, to, scale)
	if err != nil {
		return nil, err
	}
	embedding.Sort(all)
	var docs []int32
	for _, n := range all[:min(len(all), maxNearest)] {
		docs = append(docs, n.Doc)
	}
	matches, err = ms.First(slices.Values(docs), Scope{Now: time.Now()}, limit, keep)
	for i, m := range matches {
		matches[i].Likeness = all[slices.Index(docs, m.Doc)].Likeness
	}
	return matches, err
}
