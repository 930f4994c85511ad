package cache

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"path"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A beliefRow is a row of the beliefs table.
type beliefRow struct {
	name           string
	status         compiler.Status
	since          int64
	until          sql.NullInt64
	conflict       bool
	trust          event.Trust
	sources        string
	waiting        bool
	credit         compiler.Credit
	ties           []event.Code
	pinOrIntention bool
	lasting        Directness

	integration event.Result
}

func rowOf(b *compiler.Belief) beliefRow {
	v := beliefRow{
		name: b.Name, status: b.Status, conflict: b.Conflict != nil, trust: b.Best,
		since:   b.From.Unix(),
		waiting: b.Integration() == event.Reset, integration: b.Integration(),
		credit: b.Credit, ties: b.Ties(), pinOrIntention: b.Pin || b.Trigger != "",
	}
	if b.Kind == event.Fact && b.MemoryType != event.Episodic && b.SourceType != naming.Scanned && !b.Rejected() {
		for _, s := range b.Statements {
			v.lasting = max(v.lasting, DirectnessOf(s.Event))
		}
	}
	if !b.To.IsZero() {
		v.until = sql.NullInt64{Int64: b.To.Unix(), Valid: true}
	}
	if len(b.Statements) > 1 || len(b.Sources) > 0 {
		v.sources = jsonList(sourcesOf(b))
	}
	return v
}

func (v beliefRow) checksum() int64 {
	return hash(fmt.Sprintln(v.name, v.status, v.since, v.until.Int64, v.until.Valid, v.conflict, int(v.trust), v.sources, v.integration, fmt.Sprintf("%#v", v.ties), v.credit))
}

// save records what changed among a cluster's beliefs, and lists its pages.
func (tx *Tx) save(c *cluster, blobID func([]byte) string) error {
	if err := tx.Pages.forgetLinking(c); err != nil {
		return err
	}
	old := make(map[int64]int64) // checksums, which are quicker to read than whole rows
	listed := make(map[string]compiler.Listing)
	for _, topic := range c.topics {
		var n, sum int64
		err := tx.each(`SELECT n, checksum FROM events JOIN beliefs USING (n) WHERE topic = ?`, args{topic}, func() error {
			old[n] = sum
			return nil
		}, &n, &sum)
		if err == nil {
			var l compiler.Listing
			err = tx.each(`DELETE FROM pages WHERE topic = ? RETURNING path, title, description, status`, args{topic}, func() error {
				listed[l.Path] = l
				return nil
			}, &l.Path, &l.Title, &l.Description, &l.Status)
		}
		if err != nil {
			return err
		}
	}
	for _, b := range c.beliefs {
		n, v := c.rows[b.Event], rowOf(b)
		if sum := v.checksum(); old[n] != sum {
			if err := tx.exec(`REPLACE INTO beliefs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
				n, v.name, string(v.status), v.since, v.until, v.conflict, int64(v.trust), v.sources, v.waiting,
				v.credit.Uses, v.credit.Wins, v.pinOrIntention, int64(v.lasting), string(v.integration), sum); err != nil {
				return err
			}
			if len(v.ties) > 0 || old[n] != 0 {
				if err := tx.Code.tie(n, v.ties); err != nil {
					return err
				}
			}
		}
		delete(old, n)
	}
	for n := range old {
		if err := errors.Join(tx.exec(`DELETE FROM beliefs WHERE n = ?`, n), tx.Code.tie(n, nil)); err != nil {
			return err
		}
	}
	return tx.Pages.list(compiler.Pages(c.beliefs), listed, blobID)
}

// list records a cluster's pages, given how it had listed them before.
func (ps *Pages) list(pages []*compiler.Page, before map[string]compiler.Listing, blobID func([]byte) string) (err error) {
	for _, p := range pages {
		err = cmp.Or(err, ps.markUnchecked(p.Path, before[p.Path] != p.Listing), ps.exec(`REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			p.Path, path.Dir(p.Path), p.Slug, path.Base(p.Slug), p.Subject, p.Title, p.Description, string(p.Status), p.HasProse(), blobOf(p, blobID)))
		delete(before, p.Path)
	}
	for gone := range before {
		err = cmp.Or(err, ps.markUnchecked(gone, true))
	}
	return err
}

// blobOf returns "" without a blobID, or if p's bytes depend on other pages, which may not be listed yet.
func blobOf(p *compiler.Page, blobID func([]byte) string) string {
	if blobID == nil {
		return ""
	}
	linked := false
	note := func(string) bool {
		linked = true
		return false
	}
	p.Follow(note)
	p.Unlink(note)
	if data := p.Bytes(); !linked {
		return blobID(data)
	}
	return ""
}
