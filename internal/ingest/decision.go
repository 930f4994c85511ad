package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/lazy"
)

var (
	numberedName = lazy.Regexp(`(?i)^((?:m?adr|dr|decision)[-_ ]?)?(\d{1,6})(?:$|[-_. ])`)
	datedName    = lazy.Regexp(`^(?:19|20)\d\d(?:$|\D)`)
)

// Number returns the number in a decision record's file name, such as 25 for
// 0025-use-redis.md or ADR-25.md, or 0. A year is no such number.
func Number(name string) int {
	match := numberedName().FindStringSubmatch(ownName(name))
	if match == nil || datedName().MatchString(ownName(name)) {
		return 0
	}
	number, _ := strconv.Atoi(match[2])
	return number
}

// A decision is a decision record, with what it says of its own standing taken
// out of its body.
type decision struct {
	status, date property
	notes        []block // the rest of its Status section
	preamble     []block // the rest of the text under its title
	relations    string  // "Supersedes" and "Superseded by" fields, one a line
	body         []part
}

// findDecision reports whether a document is a decision record. parts is left
// as it was.
func findDecision(name string, front properties, parts []part) (decision, bool) {
	d := decision{status: front["status"], date: front["date"]}
	d.relations = "Supersedes " + front["supersedes"].value + "\nSuperseded by " + front["supersededby"].value
	for i, p := range parts {
		switch {
		case p.heading() == "status":
			d.takeStatus(p.blocks)
		case p.heading() == "date" && d.date.value == "" && len(p.blocks) == 1:
			d.date = property{oneLine(p.blocks[0].text), p.blocks[0].line}
		case len(p.headings) == 0 && len(d.body) == 0:
			d.preamble = append(d.preamble, d.takeFields(p.blocks)...)
		case i == 0:
			p.blocks = d.takeFields(p.blocks)
			fallthrough
		default:
			d.body = append(d.body, p)
		}
	}
	return d, d.status.value != "" && (hasDecisionName(name) || slices.ContainsFunc(parts, isDecisionPart))
}

var decisionFolder = lazy.Regexp(`(?i)^(?:m?adrs?|(?:architecture[-_ ])?decisions?(?:[-_ ](?:records?|log))?)$`)

func hasDecisionName(name string) bool {
	// Chapters are numbered too, but with fewer digits.
	match := numberedName().FindStringSubmatch(ownName(name))
	return Number(name) > 0 && (match[1] != "" || len(match[2]) >= 3) ||
		slices.ContainsFunc(foldersOf(name), decisionFolder().MatchString)
}

var decisionHeading = lazy.Regexp(`(?i)^[\d. ]*(?:the )?decision(?: outcome| made)?:?$`)

// isDecisionPart reports whether p is, or lies under, the Decision heading.
func isDecisionPart(p part) bool {
	return slices.ContainsFunc(p.headings, decisionHeading().MatchString)
}

// takeStatus reads a Status section, whose first paragraph is the status.
func (d *decision) takeStatus(blocks []block) {
	blocks = d.takeFields(blocks)
	if d.status.value == "" && len(blocks) > 0 && (blocks[0].kind == ast.KindParagraph || blocks[0].kind == ast.KindList) {
		lines := strings.Split(blocks[0].text, "\n")
		wrapped := 1
		for wrapped < len(lines) && continuesLine(lines[wrapped]) {
			wrapped++
		}
		value, _ := cutBullet(strings.Join(lines[:wrapped], " "))
		d.status = property{oneLine(value), blocks[0].line}
		if blocks[0].text = trimBlankLines(strings.Join(lines[wrapped:], "\n")); blocks[0].text == "" {
			blocks = blocks[1:]
		}
	}
	d.notes = append(d.notes, blocks...)
}

func continuesLine(line string) bool {
	line = strings.TrimSpace(line)
	return startsLower(line) || strings.HasPrefix(line, "[")
}

// A field is written "Status: x", "* Status: x", "**Status:** x" or "**Status**: x".
var fieldLine = lazy.Regexp(`(?i)^\s*(?:[-*+]\s+)?[*_]*(status|date|super[sc]edes|super[sc]eded[- _]by)[*_]*\s*:(?:[*_]+\s)?(.*?)(?:\\|<br ?/?>)?\s*$`)

// takeFields returns blocks without the lines that give the status and date.
func (d *decision) takeFields(blocks []block) []block {
	blocks = slices.Clone(blocks)
	for i, b := range blocks {
		blocks[i] = tableAsFields(b)
	}
	return withoutLines(blocks, func(line string, number int) bool {
		match := fieldLine().FindStringSubmatch(line)
		if match == nil {
			return false
		}
		found := property{oneLine(htmlComment().ReplaceAllString(match[2], "")), number}
		switch strings.ToLower(match[1]) {
		case "status":
			return d.status.settle(found)
		case "date":
			return d.date.settle(found)
		}
		d.relations += "\n" + readable(strings.ToLower(match[1])) + " " + found.value
		return false
	})
}

// settle gives p its first value, and reports whether found now adds nothing.
func (p *property) settle(found property) bool {
	if p.value == "" {
		*p = found
	}
	return strings.EqualFold(p.value, found.value)
}

// document returns the record's page and its parts, the first of which gathers
// its status and date.
func (d decision) document(name, title string, faults *report) (Document, []part) {
	standing := readStatus(name, d.status.value+"\n\n"+joinBlocks(d.notes)+"\n\n"+d.relations)
	doc := Document{
		Title:      decisionTitle(name, title),
		Type:       decisionType,
		MemoryType: event.Semantic,
		Status:     standing.status,
		ReplacedBy: standing.replacedBy,
		Replaces:   standing.replaces,
	}
	doc.Subject = "decisions/" + cmp.Or(ownName(name), segment(doc.Title))

	header, line := "**Status:** "+d.status.value, d.status.line
	if d.date.value != "" {
		var date string
		doc.Date, date = readDate(d.date, faults)
		header, line = header+" · **Date:** "+date, min(line, d.date.line)
	}
	first := part{line: line, blocks: []block{paragraph(header, line)}}
	for _, blocks := range [][]block{d.notes, d.preamble} {
		first.blocks[len(first.blocks)-1].gap = ""
		first.blocks = append(first.blocks, blocks...)
	}
	return doc, append([]part{first}, d.body...)
}

var titleNumber = lazy.Regexp(`(?i)^\[?(?:(?:m?adr|decision)[-_ #]*(\d{1,6})\]?[.:)]?|(\d{1,6})(?:[.:)]| [-–—])|(0\d{1,5}))(?:\s+[-–—]?\s*|$)|^adr:\s*`)

// decisionTitle prefers the file's number, because records are often started by
// copying another and keep its number in their heading.
func decisionTitle(name, title string) string {
	number := Number(name)
	if match := titleNumber().FindStringSubmatch(title); match != nil {
		own, _ := strconv.Atoi(match[1] + match[2] + match[3])
		number, title = cmp.Or(number, own), title[len(match[0]):]
	}
	if title == "" && Number(name) > 0 {
		title = readable(numberedName().ReplaceAllString(ownName(name), ""))
	} else if title == "" {
		title = readableName(name)
	}
	if number == 0 {
		return cmp.Or(title, "Decision")
	}
	return strings.TrimSuffix(fmt.Sprintf("ADR %d: %s", number, title), ": ")
}
