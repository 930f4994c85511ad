package ingest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/lazy"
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

// A decision is a decision record, with what it says of its own status taken
// out of its body.
type decision struct {
	status, date property
	hasSection   bool     // for its status
	notes        []block  // the rest of that section
	preamble     []block  // the rest of the text under its title
	relations    []string // "Supersedes" and "Superseded by" fields
	body         []part
}

// findDecision reports whether a document is a decision record. parts is left
// as it was.
func findDecision(name, title string, front properties, parts []part) (decision, bool) {
	has := func(want ...role) bool {
		return slices.ContainsFunc(parts, func(p part) bool { return p.isUnder(want...) })
	}
	filed := slices.ContainsFunc(foldersOf(name), decisionFolder().MatchString) || adrName().MatchString(ownName(name))
	numbered := Number(name) > 0 && len(numberedName().FindStringSubmatch(ownName(name))[2]) >= 3 // chapters are too, but with fewer digits
	named, isMADR := filed || numbered, slices.ContainsFunc(parts, func(p part) bool { return p.heading() == "decision outcome" })
	if !named && !isMADR && !has(decisionRole) {
		return decision{}, false // whatever its status, which is slow to look for
	}
	switch d := readDecision(front, parts); {
	case d.status.value == "":
		d.status = d.impliedStatus(name, title)
		isIndex := decisionFolder().MatchString(ownName(name))
		return d, !isIndex && (named && has(decisionRole) || filed && d.status.value != "" || isMADR ||
			has(decisionRole) && has(optionsRole, alternativesRole, losersRole))
	case d.reading(name).known:
		return d, named || has(decisionRole)
	default: // Notes are numbered too, and have statuses of their own.
		return d, filed || has(decisionRole) || named && has(contextRole)
	}
}

func readDecision(front properties, parts []part) decision {
	d := decision{status: front.named(statusRole), date: front["date"]}
	d.relations = []string{"Supersedes " + front["supersedes"].value, "Superseded by " + front["supersededby"].value}
	for i, p := range parts {
		role := p.role()
		switch listed, _ := optionsAbove(p); {
		case listed != "": // an option's status is not the record's
			d.body = append(d.body, p)
		case role == statusRole && strings.Contains(strings.TrimRight(p.own(), ": "), ":"):
			d.notes = append(d.notes, d.takeStatus(append([]block{paragraph(p.own(), p.line)}, p.blocks...))...)
		case role == statusRole:
			d.notes = append(d.notes, d.takeStatus(p.blocks)...)
		case role == dateRole && d.date.value == "" && len(p.blocks) == 1 && (p.heading() == "date" || isDate(property{value: p.blocks[0].text})):
			d.date = property{oneLine(p.blocks[0].text), p.blocks[0].line}
		case len(p.headings) == 0 && len(d.body) == 0:
			d.preamble = append(d.preamble, d.takeFields(p.blocks)...)
		case i == 0 || role == metadataRole || d.status.value == "" && (role == decisionRole || len(p.headings) == 0):
			p.blocks = d.takeFields(p.blocks)
			fallthrough
		default:
			d.body = append(d.body, p)
		}
	}
	d.body = withoutEmpty(d.body)
	return d
}

var inBrackets = lazy.Regexp(`^[\[(]([^\])]+)|[\[(]([^\[(]+)[\])]$`)

// impliedStatus finds a status that has no label: in a banner under the title, in
// brackets in the title, or as the name of the record's folder.
func (d decision) impliedStatus(name, title string) property {
	var clues []string
	if len(d.preamble) > 0 {
		lines := strings.SplitN(d.preamble[0].text, "\n", 3)
		clues = lines[:min(len(lines), 2)]
	}
	if match := inBrackets().FindStringSubmatch(titleNumber().ReplaceAllString(title, "")); match != nil {
		clues = append(clues, match[1]+match[2])
	}
	for _, clue := range append(clues, path.Base(path.Dir(name))) {
		if clue = strings.TrimLeft(badgesAsText(clue), "> "); isStatus(clue) {
			return property{clue, 1}
		}
	}
	return property{}
}

func (d decision) reading(name string) statusReading {
	return readStatus(name, cmp.Or(d.status.value, "Accepted")+"\n\n"+joinBlocks(d.notes)+"\n\n"+strings.Join(d.relations, "\n"))
}

var (
	decisionFolder = lazy.Regexp(`(?i)^(?:m?adrs?|(?:architecture[-_ ])?decisions?(?:[-_ ](?:records?|log))?)$`)
	adrName        = lazy.Regexp(`(?i)^(?:m?adr|dr|decision)[-_ ]?\d`)
)

// isDecisionPart reports whether p is, or lies under, the Decision heading.
func isDecisionPart(p part) bool { return p.isUnder(decisionRole) }

// markLog reports whether parts are a log of several decisions, each under a heading of its
// own. If so, it marks those that were turned down or have been replaced.
func markLog(name string, parts []part) bool {
	var entries [][]part
	for start, end := 0, 1; start < len(parts); start, end = end, end+1 {
		for end < len(parts) && parts[end].top() == parts[start].top() {
			end++
		}
		entry := parts[start:end]
		if kind, _ := optionsAbove(entry[0]); kind == "" && entry[0].top() != "" && entry[0].roles[0] == "" &&
			(decisionFolder().MatchString(stem(name)) || slices.ContainsFunc(entry, isDecisionPart)) && readDecision(nil, entry).status.value != "" {
			entries = append(entries, entry)
		}
	}
	if len(entries) < 2 {
		return false
	}
	for _, entry := range entries {
		retired := readDecision(nil, entry).reading(name).status == Retired
		for i := range entry {
			entry[i].rejected = retired
		}
	}
	return true
}

// document returns the record's page and its parts, the first of which gathers
// its status and date.
func (d decision) document(name, title string, faults *report) (Document, []part) {
	reading := d.reading(name)
	doc := Document{
		Title:      decisionTitle(name, title),
		Type:       decisionType,
		MemoryType: event.Semantic,
		Status:     reading.status,
		ReplacedBy: reading.replacedBy,
		Replaces:   reading.replaces,
	}
	doc.Subject = "decisions/" + cmp.Or(ownName(name), segment(doc.Title))
	if !reading.known {
		doc.Status = Draft
		doc.Notices = append(doc.Notices, fault.New("cannot read the status %s, so the record is a draft", excerpt(d.status.value)).
			At(faults.file, d.status.line).Next("write accepted, proposed, rejected, deprecated or superseded"))
	}
	if reading.unordered {
		doc.Notices = append(doc.Notices, fault.New("the status both accepts and ends the record, so it is a draft").
			At(faults.file, d.status.line).Next("date each status, or keep only the last"))
	}

	var fields []string
	first := part{line: cmp.Or(d.status.line, d.date.line)}
	if d.status.value != "" {
		fields = append(fields, "**Status:** "+d.status.value)
	}
	if d.date.value != "" {
		var date string
		doc.Date, date = readDate(d.date, faults)
		fields, first.line = append(fields, "**Date:** "+date), min(first.line, d.date.line)
	}
	first.blocks = appendBlock(nil, paragraph(strings.Join(fields, " · "), first.line))
	for _, blocks := range [][]block{d.notes, d.preamble} {
		first.blocks = append(appendBlock(first.blocks, block{}), blocks...)
	}
	return doc, append([]part{first}, markLosers(d.body)...)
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
		title = readable(ownName(name))
	}
	if number == 0 {
		return cmp.Or(title, "Decision")
	}
	return strings.TrimSuffix(fmt.Sprintf("ADR %d: %s", number, title), ": ")
}
