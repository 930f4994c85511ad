package naming

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/engram9/engram9/compiler/event"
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
		return slug + "-" + Hash(exact, 6)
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

// ValidPage reports whether a path read from the log may be written below wiki/.
func ValidPage(page string) bool {
	top, _, _ := strings.Cut(page, "/")
	if t, err := event.ParseMemoryType(top); err != nil || string(t) != top {
		return false
	}
	stem, ok := strings.CutSuffix(page, ".md")
	if !ok || !fs.ValidPath(page) || len(page) > maxSlug+40 || page != fold(page) {
		return false
	}
	for segment := range strings.SplitSeq(stem, "/") {
		if segment == "" || strings.ContainsAny(segment[:1], "._") || strings.HasSuffix(segment, ".") ||
			strings.HasSuffix(segment, ".md") || strings.ContainsFunc(segment, unsafeInName) || reservedOnWindows(segment) {
			return false
		}
	}
	return path.Base(stem) != "index" && path.Base(stem) != "log"
}

func unsafeInName(r rune) bool {
	if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
		return false
	}
	return !strings.ContainsRune("._-", r) && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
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

// SlugOf undoes Page.
func SlugOf(page string) string {
	top, slug, _ := strings.Cut(strings.TrimSuffix(page, ".md"), "/")
	if _, rest, dated := strings.Cut(slug, "/"); dated && top == string(event.Episodic) {
		return rest
	}
	return slug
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
