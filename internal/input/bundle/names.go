package bundle

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
)

// A tree holds the paths taken so far, as a file system that ignores case would.
type tree map[string]*node // by folded name

type node struct {
	path     string // as first spelled
	children tree   // nil for a file
}

// admit takes e's path, or says why e must be passed over.
func (t tree) admit(e entry) *fault.Error {
	names := strings.Split(e.path, "/")
	for _, name := range names {
		if flaw := flaw(name); flaw != "" {
			return fault.New("%s has a name that %s", quote(e.path), flaw).Next("rename it")
		}
	}
	if e.kind != "" {
		return fault.New("%s is %s", quote(e.path), e.kind).Next("put a plain file in its place")
	}
	end := -1
	for i, name := range names {
		end += 1 + len(name)
		key, path, isFolder := fold(name), e.path[:end], i < len(names)-1
		switch n := t[key]; {
		case n == nil && isFolder:
			t[key] = &node{path, make(tree)}
		case n == nil:
			t[key] = &node{path: path}
		case n.path != path || n.children == nil || !isFolder:
			return fault.New("%s clashes with the earlier %s", quote(e.path), quote(n.path)).
				Next("rename one of them; letter case alone does not tell names apart")
		}
		t = t[key].children
	}
	return nil
}

// fold gives one form to the names that Windows or macOS takes for the same.
func fold(name string) string {
	name = strings.Map(func(r rune) rune {
		if ignoredByMacOS(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, name)
	return norm.NFD.String(cases.Fold().String(norm.NFD.String(name)))
}

// ignoredByMacOS reports whether HFS+ drops r when it compares names.
func ignoredByMacOS(r rune) bool {
	return 0x200c <= r && r <= 0x200f || 0x202a <= r && r <= 0x202e || 0x206a <= r && r <= 0x206f || r == 0xfeff
}

const maxName = 255

// flaw says why some system would refuse or misread a name, or is empty.
func flaw(name string) string {
	switch shown := strings.TrimLeftFunc(name, ignoredByMacOS); {
	case !utf8.ValidString(name):
		return "is not UTF-8"
	case len(name) > maxName:
		return "is over 255 bytes long"
	case strings.ContainsFunc(name, unicode.IsControl):
		return "holds a control character"
	case strings.ContainsAny(name, `<>:"|?*\`):
		return "holds a character that Windows forbids"
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		return "ends with a dot or a space"
	case deviceName().MatchString(strings.ToLower(name)):
		return "Windows keeps for a device"
	case shown == "" || shown[0] == '.' || gitAlias().MatchString(strings.ToLower(name)):
		return "can stand for a hidden file, such as .git"
	}
	return ""
}

var (
	deviceName = lazy.Regexp(`^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.|$)`)
	// gitAlias matches a Windows short name for one of git's files.
	gitAlias = lazy.Regexp(`^git(?:mod|att|ign)?~[1-9]$`)
)
