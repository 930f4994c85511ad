package naming

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/markdown"
)

// Unplaced is the subject of text that has none.
const Unplaced = "notes"

// Limits that keep a page's whole path inside Windows' 260 characters.
const (
	maxSegment = 90  // bytes
	maxSlug    = 140 // bytes
)

// Slug returns the path that stands for subject, without ".md". Subjects with
// one slug are one subject. A slug is safe on every file system, and ends in a
// hash when more than case and spacing was lost, so "C++" and "C#" stay apart.
func Slug(subject string) string {
	exact := dashed(fold(subject))
	if simple(exact) {
		return exact
	}
	var segments []string
	for segment := range strings.SplitSeq(exact, "/") {
		if segment = safeSegment(segment); segment != "" {
			segments = append(segments, segment)
		}
	}
	slug := strings.TrimRight(clip(strings.Join(segments, "/"), maxSlug), "/.-")
	switch base := path.Base(slug); {
	case slug == "":
		return "page-" + Hash(exact, 6)
	case slug != exact || base == "index" || base == "log":
		// With room made for the hash, a slug is its own slug.
		dir, base := path.Split(strings.TrimRight(clip(slug, maxSlug-7), "/.-"))
		return dir + strings.TrimRight(clip(base, maxSegment-7), ".-") + "-" + Hash(exact, 6)
	}
	return slug
}

// simple reports whether s is plainly a slug already. Most are, and every fact
// needs its slug at every fold.
func simple(s string) bool {
	for segment := range strings.SplitSeq(s, "/") {
		if segment == "" || len(s) > maxSegment || segment[0] == '-' || segment[len(segment)-1] == '-' ||
			segment == "index" || segment == "log" || reservedOnWindows(segment) {
			return false
		}
		for _, c := range []byte(segment) {
			if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' {
				return false
			}
		}
	}
	return !strings.Contains(s, "--")
}

// Exact reports whether subject's slug needs no hash.
func Exact(subject string) bool { return Slug(subject) == dashed(fold(subject)) }

// dashed joins the words of each path segment with dashes.
func dashed(s string) string {
	if !strings.ContainsFunc(s, unicode.IsSpace) {
		return s
	}
	segments := strings.Split(s, "/")
	for i, segment := range segments {
		segments[i] = strings.Join(strings.Fields(segment), "-")
	}
	return strings.Join(segments, "/")
}

func safeSegment(segment string) string {
	words := strings.FieldsFunc(segment, func(r rune) bool {
		return r != '.' && r != '_' && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	})
	// A leading dot hides a file, and a leading underscore marks our own folders.
	safe := strings.TrimRight(strings.TrimLeft(clip(strings.Join(words, "-"), maxSegment), "._-"), ".-")
	if stem, ok := strings.CutSuffix(safe, ".md"); ok {
		safe = stem + "-md" // as a folder it would collide with a page
	}
	if reservedOnWindows(safe) {
		return "x-" + safe
	}
	return safe
}

func reservedOnWindows(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	if len(stem) > 5 {
		return false
	}
	stem = strings.ToLower(stem)
	if slices.Contains([]string{"con", "prn", "aux", "nul"}, stem) {
		return true
	}
	if !strings.HasPrefix(stem, "com") && !strings.HasPrefix(stem, "lpt") {
		return false
	}
	rest := []rune(stem[3:])
	return len(rest) == 1 && unicode.IsNumber(rest[0])
}

// clip cuts s to at most n bytes, between characters.
func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "")
}

// Page returns the page for a subject, relative to wiki/. Only episodes use day.
func Page(t event.MemoryType, subject string, day time.Time) string {
	switch t {
	case event.Episodic:
		return "episodic/" + day.UTC().Format(time.DateOnly) + "/" + Slug(subject) + ".md"
	case event.Procedural, event.Prospective:
		return string(t) + "/" + Slug(subject) + ".md"
	}
	return "semantic/" + Slug(subject) + ".md"
}

// IsMemoryFolder reports whether name is one of the four folders of compiled pages.
func IsMemoryFolder(name string) bool {
	t, err := event.ParseMemoryType(name)
	return err == nil && string(t) == name
}

// IsPage reports whether a file below wiki/ is a concept: Markdown that is not
// hidden, an index or a log.
func IsPage(file string) bool {
	base := path.Base(file)
	return markdown.IsFile(base) && !strings.EqualFold(base, "index.md") && !strings.EqualFold(base, "log.md") &&
		file[0] != '.' && !strings.Contains(file, "/.")
}

// ValidPage reports whether a path read from the log may be written below wiki/,
// on any system. It need not be one that Page returns, as people name pages too.
func ValidPage(page string) bool {
	if !IsPage(page) || !fs.ValidPath(page) || len(page) > 1000 || strings.Contains(strings.ToLower(page), ".md/") {
		return false
	}
	for segment := range strings.SplitSeq(page, "/") {
		if len(segment) > 255 || strings.ContainsAny(segment[len(segment)-1:], ". ") || strings.ContainsFunc(segment, unsafeInName) ||
			reservedOnWindows(segment) || strings.EqualFold(segment, "git~1") {
			return false
		}
	}
	return true
}

func unsafeInName(r rune) bool {
	return r < 'a' && strings.ContainsRune(`<>:"\?*`, r) || r == '|' || unicode.IsControl(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
}

// Home returns the slug of a fact's subject and the page that shows it. Anyone
// can write a log line, so a recorded page counts only if it is safe.
func Home(e *event.Event) (slug, page string) {
	subject := e.Subject
	if strings.TrimSpace(subject) == "" {
		subject = Unplaced
	}
	if slug = Slug(subject); ValidPage(e.Page) {
		return slug, e.Page
	}
	return slug, Page(e.MemoryType, subject, e.Since())
}

// SubjectOf undoes Page, and gives a subject to a page that a person named.
func SubjectOf(page string) string {
	stem := markdown.TrimExtension(page)
	top, subject, nested := strings.Cut(stem, "/")
	if !nested || !IsMemoryFolder(top) {
		return stem
	}
	day, rest, nested := strings.Cut(subject, "/")
	if _, err := time.Parse(time.DateOnly, day); nested && top == string(event.Episodic) && err == nil {
		return rest
	}
	return subject
}

// SlugOf returns the slug of a page's subject.
func SlugOf(page string) string {
	return Slug(SubjectOf(page))
}

// Relative returns the path that leads from the page at from to the file at to.
func Relative(from, to string) string {
	up := strings.Split(from, "/")
	up, down := up[:len(up)-1], strings.Split(to, "/")
	for len(up) > 0 && len(down) > 1 && up[0] == down[0] {
		up, down = up[1:], down[1:]
	}
	return strings.Repeat("../", len(up)) + strings.Join(down, "/")
}

// IsArchived reports whether a page has been set aside.
func IsArchived(page string) bool { return strings.HasPrefix(page, "archive/") }

// Archived returns where a page is once it has been set aside.
func Archived(page string) string { return "archive/" + Unarchived(page) }

// Unarchived undoes Archived.
func Unarchived(page string) string { return strings.TrimPrefix(page, "archive/") }

// Inert returns a name as it is, or as a slug if it could act in a commit
// message: "[skip ci]" stops a pipeline, "fixes #1" closes a ticket, and a line
// break forges a trailer.
func Inert(name string) string {
	plain := func(r rune) bool {
		return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune(" /._+-", r)
	}
	if len(name) <= 100 && !strings.ContainsFunc(name, func(r rune) bool { return !plain(r) }) {
		return name
	}
	return Slug(name)
}
