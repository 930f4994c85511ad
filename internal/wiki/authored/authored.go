// Package authored reads the pages of a wiki that the compiler did not write:
// people's own, imported ones, and those of the earlier engram9.
package authored

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/frontmatter"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

// A Page is what can be told about an authored page. Nothing in it is required,
// so anything can be read as one.
type Page struct {
	Subject     string
	Title       string
	Description string
	Keywords    string // its description, tags and aliases; set by Shown
	Status      okf.Status
	Time        time.Time // of its last change, if it says
	Trust       event.Trust
	Events      []string // the ids that it says it came from
	Body        string
}

// maxDescription bounds a description in an index, in characters.
const maxDescription = 200

// Parse reads the text of the page at a path below wiki/.
func Parse(file, text string) Page {
	page, _ := frontmatter.Parse([]byte(text)) // with broken frontmatter there is still a body
	get := func(key string) string { return strings.TrimSpace(frontmatter.Text(frontmatter.Get(page.Root, key))) }
	comments, body := header(text[page.Body:])
	heading, sentence := opening(body)
	p := Page{
		Subject:     naming.SubjectOf(file),
		Title:       cmp.Or(get("title"), heading, markdown.TrimExtension(path.Base(file))),
		Description: markdown.Summary(cmp.Or(get("description"), sentence), maxDescription),
		Status:      okf.Stable,
		Body:        strings.TrimSpace(body),
	}
	if s := okf.Status(strings.ToLower(get("status"))); s == okf.Draft || s == okf.Deprecated {
		p.Status = s
	}
	generated := frontmatter.Text(frontmatter.Get(frontmatter.Get(page.Root, "generated"), "at"))
	p.Time, _ = when.Parse(cmp.Or(generated, get("timestamp"), comments["last_compiled"]))
	p.Trust, _ = event.ParseTrust(cmp.Or(get("trust_tier"), comments["trust_tier"]))
	p.Trust = cmp.Or(p.Trust, event.T2) // like the repository's other documents
	for _, id := range frontmatter.Items(frontmatter.Get(page.Root, "source_events")) {
		p.Events = append(p.Events, frontmatter.Text(id))
	}
	for id := range strings.SplitSeq(comments["compiled_from"], ",") {
		p.Events = append(p.Events, strings.TrimSpace(id))
	}
	// The earlier engram9 wrote "ingest" where it had no event to name.
	p.Events = slices.DeleteFunc(p.Events, func(id string) bool { return id == "" || id == "ingest" })
	return p
}

// OnlyTitled reports whether the body is a title and nothing else.
func (p Page) OnlyTitled() bool {
	return strings.HasPrefix(p.Body, "# ") && !strings.Contains(p.Body, "\n")
}

// header splits off the "<!-- key: value -->" lines that the earlier engram9 began
// a page with.
func header(text string) (comments map[string]string, rest string) {
	comments = make(map[string]string)
	for {
		line, after, _ := strings.Cut(strings.TrimLeft(text, "\r\n"), "\n")
		inner, opened := strings.CutPrefix(strings.TrimSpace(line), "<!--")
		inner, closed := strings.CutSuffix(inner, "-->")
		key, value, paired := strings.Cut(inner, ":")
		if key = strings.TrimSpace(key); !opened || !closed || !paired || strings.Contains(key, " ") {
			return comments, text
		}
		comments[key], text = strings.TrimSpace(value), after
	}
}

// opening returns the title that a body begins with, and its first line of prose.
func opening(body string) (heading, sentence string) {
	fenced := false
	for line := range strings.Lines(body[:min(len(body), 8<<10)]) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			fenced = !fenced
		case fenced || line == "":
		case strings.HasPrefix(line, "# ") && heading == "":
			heading = markdown.Plain(line[2:])
		case !strings.ContainsAny(line[:1], "#|<!=") && markdown.Plain(line) != "":
			line, _, _ = strings.Cut(line, " [evt_") // a source tag
			return heading, markdown.Plain(line)
		}
	}
	return heading, ""
}

// Digest identifies a page's text.
func Digest(text string) string { return naming.Hash(text, 16) }

// CheckExtensible says why facts cannot be rendered below a page's text, if so.
func CheckExtensible(text string) error {
	page, err := frontmatter.Parse([]byte(text))
	if err != nil {
		return err
	}
	switch _, byLine := page.Fields(); {
	case len(text) > event.MaxContent:
		return errors.New("it is over the limit of 1 MiB for an event")
	case !byLine || hasAlias(page.Root):
		return errors.New("its frontmatter uses flow style or aliases")
	case markdown.LeavesOpen(text[page.Body:]):
		return errors.New("it ends inside a code fence or a comment")
	}
	return nil
}

func hasAlias(n *yaml.Node) bool {
	return n != nil && (n.Kind == yaml.AliasNode || slices.ContainsFunc(n.Content, hasAlias))
}

// IsOldIndex reports whether text is an index that the earlier engram9 generated,
// and so holds nothing of anyone's own.
func IsOldIndex(text string) bool {
	listing := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		label, rest, linked := strings.Cut(strings.TrimPrefix(line, "- ["), "](")
		target, _, _ := strings.Cut(rest, ")")
		switch {
		case line == "_No pages yet._", linked && markdown.TrimExtension(path.Base(target)) == markdown.TrimExtension(label):
			listing = true
		case line != "" && (line[0] != '#' || len(strings.Fields(line)) > 3):
			return false
		}
	}
	return listing
}

// Shown reads a page as recall serves it: with its keywords, and without its comments
// and data: payloads. The fold uses Parse, so that pages keep every byte.
func Shown(file, text string) Page {
	page, _ := frontmatter.Parse([]byte(text))
	_, body := header(text[page.Body:])
	p := Parse(file, text[:len(text)-len(body)]+markdown.Visible(body).Text)
	var keywords []string
	for i := 0; page.Root != nil && i+1 < len(page.Root.Content); i += 2 {
		if slices.Contains(frontmatter.SearchKeys, strings.ToLower(page.Root.Content[i].Value)) {
			for _, item := range frontmatter.Items(page.Root.Content[i+1]) {
				keywords = append(keywords, frontmatter.Text(item))
			}
		}
	}
	if frontmatter.Text(frontmatter.Get(page.Root, "description")) == "" {
		keywords = append(keywords, p.Description) // its first sentence
	}
	p.Keywords = strings.Join(keywords, " ")
	return p
}
