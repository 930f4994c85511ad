package ingest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/yuin/goldmark/ast"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/when"
)

// maxDocument is the most Markdown that one page may hold, in bytes.
const maxDocument = 16 << 20

// readBlocks returns what a document says about itself, and its text as Markdown.
func readBlocks(format Format, text string, clean cleaner) (properties, []block, *fault.Error) {
	declared, body, first := cutFrontmatter(text)
	front := properties{}
	for _, key := range slices.Sorted(maps.Keys(declared)) {
		front[key] = property{clean(key, declared[key].value), declared[key].line}
	}
	abridge := markdown.WithoutPayloads
	if format == Markdown {
		abridge = markdown.Visible
	}
	shown := abridge(body)
	source, lineInFile := shown.Text, func(n int) int { return first - 1 + shown.Line(n) }
	if format != Markdown {
		lines := convert(format, source, lineInFile, front, clean)
		source, lineInFile = joinLines(lines), func(n int) int { return lines[min(n, len(lines))-1].number }
	}
	blocks, err := parseBlocks(clean("", source), lineInFile)
	if format == Markdown {
		blocks = takeProperties(front, blocks)
	}
	if declared["date"].value == "" && !isDate(front["date"]) {
		delete(front, "date") // outside frontmatter it is free text, such as "Spring 2024"
	}
	return front, blocks, err
}

func readDocument(name string, format Format, text string, clean cleaner, faults *report) (Document, error) {
	if len(text) > maxDocument {
		return Document{}, fault.New("the document is over the limit of %d MiB", maxDocument>>20).
			At(faults.file, 0).Next("split it into smaller files")
	}
	front, blocks, err := readBlocks(format, text, clean)
	if err != nil {
		return Document{}, err.At(faults.file, 0)
	}
	blocks = withoutConflicts(blocks, faults)
	agent, isAgent := agentFileAt(name)
	rule := ruleAt(name, front)
	if isAgent || rule != nil {
		blocks = withoutImports(name, blocks, cmp.Or(rule, new(Rule)))
	}
	title, titleBlock := findTitle(front, blocks, isAgent)
	parts := outline(blocks, titleBlock)

	var doc Document
	record, isDecision := findDecision(name, title, front, parts)
	switch {
	case isAgent:
		doc = agent.document(title)
	case !markLog(name, parts) && isDecision:
		doc, parts = record.document(name, title, faults)
	default:
		doc = ordinaryDocument(name, title)
	}
	if doc.Type != decisionType {
		doc.Date, _ = readDate(front["date"], faults)
		doc.Status = readStatus(name, front["status"].value).status
	}

	doc.Keywords, doc.Rule = front.keywords(), rule
	description := front["description"].value
	if len(parts) == 0 && !(isAgent && description == "" && doc.Title != title) {
		// A title or description with no body is still something said.
		if words := cmp.Or(description, title); words != "" {
			parts = []part{{line: 1, blocks: []block{paragraph(words, 1)}}}
		}
	}
	parts = fit(parts, faults)
	if doc.Sections = sectionsOf(parts); len(parts) > 0 {
		lead, summary := summarise(doc, description, parts)
		doc.Sections[lead].Summary = summary
	}
	return doc, nil
}

func withoutConflicts(blocks []block, faults *report) []block {
	return slices.DeleteFunc(blocks, func(b block) bool {
		before, found := conflictStart(b.text)
		if found {
			faults.add(b.line+before, unresolvedConflict())
		}
		return found
	})
}

// findTitle returns the title that a document gives itself, and the index of the
// heading that states it, or -1.
func findTitle(front properties, blocks []block, isAgent bool) (string, int) {
	declared := oneLine(cmp.Or(front["title"].value, front["name"].value))
	isH1 := func(b block) bool { return b.level == 1 }
	first := slices.IndexFunc(blocks, isH1)
	if first < 0 {
		return declared, -1
	}
	heading, rest := plainHeading(blocks[first].text), blocks[first+1:]
	sole := !slices.ContainsFunc(rest, isH1)
	leading := !slices.ContainsFunc(blocks[:first], func(b block) bool { return b.level > 0 || isProse(b) })
	switch {
	case declared != "" && !(sole && leading) && !strings.EqualFold(declared, heading), !sole && !leading:
		return declared, -1
	case !sole && isAgent && rest[0].kind == ast.KindList:
		// Agent files are often a series of lists, each under a top heading.
		return declared, -1
	}
	return cmp.Or(declared, heading), first
}

// readDate returns a document's date and its normal spelling. A placeholder such
// as "TBD" is no date, and no fault either.
func readDate(p property, faults *report) (time.Time, string) {
	if !strings.ContainsFunc(p.value, unicode.IsDigit) {
		return time.Time{}, p.value
	}
	written, remark := p.value, ""
	if start := dateRemark().FindStringIndex(written); start != nil {
		written, remark = written[:start[0]], written[start[0]:]
	}
	date, err := when.Parse(strings.Trim(written, "*_`. "))
	switch {
	case err != nil:
		faults.add(p.line, fault.New("date %w", err).Next("correct the date on that line"))
		return time.Time{}, p.value
	case date.Equal(date.Truncate(24 * time.Hour)):
		return date, date.Format(time.DateOnly) + remark
	}
	return date, date.Format(time.RFC3339) + remark
}

func isDate(p property) bool {
	date, _ := readDate(p, new(report))
	return !date.IsZero()
}

var dateRemark = lazy.Regexp(`(?i)\s+[(·•|]|;|,?\s+(?:last )?(?:updated|amended|revised)\b`)
