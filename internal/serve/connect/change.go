package connect

import (
	"strconv"

	"github.com/tailscale/hujson"
)

// A change returns a file's content with our part added, or else removed.
type change func(c content, add bool) (content, error)

// inTurn adds parts in order, and removes them in reverse.
func inTurn(parts ...change) change {
	return func(c content, add bool) (_ content, err error) {
		for i := 0; i < len(parts) && err == nil; i++ {
			if add {
				c, err = parts[i](c, true)
			} else {
				c, err = parts[len(parts)-1-i](c, false)
			}
		}
		return c, err
	}
}

// withMember adds a top-level member, if there is none, whenever inner makes the one named beside.
// Ours comes after that, and goes with it, which tells it from the user's.
func withMember(key, value, beside string, inner change) change {
	find := func(c content, key string) (*document, []*hujson.Value, bool) {
		d, chain, _ := parse(c, []string{key})
		return d, chain, len(chain) == 2
	}
	return func(c content, add bool) (content, error) {
		next, err := inner(c, add)
		_, before, had := find(c, beside)
		if _, _, has := find(next, beside); err != nil || had == has {
			return next, err
		}
		if d, chain, has := find(next, key); add && !has && len(chain) > 0 {
			return d.create(chain, []string{key}, value), nil
		}
		if d, chain, has := find(c, key); !add && has && chain[1].StartOffset > before[1].StartOffset {
			return inner(d.cut(chain), false)
		}
		return next, nil
	}
}

// listed is a string in the list under keys.
func listed(text string, keys ...string) change {
	return func(c content, add bool) (content, error) {
		d, chain, err := parseList(c, keys)
		if err != nil {
			return c, err
		}
		if len(chain) > len(keys) {
			for _, it := range items(chain[len(keys)]) {
				if textOf(it.value) == text && add {
					return c, nil
				} else if textOf(it.value) == text {
					return d.cut(append(chain, it.value)), nil
				}
			}
		}
		if add {
			c = d.push(chain, keys, strconv.Quote(text))
		}
		return c, nil
	}
}
