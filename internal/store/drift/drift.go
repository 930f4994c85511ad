// Package drift ties facts to code, and tells when that code has moved on.
package drift

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/symbols"
	"github.com/engram9/engram9/internal/text/wording"
)

// folder is the digest of every folder. One drifts only by going.
const folder = "folder"

// Tie records what a file, a folder or a symbol now is.
func (t *Tree) Tie(name, symbol string) (event.Code, error) {
	c := event.Code{Path: name, Symbol: symbol}
	f := t.file(name)
	if !f.exists {
		return c, fault.Usage("no such file or folder").At(name, 0).Next("name one in this repository, as FILE or FILE#Symbol")
	}
	if symbol == "" {
		c.Digest = f.digest("")
		return c, nil
	}
	parsed, err := f.parse()
	if err != nil {
		return c, fault.Usage("cannot look for %s: %w", symbol, err).At(name, 0).Next("leave out #%s to tie the fact to the whole of it", symbol)
	}
	var all, found []string
	for _, s := range parsed.Symbols {
		if all = append(all, bare(s.Symbol)); bare(s.Symbol) == bare(symbol) {
			return event.Code{Path: name, Symbol: bare(symbol), Digest: f.digest(bare(symbol))}, nil
		} else if s.Name == symbol && !slices.Contains(found, bare(s.Symbol)) {
			found = append(found, bare(s.Symbol))
		}
	}
	switch len(found) {
	case 0:
		if parsed.MayDeclare(symbol) {
			return c, fault.Usage("cannot look for %s: some syntax cannot be read", symbol).At(name, parsed.Unread[0].Line).
				Next("leave out #%s to tie the fact to the whole of it", symbol)
		}
		return c, fault.Usage("nothing here is called %s", symbol).At(name, 0).Next("it declares %s", wording.List(all, 12))
	case 1:
		return t.Tie(name, found[0])
	}
	return c, fault.Usage("more than one thing is called %s", symbol).At(name, 0).Next("name one of %s", wording.List(found, 6))
}

// bare returns a symbol without the marks of a pointer or generic receiver.
func bare(symbol string) string {
	if open, end := strings.IndexByte(symbol, '['), strings.LastIndexByte(symbol, ']'); 0 <= open && open < end {
		symbol = symbol[:open] + symbol[end+1:]
	}
	return strings.NewReplacer("*", "", "(", "", ")", "", "::", ".").Replace(symbol)
}

// Follow returns c as it stands in t: under its file's new name if that was renamed,
// and with no digest if it has gone. What cannot be checked is returned as it is.
func (t *Tree) Follow(c event.Code) event.Code {
	if c.Digest == "" {
		return c
	}
	now := c
	now.Path = t.Locate(c)
	f := t.file(now.Path)
	if f.exists && !f.dir && c.Symbol != "" {
		if parsed, err := f.parse(); err != nil || f.digest(c.Symbol) == "" && parsed.MayDeclare(c.Symbol) {
			return now // it is being edited, or this build cannot read it
		}
	}
	now.Digest = f.digest(c.Symbol)
	return now
}

// Why says how the first of some ties has drifted, or returns "" if none has.
func (t *Tree) Why(ties []event.Code) string {
	for _, c := range ties {
		switch now := t.Follow(c); now.Digest {
		case c.Digest:
		case "":
			return now.String() + " has gone"
		default:
			return now.String() + " has changed"
		}
	}
	return ""
}

// Since is Why for the ties whose code has changed since an earlier tree.
func (t *Tree) Since(earlier *Tree, ties []event.Code) string {
	return t.Why(slices.DeleteFunc(slices.Clone(ties), func(c event.Code) bool {
		return c.Digest == "" || t.id(c.Path) != "" && t.id(c.Path) == earlier.id(c.Path) || t.Follow(c).Digest == earlier.Follow(c).Digest
	}))
}

// maxRenames bounds how many missing files are traced in search of one.
const maxRenames = 20

// Locate returns the present name of c's file, or else its last.
func (t *Tree) Locate(c event.Code) string {
	budget := maxRenames
	var trace func(name string) string
	trace = func(name string) string {
		if t.has(name) || budget == 0 {
			return name
		}
		budget--
		renamed, added := t.successors(name)
		if renamed != "" {
			return trace(renamed)
		}
		if len(added) == 0 && c.Symbol != "" {
			added = t.mentioning(c.Symbol[strings.LastIndexByte(c.Symbol, '.')+1:])
		}
		// Git does not see a rename that is unstaged, or that came with many edits.
		namesake := name
		for _, other := range added {
			if c.Digest == folder || path.Ext(other) != path.Ext(name) {
				continue
			}
			other = trace(other)
			if digest := t.file(other).digest(c.Symbol); digest == c.Digest {
				return other
			} else if digest != "" && c.Symbol != "" {
				namesake = other
			}
		}
		return namesake
	}
	return trace(c.Path)
}

// A file is what a tree has at a path.
type file struct {
	name        string
	exists, dir bool
	garbled     bool // it is in no encoding that we can tell
	data        []byte
	parsed      *symbols.File
	err         error
}

func (f *file) parse() (*symbols.File, error) {
	if f.dir {
		return nil, errors.New("it is a folder")
	}
	if f.parsed == nil && f.err == nil {
		f.parsed, f.err = symbols.Parse(f.name, f.data)
	}
	return f.parsed, f.err
}

// digest identifies the file, or what it declares under a name. It is "" if there is no such thing.
func (f *file) digest(symbol string) string {
	switch {
	case !f.exists || f.dir && symbol != "":
		return ""
	case f.dir:
		return folder
	case symbol == "":
		return f.whole()
	}
	return f.parts(func(s symbols.Symbol) bool { return bare(s.Symbol) == symbol })
}

// whole is the digest of a file, whose declarations may come in any order.
func (f *file) whole() string {
	parsed, err := f.parse()
	if err != nil || parsed.Language != "go" { // a build without cgo must agree
		return symbols.Digest(f.name, f.data)
	}
	return cmp.Or(f.parts(func(symbols.Symbol) bool { return true }), symbols.Digest(f.name, f.data))
}

// parts is the digest of some declarations, in any order, as overloads may be.
func (f *file) parts(keep func(symbols.Symbol) bool) string {
	parsed, err := f.parse()
	if err != nil {
		return ""
	}
	var digests []string
	for _, s := range parsed.Symbols {
		if keep(s) {
			digests = append(digests, symbols.Digest(f.name, f.data[s.Start:s.End]))
		}
	}
	if slices.Sort(digests); len(digests) < 2 {
		return strings.Join(digests, "")
	}
	return symbols.Digest("", []byte(strings.Join(digests, " ")))
}
