package cache

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/engram9/engram9/compiler/event"
)

// A db runs the statements of one transaction.
type db struct {
	ctx      context.Context
	conn     *sql.Conn
	prepared map[string]*sql.Stmt

	layers []*db // if set, a query of many rows has those of each in turn; see [Tx.Among]
}

// args are the parameters of a statement.
type args = []any

func (d *db) statement(query string) (*sql.Stmt, error) {
	if err := d.ctx.Err(); err != nil {
		return nil, err
	}
	if stmt := d.prepared[query]; stmt != nil {
		return stmt, nil
	}
	stmt, err := d.conn.PrepareContext(context.WithoutCancel(d.ctx), query)
	if err == nil {
		d.prepared[query] = stmt
	}
	return stmt, classify(err)
}

func (d *db) exec(query string, params ...any) error {
	stmt, err := d.statement(query)
	if err != nil {
		return err
	}
	_, err = stmt.Exec(params...)
	return classify(err)
}

// scan reads the first row of a query into dest, if there is one.
func (d *db) scan(query string, params args, dest ...any) error {
	stmt, err := d.statement(query)
	if err != nil {
		return err
	}
	if err := stmt.QueryRow(params...).Scan(dest...); !errors.Is(err, sql.ErrNoRows) {
		return classify(err)
	}
	return nil
}

// each reads every row of a query into dest, calling visit after each.
func (d *db) each(query string, params args, visit func() error, dest ...any) error {
	for i, layer := range d.layers {
		if err := layer.each(query, params, visit, dest...); err != nil || i == len(d.layers)-1 {
			return err
		}
	}
	stmt, err := d.statement(query)
	if err != nil {
		return err
	}
	rows, err := stmt.Query(params...)
	if err != nil {
		return classify(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return classify(err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return classify(rows.Err())
}

// collect returns the rows of a query, each read into the fields of a T.
func collect[T any](d *db, query string, params args, fields func(*T) []any) ([]T, error) {
	var all []T
	var one T
	err := d.each(query, params, func() error {
		all = append(all, one)
		return nil
	}, fields(&one)...)
	return all, err
}

// column returns the only column of a query.
func column[T any](d *db, query string, params ...any) ([]T, error) {
	return collect(d, query, params, func(v *T) []any { return []any{v} })
}

// lookup returns the two columns of a query, as keys and values.
func lookup[K comparable, V any](d *db, query string, params ...any) (map[K]V, error) {
	all := make(map[K]V)
	var key K
	var value V
	err := d.each(query, params, func() error {
		all[key] = value
		return nil
	}, &key, &value)
	return all, err
}

// exists reports whether a query that selects 1 has a row.
func (d *db) exists(query string, params ...any) (found bool, err error) {
	err = d.scan(query, params, &found)
	return found, err
}

// eachEvent is each for a query whose last column, after those for dest, is an event's line.
func (d *db) eachEvent(query string, params args, visit func(*event.Event), dest ...any) error {
	var line []byte
	return d.each(query, params, func() error {
		e, err := event.Parse(line)
		if err == nil {
			visit(e)
		}
		return classify(err)
	}, append(dest, &line)...)
}

// events returns the events whose lines a query selects.
func (d *db) events(query string, params ...any) (events []*event.Event, err error) {
	err = d.eachEvent(query, params, func(e *event.Event) { events = append(events, e) })
	return events, err
}

// rows returns the events whose numbers and lines a query selects.
func (d *db) rows(query string, params ...any) (rows []row, err error) {
	var n int64
	err = d.eachEvent(query, params, func(e *event.Event) { rows = append(rows, row{n, e}) }, &n)
	return rows, err
}

// jsonList returns items as a parameter for json_each.
func jsonList[T string | int32](items []T) string {
	data, _ := json.Marshal(append([]T{}, items...)) // strings and numbers always marshal
	return string(data)
}
