package connect

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/engram9/engram9/internal/fault"
)

const (
	blank    = " \t\r\n"
	fixFirst = "fix it and run this again; nothing was changed"
)

// A document is a JSON file, perhaps with comments and trailing commas.
type document struct {
	content
	root hujson.Value // has no Value if the file is blank
}

// parse returns a document, and what [document.descend] finds of keys in it.
func parse(c content, keys []string) (*document, []*hujson.Value, error) {
	d := &document{content: c}
	if strings.Trim(c.text, blank) == "" {
		return d, nil, nil
	}
	var err error
	// The parser wants a line end after a last comment.
	if d.root, err = hujson.Parse([]byte(c.text + "\n")); err != nil {
		var line int
		fmt.Sscanf(err.Error(), "hujson: line %d", &line)
		line = min(line, lineAt(c.text, len(strings.TrimRight(c.text, blank))))
		return nil, nil, fault.New("not valid JSON: %w", errors.Unwrap(err)).At("", line).Next(fixFirst)
	}
	chain, err := d.descend(keys...)
	return d, chain, err
}

func (d *document) refuse(v *hujson.Value, format string, args ...any) *fault.Error {
	return fault.New(format, args...).At("", lineAt(d.text, v.StartOffset)).Next(fixFirst)
}

// An item is a member of an object or an element of an array.
type item struct {
	name  string
	start int // of its name, if it has one
	value *hujson.Value
}

func items(v *hujson.Value) (all []item) {
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i, m := range c.Members {
			all = append(all, item{m.Name.Value.(hujson.Literal).String(), m.Name.StartOffset, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i, e := range c.Elements {
			all = append(all, item{"", e.StartOffset, &c.Elements[i]})
		}
	}
	return all
}

// descend returns the root, and the value of each key for as far as they exist.
func (d *document) descend(keys ...string) ([]*hujson.Value, error) {
	chain, name := []*hujson.Value{&d.root}, "the top level"
	for _, key := range keys {
		at, depth := chain[len(chain)-1], len(chain)
		if at.Value.Kind() != '{' {
			return nil, d.refuse(at, "%s is not an object", name)
		}
		for _, it := range items(at) {
			if it.name == key {
				if len(chain) > depth {
					return nil, d.refuse(it.value, "%q is given twice", key)
				}
				chain = append(chain, it.value)
			}
		}
		if name = fmt.Sprintf("%q", key); len(chain) == depth {
			break
		}
	}
	return chain, nil
}

// create adds value, which is compact JSON, under those of keys that chain lacks.
func (d *document) create(chain []*hujson.Value, keys []string, value string) content {
	for i := len(keys) - 1; i >= len(chain); i-- {
		value = fmt.Sprintf("{%q:%s}", keys[i], value)
	}
	if len(chain) > 0 {
		return d.insert(chain[len(chain)-1], fmt.Sprintf("%q: ", keys[len(chain)-1]), value)
	}
	// A file that we make ends in a line end. One that was blank does not, and so stays.
	text := d.text + d.spread(value, "")
	if !d.exists {
		text += "\n"
	}
	return content{text, true}
}

// parseList is [parse], for keys that lead to a list.
func parseList(c content, keys []string) (*document, []*hujson.Value, error) {
	d, chain, err := parse(c, keys)
	if err == nil && len(chain) > len(keys) && chain[len(keys)].Value.Kind() != '[' {
		err = d.refuse(chain[len(keys)], "%q is not a list", keys[len(keys)-1])
	}
	return d, chain, err
}

// push adds value to the list under keys, which it makes if need be.
func (d *document) push(chain []*hujson.Value, keys []string, value string) content {
	if len(chain) > len(keys) {
		return d.insert(chain[len(keys)], "", value)
	}
	return d.create(chain, keys, "["+value+"]")
}

// replace puts value, which is compact JSON, in the place of old.
func (d *document) replace(old *hujson.Value, value string) content {
	laidOut := oneLine(value)
	if strings.Contains(d.text[old.StartOffset:old.EndOffset], "\n") {
		laidOut = d.spread(value, d.indentAt(old.StartOffset))
	}
	return content{d.text[:old.StartOffset] + laidOut + d.text[old.EndOffset:], true}
}

// textOf returns the string that v holds, or "".
func textOf(v *hujson.Value) string {
	if v == nil || v.Value.Kind() != '"' {
		return ""
	}
	return v.Value.(hujson.Literal).String()
}
