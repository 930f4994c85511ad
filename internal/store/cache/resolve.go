package cache

import (
	"errors"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// ErrUnknownID means that no event has an id, or one that ends so.
var ErrUnknownID = errors.New("no event has the id")

// ErrNotStatement means that an id is that of a retraction, an end or the like.
var ErrNotStatement = errors.New("not a fact or a note")

// Resolve returns the belief that a user names by an id, or by a unique suffix.
func (bs *Beliefs) Resolve(name string) (*compiler.Belief, error) {
	name = strings.TrimSpace(name)
	bare := naming.BareID(name)
	ids, err := column[string](bs.db, `SELECT id FROM events WHERE id = ? LIMIT 1`, bare)
	if len(ids) == 0 && err == nil && bare != "" {
		ids, err = column[string](bs.db, `SELECT DISTINCT id FROM events WHERE substr(id, -length(?1)) = ?1 ORDER BY id LIMIT 4`, bare)
	}
	slices.Sort(ids)
	switch ids = slices.Compact(ids); {
	case err != nil:
		return nil, err
	case len(ids) == 0 && naming.IsFollowed(name):
		return nil, fault.New("%w %q", ErrUnknownID, name).Next("such an id is for the repository's own text, which changes when its file is edited or its commit reverted")
	case len(ids) == 0 || bare == "":
		return nil, fault.New("%w %q", ErrUnknownID, name).Next(`"engram9 recall" and "engram9 history" show ids`)
	case len(ids) > 1:
		return nil, fault.Usage("more than one id ends in %q, such as %s", name, strings.Join(ids, ", ")).Next("give more of the id")
	}
	name = ids[0] + strings.TrimPrefix(name, bare)
	cluster, err := bs.Around(name)
	if err != nil {
		return nil, err
	}
	var sharing []string
	for _, b := range cluster {
		if slices.Contains(b.Names(), name) {
			return b, nil
		}
		sharing = append(sharing, slices.DeleteFunc(b.Names(), func(n string) bool { return naming.BareID(n) != ids[0] })...)
	}
	if len(sharing) > 0 {
		return nil, fault.Usage("%q does not name one text", name).Next("name one of %s", wording.List(sharing, 4))
	}
	return nil, fault.Usage("%s is %w", name, ErrNotStatement).Next(`to take back a retraction or an end, run "engram9 undo" or remember the fact again`)
}
