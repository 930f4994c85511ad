package migrate

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A nameIndex knows every name by which a wiki's files can be linked to. Paths are
// slash-separated and relative to the wiki's root.
type nameIndex struct {
	paths   map[string][]string // each map is keyed by folded names
	tails   map[string][]string // the last one or more segments of a path
	aliases map[string][]string
}

// indexNames indexes files of any kind.
func indexNames(files []string) *nameIndex {
	x := &nameIndex{paths: map[string][]string{}, tails: map[string][]string{}, aliases: map[string][]string{}}
	for _, file := range files {
		key := fold(file)
		x.paths[key] = append(x.paths[key], file)
		for more := true; more; _, key, more = strings.Cut(key, "/") {
			x.tails[key] = append(x.tails[key], file)
		}
	}
	return x
}

// alias gives a file another name.
func (x *nameIndex) alias(name, file string) {
	if key := fold(name); !slices.Contains(x.aliases[key], file) {
		x.aliases[key] = append(x.aliases[key], file)
	}
}

// resolve returns the files that target may mean on the page at from: none, one,
// or several if it is ambiguous. It tries a path from the root and one from the
// page (for a bare name, in the other order), the end of any path, and aliases.
func (x *nameIndex) resolve(from, target string) []string {
	rooted, nearby := path.Clean(strings.TrimLeft(target, "/")), path.Join(path.Dir(from), target)
	type place struct {
		files map[string][]string
		name  string
	}
	var places []place
	switch {
	case strings.HasPrefix(target, "/"):
		places = []place{{x.paths, rooted}}
	case strings.HasPrefix(target, "./"), strings.HasPrefix(target, "../"):
		places = []place{{x.paths, nearby}}
	case strings.Contains(target, "/"):
		places = []place{{x.paths, rooted}, {x.paths, nearby}, {x.tails, rooted}}
	default:
		places = []place{{x.paths, nearby}, {x.paths, rooted}, {x.tails, rooted}}
	}
	for _, p := range places {
		for _, name := range []string{p.name + ".md", p.name} {
			if found := p.files[fold(name)]; len(found) > 0 {
				return preferExact(found, name)
			}
		}
	}
	return x.aliases[fold(target)]
}

// preferExact tells apart files whose names differ only in case.
func preferExact(files []string, name string) []string {
	if exact := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !strings.HasSuffix(file, name) }); len(exact) > 0 {
		return exact
	}
	return files
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// candidates returns the files that a wikilink in the body may mean. Foam says
// which, in a reference definition.
func (x *nameIndex) candidates(from string, w wikilink, o *outline) []string {
	defined, _, _ := strings.Cut(o.definition(w.Inner), "#")
	if name, err := url.PathUnescape(defined); err == nil && name != "" {
		if !path.IsAbs(name) {
			name = "./" + name
		}
		if files := x.resolve(from, name); len(files) == 1 {
			return files
		}
	}
	return x.named(from, w)
}

// named returns the files that a wikilink's target names.
func (x *nameIndex) named(from string, w wikilink) []string {
	target, _ := splitQuery(w.Target)
	return x.resolve(from, target)
}
