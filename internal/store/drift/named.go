package drift

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/symbols"
)

// A Finder finds the code that a text names. A wrong tie makes false drift, so it takes only
// what is tracked and has one meaning. It looks at nothing until a word is spelled as code.
type Finder struct {
	tree     func() *Tree               // nil outside git
	tracked  func() map[string][]string // files and folders, by their base names
	declared map[string][]declaration   // by the last part of their names
	restless map[string]bool
	isStore  func(name string) bool
}

type declaration struct {
	file, pkg string
	symbols.Symbol
}

// A Project is a store that knows which files of its repository are its own.
type Project interface {
	Store
	Encloses(name string) bool
}

// NewFinder returns a Finder for one write.
func NewFinder(ctx context.Context, p Project) *Finder {
	f := &Finder{declared: make(map[string][]declaration), restless: make(map[string]bool)}
	f.tree = sync.OnceValue(func() *Tree { return WorkTree(ctx, p, "") })
	f.tracked = sync.OnceValue(func() map[string][]string {
		files, _ := f.tree().repo.Tracked(ctx)
		byBase, seen := make(map[string][]string, len(files)), make(map[string]bool)
		for _, name := range files {
			for ; name != "." && !seen[name]; name = path.Dir(name) {
				seen[name], byBase[path.Base(name)] = true, append(byBase[path.Base(name)], name)
			}
		}
		return byBase
	})
	f.isStore = func(name string) bool { return p.Encloses(name) || p.Encloses(name+"/") }
	return f
}

const (
	maxText     = 8 << 10   // bytes; a longer text is a document, about many things
	maxTies     = 8         // of one fact
	maxFile     = 512 << 10 // bytes; a larger file is data, or generated
	maxSearches = 100       // for symbols, in one write
	maxParsed   = 60        // files, in search of one symbol
	maxChanges  = 10        // in a month, of a file that is not source code
)

var (
	// These change all the time, whatever is said of them.
	bookkeeping = lazy.Regexp(`(?i)(?:^|/)(?:(?:readme|change(?:log|s)|history|news|todo|version|authors|contributors|claude|agents|gemini)(?:\.(?:md|rst|txt|adoc))?|` +
		`go\.(?:mod|sum|work)|(?:package|composer)\.json|(?:cargo|pyproject)\.toml|pom\.xml|gemfile|requirements[\w.-]*\.txt|[^/]*[.-]lock(?:b|\.json|\.yaml)?|\.gitignore|[^/]+\.(?:log|snap))$`)
	// What is in these is not the project's own, so a bare name does not mean it.
	borrowed = lazy.Regexp(`(?:^|/)(?:vendor|node_modules|third_party|testdata|fixtures|__mocks__|dist)/|\.min\.js$`)
)

// Ties records the files, folders and symbols that a text names.
func (f *Finder) Ties(text string) (ties []event.Code) {
	if len(text) > maxText || isPlainProse(text) {
		return nil
	}
	words := mentionsIn(text)
	if !slices.ContainsFunc(words, func(m mention) bool { return m.mayBeFile() || m.isDistinctive() || strings.Contains(m.word, "/") }) || f.tree() == nil {
		return nil
	}
	taken := make(map[int]bool)
	for j, m := range words {
		if name := f.path(m); name != "" {
			taken[j], ties = true, append(ties, f.within(name, words, j, taken)...)
		}
	}
	for i, m := range words {
		if !taken[i] && m.isDistinctive() {
			ties = append(ties, f.symbol(m)...)
		}
	}
	var narrowest []event.Code
	for _, c := range ties {
		holds := func(o event.Code) bool {
			return c.Symbol == "" && (o.Path == c.Path && o.Symbol != "" || strings.HasPrefix(o.Path, c.Path+"/")) || o.Path == c.Path && strings.HasPrefix(o.Symbol, c.Symbol+".")
		}
		if !slices.Contains(narrowest, c) && !slices.ContainsFunc(ties, holds) {
			narrowest = append(narrowest, c)
		}
	}
	return narrowest[:min(len(narrowest), maxTies)]
}

// path returns the one tracked file or folder that m names, or "".
func (f *Finder) path(m mention) string {
	given := strings.TrimSuffix(m.word, "/...") // as Go names a folder
	if filepath.IsAbs(given) {
		given, _ = f.tree().repo.Rel(given)
		if !filepath.IsLocal(given) {
			return ""
		}
	}
	marked := m.mayBeFile() || m.mayBeFolder()
	if !marked && !(strings.Contains(m.word, "/") && f.tree().onDisk(path.Clean(given))) {
		return ""
	}
	given = path.Clean(given)
	namesakes := f.tracked()[path.Base(given)]
	if !slices.Contains(namesakes, given) {
		namesakes = slices.DeleteFunc(slices.Clone(namesakes), func(name string) bool {
			return !marked || !strings.HasSuffix(name, "/"+given) || borrowed().MatchString(name)
		})
		if len(namesakes) != 1 {
			return ""
		}
		given = namesakes[0]
	}
	return given
}

// within ties the symbols of a file that stand beside its name, the j'th word, or else the whole of it.
func (f *Finder) within(name string, words []mention, j int, taken map[int]bool) (ties []event.Code) {
	t := f.tree()
	if _, isText := t.Text(name, maxFile); f.isStore(name) || bookkeeping().MatchString(name) || !isText && (t.files[name] == nil || !t.files[name].dir) {
		return nil
	}
	if symbols.Language(name) != "" {
		for i, m := range words {
			if i == j {
				m.word = m.symbol
			} else if !standsBeside(words, i, j) {
				continue
			}
			if c, err := t.Tie(name, strings.ReplaceAll(m.word, "#", ".")); err == nil && c.Symbol != "" {
				taken[i], ties = true, append(ties, c)
			}
		}
	}
	if whole, err := t.Tie(name, ""); err == nil && ties == nil && (whole.Digest == folder || !f.isRestless(name)) {
		return []event.Code{whole}
	}
	return ties
}

// isRestless reports whether a file, other than source code, has lately been changing all the time.
func (f *Finder) isRestless(name string) bool {
	if _, known := f.restless[name]; !known && symbols.Language(name) == "" {
		t := f.tree()
		f.restless[name] = t.repo.History.Changes(t.ctx, name, time.Now().AddDate(0, -1, 0)) > maxChanges
	}
	return f.restless[name]
}

// symbol ties the one declaration that m names, if there is just one.
func (f *Finder) symbol(m mention) []event.Code {
	parts := strings.FieldsFunc(m.word, func(r rune) bool { return strings.ContainsRune(".:#", r) })
	name, owner := parts[len(parts)-1], ""
	if len(parts) > 1 {
		if owner = parts[len(parts)-2]; !m.called && isExtension().MatchString(name) {
			return nil // it names a file that is not here
		}
	}
	var found []event.Code
	for _, d := range f.declarations(name, owner) {
		c := event.Code{Path: d.file, Symbol: bare(d.Symbol.Symbol)}
		if (owner == "" && d.suits(m) || owner != "" && d.belongsTo(owner)) && !slices.Contains(found, c) {
			found = append(found, c)
		}
	}
	if len(found) != 1 {
		return nil
	}
	c, err := f.tree().Tie(found[0].Path, found[0].Symbol)
	if err != nil {
		return nil
	}
	return []event.Code{c}
}

var isExtension = lazy.Regexp(`^(?:[a-z0-9]{1,3}|json|jsonl|yaml|toml|html|java|lock|conf|proto|scss)$`)

// suits reports whether an unqualified m can mean d. A constant is often named after a
// product, a header or a state, and then the text is about that.
func (d declaration) suits(m mention) bool {
	switch isCompound := compound().MatchString(m.word); d.Kind {
	case symbols.Const, symbols.Var:
		return isCompound && (m.quoted || !m.isCapitalised() || strings.Contains(m.word, "_"))
	case symbols.Type, symbols.Interface:
		return isCompound || m.isCapitalised()
	}
	return true
}

// belongsTo reports whether d is a member of a type, or of a package or module, with some name.
func (d declaration) belongsTo(owner string) bool {
	if receiver, _, isMember := strings.Cut(bare(d.Symbol.Symbol), "."); isMember {
		return receiver == owner
	}
	return slices.Contains([]string{d.pkg, path.Base(path.Dir(d.file)), strings.TrimSuffix(path.Base(d.file), path.Ext(d.file))}, owner)
}

// declarations returns all in the project's own code that has a name, and perhaps an owner.
// It returns none if it cannot be sure of having found them all.
func (f *Finder) declarations(name, owner string) []declaration {
	key := owner + "." + name
	if found, known := f.declared[key]; known || len(f.declared) >= maxSearches {
		return found
	}
	f.declared[key] = nil
	t := f.tree()
	files, _ := t.repo.Naming(t.ctx, name, symbols.Extensions())
	var found []declaration
	parsed := 0
	for _, file := range files {
		if borrowed().MatchString(file) {
			continue
		}
		text, ok := t.Text(file, maxFile)
		if !ok || !mayDeclare(text, name) || !strings.Contains(file, owner) && !bytes.Contains(text, []byte(owner)) {
			continue
		}
		if parsed++; parsed > maxParsed {
			return nil
		}
		source, _ := t.file(file).parse()
		for i := 0; source != nil && i < len(source.Symbols); i++ {
			if source.Symbols[i].Name == name {
				found = append(found, declaration{file, source.Package, source.Symbols[i]})
			}
		}
	}
	f.declared[key] = found
	return found
}

// mayDeclare reports whether source has a name anywhere but after a dot, where it is only used.
func mayDeclare(source []byte, name string) bool {
	return bytes.Count(source, []byte(name)) > bytes.Count(source, []byte("."+name))
}
