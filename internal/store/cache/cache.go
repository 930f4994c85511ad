// Package cache keeps an indexed, folded copy of the log in SQLite, so that no
// command has to read all of it. Nothing here is the truth: the file can be
// deleted at any time.
package cache

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// fileName changes with the schema, the search terms, the fold or the rendering, so
// that two releases on one machine never read each other's results.
const fileName = "cache-17.db"

//go:embed schema.sql
var schema string

var pragmas = []string{
	"busy_timeout(50)",
	"synchronous(normal)", // unsynced, a power cut could mix old and new pages in a way that SQLite cannot see
	"cache_size(-400)",    // a read uses most pages once, and fresh memory for each costs more than reading it
	"temp_store(memory)",  // or a large load writes every statement's undo journal to a file
}

// ErrDamaged marks a failure that a fresh cache might not have.
var ErrDamaged = errors.New("the cache is unusable")

// A Cache is an open cache. It is not safe for concurrent use, but any number of
// processes may have the same file open.
type Cache struct {
	db       *sql.DB
	conn     *sql.Conn
	prepared map[string]*sql.Stmt // a write runs the same statements in several transactions
	memo     memo
	cursor   Cursor
}

// Open opens the cache in dir, or in memory if dir is empty.
func Open(ctx context.Context, dir string) (*Cache, error) {
	name := ":memory:"
	if dir != "" {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		path := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(dir, fileName)), "/")
		name = (&url.URL{Scheme: "file", Path: path}).String()
	}
	db, err := sql.Open("sqlite", name+"?"+url.Values{"_pragma": pragmas}.Encode())
	if err != nil {
		return nil, classify(err)
	}
	var conn *sql.Conn
	err = patiently(ctx, func() (err error) {
		conn, err = db.Conn(ctx) // the pragmas read the file, which another opening may be setting up
		return classify(err)
	})
	if err != nil {
		db.Close()
		return nil, err
	}
	c := &Cache{db: db, conn: conn, prepared: make(map[string]*sql.Stmt)}
	c.memo.reset()
	if err := c.prepare(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Private makes room in dir for a cache that only its owner can read.
func Private(dir string) error {
	name := filepath.Join(dir, fileName)
	if _, err := os.Stat(name); err == nil { // closing it would drop this process's locks
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(name, os.O_CREATE|os.O_WRONLY, 0o600) // SQLite's other files take its mode
	if err != nil {
		return err
	}
	return f.Close()
}

func (c *Cache) prepare(ctx context.Context) error {
	const hasSchema = `SELECT count(*) FROM sqlite_schema WHERE name = 'source'`
	ready := false
	err := c.View(ctx, func(tx *Tx) error { return tx.scan(hasSchema, nil, &ready) })
	if ready || err != nil {
		return err
	}
	if err := c.run(ctx, `PRAGMA journal_mode = wal`); err != nil {
		return err
	}
	return c.Update(ctx, func(tx *Tx) error {
		if err := tx.scan(hasSchema, nil, &ready); ready || err != nil {
			return err
		}
		_, err := tx.conn.ExecContext(ctx, schema)
		return classify(err)
	})
}

// run runs a statement outside any transaction, once no other process is in its way.
func (c *Cache) run(ctx context.Context, statement string) error {
	return patiently(ctx, func() error {
		_, err := c.conn.ExecContext(context.WithoutCancel(ctx), statement)
		return classify(err)
	})
}

// Close releases the cache.
func (c *Cache) Close() error {
	for _, stmt := range c.prepared {
		stmt.Close()
	}
	return errors.Join(c.conn.Close(), c.db.Close())
}

// Settle begins to move the write-ahead log into the database, which means waiting for
// the disk. The cache must not be used until wait has returned.
func (c *Cache) Settle() (wait func()) {
	var settling sync.WaitGroup
	settling.Go(func() { c.conn.ExecContext(context.Background(), `PRAGMA wal_checkpoint(PASSIVE)`) }) // what it leaves is as safe where it is
	return settling.Wait
}

// Remove deletes the cache in dir, as far as it can.
func Remove(dir string) {
	for _, suffix := range []string{"", "-wal", "-shm"} {
		os.RemoveAll(filepath.Join(dir, fileName+suffix))
	}
}

// View runs read on one consistent state of the cache. No writer blocks it.
func (c *Cache) View(ctx context.Context, read func(*Tx) error) error {
	return c.transact(ctx, `BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1`, read)
}

// Update runs write as one transaction, once other processes' have ended.
func (c *Cache) Update(ctx context.Context, write func(*Tx) error) error {
	return c.transact(ctx, `PRAGMA cache_size = -24000; BEGIN IMMEDIATE`, write)
}

func (c *Cache) transact(ctx context.Context, begin string, run func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// The driver spends a goroutine on each statement that can be cancelled, so
	// Tx checks ctx itself, between statements.
	conn, quiet := c.conn, context.WithoutCancel(ctx)
	if err := patiently(ctx, func() error {
		_, err := conn.ExecContext(quiet, begin)
		if err != nil {
			conn.ExecContext(quiet, `ROLLBACK`)
		}
		return classify(err)
	}); err != nil {
		return err
	}
	d := &db{ctx: ctx, conn: conn, prepared: c.prepared}
	tx := newTx(&Beliefs{db: d, memo: &c.memo}, &Index{db: d}, c.cursor)
	var version int64
	err := tx.scan(`PRAGMA data_version`, nil, &version)
	if err == nil {
		if version != c.memo.version {
			c.memo.reset()
		}
		c.memo.version = version
		err = run(tx)
	}
	if err == nil {
		err = tx.Index.flush()
	}
	if err == nil {
		_, err = conn.ExecContext(quiet, `COMMIT`)
		err = classify(err)
	}
	if err != nil {
		conn.ExecContext(quiet, `ROLLBACK`)
		c.memo.reset()
	}
	return err
}

// ErrBusy means that another process is writing to the cache.
var ErrBusy = errors.New("the cache is being written")

type patience struct{}

// WithPatience returns a context under which a transaction fails with ErrBusy rather than wait for longer.
func WithPatience(ctx context.Context, wait time.Duration) context.Context {
	return context.WithValue(ctx, patience{}, wait)
}

// Impatient is WithPatience for no wait at all.
func Impatient(ctx context.Context) context.Context { return WithPatience(ctx, 0) }

// patiently repeats try while another process holds the file. SQLite's own
// waiting cannot be cancelled, and does not cover a change of journal mode.
func patiently(ctx context.Context, try func() error) error {
	wait, limited := ctx.Value(patience{}).(time.Duration)
	for start := time.Now(); ; {
		if err := try(); !busy(err) {
			return err
		} else if limited && time.Since(start) >= wait {
			return ErrBusy
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// Overtaken reports whether a [Cache.View] failed to write because another process has written since it began.
func Overtaken(err error) bool { return busy(err) }

func busy(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && e.Code()&0xff == sqlite3.SQLITE_BUSY
}

// classify takes an error from the database.
func classify(err error) error {
	if err == nil || busy(err) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}
