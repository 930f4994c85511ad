package ingest

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/text/unicode/norm"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/markdown"
)

// A Document is a Markdown or text file in sections. A text file has nothing
// but Sections, with no headings or summary.
type Document struct {
	Title      string // plain text
	Subject    string // the suggested page name, slash-separated
	Type       string // the OKF type: concept, procedure or decision
	MemoryType event.MemoryType
	Date       time.Time // when it took effect, if it says
	Status     Status
	ReplacedBy []Ref    // the decision records that wholly supersede this one
	Replaces   []Ref    // those that this one wholly supersedes
	Keywords   []string // its description, tags and aliases
	Rule       *Rule    // nil unless it is a file of rules for coding agents
	Sections   []Section
	Notices    []*fault.Error // what was read, but perhaps not as its author meant
}

// A Status says whether a document is in force.
type Status int

const (
	Current Status = iota
	Draft          // proposed, pending
	Retired        // superseded, deprecated, rejected, withdrawn
)

// A Ref names another decision record.
type Ref struct {
	File   string // in the form of Read's name; "" unless the record is linked
	Number int    // 0 if the linked file has none
}

// A Section is a part of a document that can be shown on its own.
type Section struct {
	// Anchor identifies the section within its file across edits. In Markdown
	// it is the slugs of its headings joined by "/", and in text a digest.
	// Repeats end in "~2", "~3" and so on.
	Anchor   string
	Headings []string // plain text, outermost first, without the document's title
	Text     string   // never empty
	Line     int      // of its heading, or else its first line
	Summary  string   // a plain sentence that describes the page; on one section only
	Rejected bool     // it describes an option that was not chosen
}

// anchors counts the uses of each anchor in a file.
type anchors map[string]int

func (a anchors) unique(anchor string) string {
	if a[anchor]++; a[anchor] > 1 {
		return anchor + "~" + strconv.Itoa(a[anchor])
	}
	return anchor
}

const maxSlug = 64 // runes

// slug never holds "/" or "~", and is never empty.
func slug(heading string) string {
	runes := []rune(strings.Join(words(norm.NFC.String(heading)), "-"))
	if len(runes) == 0 {
		return digest(heading)
	}
	return string(runes[:min(len(runes), maxSlug)])
}

// digest is the same however text is wrapped and its accents are encoded.
func digest(text string) string {
	sum := sha256.Sum256([]byte(norm.NFC.String(oneLine(text))))
	return hex.EncodeToString(sum[:6])
}

// sectionSize is the size, in bytes, past which a section is cut into parts.
const sectionSize = 6 << 10

// A part is what lies under one heading, up to the next.
type part struct {
	headings []string // its own comes last
	bare     []string // a heading with nothing under it, which stands as its text instead
	roles    []role   // of each heading in its path
	anchor   string
	line     int
	blocks   []block
	rejected bool
}

// path returns all the headings that lead to p's text.
func (p part) path() []string { return slices.Concat(p.headings, p.bare) }

// top returns the outermost heading, if there is one.
func (p part) top() string { return append(p.path(), "")[0] }

// own returns the innermost heading that has text under it, if there is one.
func (p part) own() string {
	if len(p.headings) == 0 {
		return ""
	}
	return p.headings[len(p.headings)-1]
}

// isUnder reports whether one of p's headings has one of roles.
func (p part) isUnder(roles ...role) bool {
	return slices.ContainsFunc(p.roles[:len(p.headings)], func(r role) bool { return slices.Contains(roles, r) })
}

// role returns that of p's own heading.
func (p part) role() role {
	if len(p.headings) == 0 {
		return ""
	}
	return p.roles[len(p.headings)-1]
}

// heading returns p's own heading as lower-case words.
func (p part) heading() string { return phrase(p.own()) }

// plainHeading keeps words such as "1. Install" from being read as a list.
func plainHeading(source string) string {
	if source = oneLine(source); !strings.ContainsAny(source, "*_`[<&~\\") {
		return source
	}
	return strings.TrimPrefix(markdown.Plain("# "+source), "# ")
}

// outline groups blocks under their headings. The heading at index title is the
// document's own and heads nothing; -1 means that there is none.
func outline(blocks []block, title int) []part {
	parts := []part{{}}
	var levels []int
	var roles []role
	var headings, slugs []string
	for i, b := range blocks {
		if b.level == 0 {
			last := &parts[len(parts)-1]
			last.blocks = append(last.blocks, b)
			continue
		}
		depth, _ := slices.BinarySearch(levels, b.level)
		levels, headings, slugs = levels[:depth], slices.Clip(headings[:depth]), slugs[:depth]
		roles = slices.Clip(roles[:depth])
		plain := plainHeading(b.text)
		if i != title && plain != "" {
			levels, headings, slugs = append(levels, b.level), append(headings, plain), append(slugs, slug(plain))
			roles = append(roles, roleOf(plain))
		}
		p := part{headings: headings, roles: roles, anchor: strings.Join(slugs, "/"), line: b.line}
		if i != title && b.text != "" && isBareLeaf(blocks[i:]) {
			// Its words are all that it has to say.
			p.headings, p.bare, p.blocks = headings[:depth], headings[depth:], []block{paragraph(b.text, b.line)}
		}
		parts = append(parts, p)
	}
	return withoutEmpty(parts)
}

// isBareLeaf reports whether the heading that starts blocks has nothing under it.
func isBareLeaf(blocks []block) bool {
	for _, b := range blocks[1:] {
		if b.kind != ast.KindThematicBreak {
			return b.level > 0 && b.level <= blocks[0].level
		}
	}
	return true
}

// withoutEmpty drops trailing thematic breaks, then the parts that hold nothing.
func withoutEmpty(parts []part) (kept []part) {
	for _, p := range parts {
		for len(p.blocks) > 0 && p.blocks[len(p.blocks)-1].kind == ast.KindThematicBreak {
			p.blocks = p.blocks[:len(p.blocks)-1]
		}
		if len(p.blocks) == 0 {
			continue
		}
		if len(p.headings) == 0 {
			p.headings, p.line = nil, p.blocks[0].line
		}
		kept = append(kept, p)
	}
	return kept
}

// fit cuts long parts between their blocks, and leaves out the blocks that no
// event could hold.
func fit(parts []part, faults *report) (fitted []part) {
	for _, p := range parts {
		piece, size, limit := p, 0, sectionSize
		piece.blocks = nil
		for _, b := range p.blocks {
			if len(b.text) > event.MaxContent {
				faults.add(b.line, tooLong("the block", len(b.text)))
				continue
			}
			if size > 0 && size+len(b.text) > limit {
				fitted = append(fitted, piece)
				piece.blocks, piece.line, size = nil, b.line, 0
			}
			piece.blocks, size = append(piece.blocks, b), size+len(b.text)+len(b.separator())
			if limit = sectionSize; b.kind == ast.KindParagraph && strings.HasSuffix(b.text, ":") {
				limit *= 4 // a sentence that introduces the next block stays with it if at all possible
			}
		}
		fitted = append(fitted, piece)
	}
	return withoutEmpty(fitted)
}

func sectionsOf(parts []part) (sections []Section) {
	used := anchors{}
	for _, p := range parts {
		sections = append(sections, Section{
			Anchor:   used.unique(p.anchor),
			Headings: p.path(),
			Text:     joinBlocks(p.blocks),
			Line:     p.line,
			Rejected: p.rejected,
		})
	}
	return sections
}
