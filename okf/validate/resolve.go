package validate

import (
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// missing resolves a URI reference that stands in a page of the folder dir. It
// reports whether that is a place in the bundle where there is nothing.
func (b *bundle) missing(dir, reference string) (target string, missing bool) {
	if end := strings.IndexAny(reference, "?#"); end >= 0 {
		reference = reference[:end]
	}
	if reference == "" || hasScheme(reference) || strings.HasPrefix(reference, "//") {
		return "", false
	}
	if decoded, err := url.PathUnescape(reference); err == nil {
		reference = decoded
	}
	if reference[0] == '/' {
		dir = "."
	}
	target = path.Join(dir, reference)
	return target, b.entries[target] == absent && b.covers(target)
}

// covers reports whether the listing would have target if it existed. Dot names
// are outside the bundle, and ".." is one of them.
func (b *bundle) covers(target string) bool {
	if strings.Contains("/"+target, "/.") {
		return false
	}
	for i := range len(target) {
		if target[i] == '/' && b.entries[target[:i]] != folder {
			return b.entries[target[:i]] != opaque
		}
	}
	return true
}

func hasScheme(reference string) bool {
	for i, c := range []byte(reference) {
		letter := 'a' <= c|0x20 && c|0x20 <= 'z'
		if !letter && (i == 0 || strings.IndexByte("0123456789+-.", c) < 0) {
			return i > 0 && c == ':'
		}
	}
	return false
}

// advice says what to do about a reference to target, which is missing.
func (b *bundle) advice(target, reference string) string {
	switch {
	case b.similar()[spelling(target)] != "":
		return "paths are case-sensitive, so spell it as in /" + b.similar()[spelling(target)]
	case b.entries[target+".md"] == file:
		return "add .md to it"
	case b.existsFromRoot(reference):
		return "begin it with / if it is meant from the bundle's root"
	}
	return "correct the path, or add the file"
}

func (b *bundle) existsFromRoot(reference string) bool {
	target, _ := b.missing(".", reference)
	return b.entries[target] != absent
}

func (b *bundle) bySpelling() map[string]string {
	names := make(map[string]string, len(b.entries))
	for name := range b.entries {
		key := spelling(name)
		names[key] = max(names[key], name) // whatever the map's order
	}
	return names
}

// spelling is the same for the names that macOS and Windows take for one file.
func spelling(name string) string { return strings.ToLower(norm.NFC.String(name)) }
