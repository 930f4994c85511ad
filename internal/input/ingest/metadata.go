package ingest

import (
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
)

// A labelled is a stretch of a line, such as the "· Status: Rejected" of a line of metadata.
type labelled struct {
	text         string // all of it, with the separator before it
	label, value string
}

var (
	// A label opens a line, or follows a separator, a number or a gap. The "status" of
	// "HTTP status: 404" is no label by itself.
	fieldLabel = lazy.Regexp(`(?:^[^\pL\d]*?(?:<\w+>)*|\s*[·•|]\s*|[,;.]\s+|[，；、]|\s+[-–—/]\s+|\s\s+|\s*<br ?/?>\s*|[\d)](\s)|\s[*_]{2}|\s<(?:b|strong)>)` +
		`[*_]*(\pL+(?:[ _-]\pL+){0,2})(?:[*_]*|</\w+>)[\s\x{a0}]?(?::(?:[*_]+(?:\s|$)|</\w+>)?|：[*_]*)`)
	aroundValue = lazy.Regexp(`</?(?:b|strong|span|em|i|p|br|font|mark|kbd)\b[^<>]*>|\\$`)
	image       = lazy.Regexp(`\[!\[[^\[\]]*\]\([^()]*\)\]\([^()]*\)|!\[[^\[\]]*\]\([^()]*\)|<img [^<>]*>`)
	badgeURL    = lazy.Regexp(`/badge/([^-/()]+)[-/]([^/?()"\s]+)[-/]\w+`)
	imageWords  = lazy.Regexp(`(?:!\[|alt=")([^\]"]*)`)
)

// fieldsOf cuts a line before each of its labels.
func fieldsOf(line string) (fields []labelled) {
	end := len(line)
	for _, m := range slices.Backward(fieldLabel().FindAllStringSubmatchIndex(line, 32)) {
		if strings.HasPrefix(line[m[1]:], "//") {
			continue // a URL
		}
		start := max(m[0], m[2])
		fields = append(fields, labelled{line[start:end], line[m[4]:m[5]], oneLine(aroundValue().ReplaceAllString(line[m[1]:end], ""))})
		end = start
	}
	fields = append(fields, labelled{text: line[:end]})
	slices.Reverse(fields)
	return fields
}

// badgesAsText spells out the badges in line that give a status.
func badgesAsText(line string) string {
	return image().ReplaceAllStringFunc(line, func(badge string) string {
		var label, value string
		if match := badgeURL().FindStringSubmatch(badge); match != nil {
			label = match[1]
			value, _ = url.PathUnescape(strings.NewReplacer("--", "-", "_", " ").Replace(match[2]))
		} else if match := imageWords().FindStringSubmatch(badge); match != nil {
			label, value, _ = strings.Cut(match[1], ":")
		}
		switch {
		case value != "" && (roleOf(label) == statusRole || strings.EqualFold(label, "adr")):
			return "  Status: " + strings.TrimSpace(value) + "  "
		case value == "" && isStatus(label):
			return label
		}
		return badge
	})
}

// takeFields returns blocks without the fields that give the status and date.
func (d *decision) takeFields(blocks []block) (kept []block) {
	for i, b := range blocks {
		if b = tableAsFields(b); b.kind != ast.KindParagraph && b.kind != ast.KindList && b.kind != ast.KindBlockquote && b.kind != ast.KindHTMLBlock {
			kept = append(kept, b)
			continue
		}
		var rest []string
		lines := strings.Split(b.text, "\n")
		for n, line := range lines {
			left, opens := d.takeLine(line, b.line+n)
			if left != "" || isBlank(line) {
				rest = append(rest, left)
			}
			if opens && !d.hasSection { // "Status:" serves as a heading
				below := block{kind: b.kind, text: strings.Join(lines[n+1:], "\n"), line: b.line + n + 1}
				b.text, b.gap = strings.Join(rest, "\n"), ""
				return append(appendBlock(kept, b), d.takeStatus(append(appendBlock(nil, below), blocks[i+1:]...))...)
			}
		}
		b.text = strings.Join(rest, "\n")
		kept = appendBlock(kept, b)
	}
	return kept
}

// takeLine returns what is left of line, and whether it ends in a Status label with no value.
func (d *decision) takeLine(line string, number int) (left string, opens bool) {
	fields := fieldsOf(badgesAsText(line))
	taken := false
	for _, f := range fields {
		found, took := property{f.value, number}, false
		switch role := roleOf(f.label); role {
		case statusRole:
			opens = f.value == "" && d.status.value == ""
			found.value = ticked(found.value)
			took = d.status.setOnce(found)
		case dateRole:
			took = (strings.EqualFold(f.label, "date") || isDate(found)) && d.date.setOnce(found)
		case supersedesRole, supersededRole:
			d.relations = append(d.relations, readable(string(role))+" "+f.value)
		}
		switch taken = taken || took; {
		case took:
		case taken && !strings.ContainsFunc(left, isWordRune):
			left = bullet().FindString(line) + strings.TrimLeft(f.text, " ·•|,;.-–—/")
		default:
			left += f.text
		}
	}
	switch {
	case !taken:
		return line, false
	case !strings.ContainsFunc(left, isWordRune):
		return "", opens
	}
	return left, opens
}

// setOnce gives p its first value, and reports whether found now adds nothing.
func (p *property) setOnce(found property) bool {
	if p.value == "" {
		*p = found
	}
	return strings.EqualFold(p.value, found.value)
}

// takeStatus reads the status with which blocks begin, and returns the rest.
func (d *decision) takeStatus(blocks []block) []block {
	d.hasSection = true
	if len(blocks) > 0 && d.status.value == "" {
		if history := statusColumn(blocks[0]); history != "" {
			d.status = property{history, blocks[0].line}
			return blocks
		}
	}
	blocks = d.takeFields(blocks)
	if d.status.value != "" || len(blocks) == 0 {
		return blocks
	}
	first := blocks[0]
	lines := slices.DeleteFunc(strings.Split(first.text, "\n"), func(line string) bool { return markdown.FenceOf(line) != "" || calloutLine().MatchString(line) })
	if len(lines) == 0 {
		return blocks
	}
	if tickBox().MatchString(lines[0]) {
		boxes := 1
		for boxes < len(blocks) && tickBox().MatchString(before(blocks[boxes].text, "\n")) {
			boxes++
		}
		d.status = property{ticked(joinBlocks(blocks[:boxes])), first.line}
		return blocks[boxes:]
	}
	wrapped := 1
	for wrapped < len(lines) && continuesLine().MatchString(strings.TrimSpace(lines[wrapped])) {
		wrapped++
	}
	value, _ := cutBullet(strings.TrimLeft(badgesAsText(strings.Join(lines[:wrapped], " ")), "> "))
	d.status = property{oneLine(aroundValue().ReplaceAllString(value, "")), first.line}
	first.text = strings.Join(lines[wrapped:], "\n")
	return append(appendBlock(nil, first), blocks[1:]...)
}

var calloutLine = lazy.Regexp(`^>\s*\[!\w+\]\s*$`)

var continuesLine = lazy.Regexp(`^[\p{Ll}\[]`)

var tickBox = lazy.Regexp(`(?:\[\s?\]|\(\s\)|[☐⬜🔲])|(\[[xX✓✔*]\]|\([xX]\)|[☑☒])`)

// ticked keeps, of the boxes in text, only the words of those that are ticked.
func ticked(text string) string {
	if !tickBox().MatchString(text) {
		return text
	}
	var said []string
	for line := range strings.Lines(text) {
		line, _ = cutBullet(line)
		boxes := tickBox().FindAllStringSubmatchIndex(line, -1)
		for i, label := range tickBox().Split(" "+line+" ", -1) {
			label = strings.Trim(oneLine(label), " ,|/\ufe0f")
			if label != "" && (i == 0 || boxes[i-1][2] >= 0 || strings.HasPrefix(label, "✅")) {
				said = append(said, label)
			}
		}
	}
	if len(said) == 0 {
		return "none ticked"
	}
	return strings.Join(said, ", ")
}

var tableRule = lazy.Regexp(`^[\s|:]*-[\s|:-]*$`)

// valueColumns end a header such as "Field | Value", which holds no data.
var valueColumns = []string{"", "value", "details", "description"}

// tableAsFields rewrites a table of metadata that gives a status, running either
// down or across, as a list of "Name: value" lines. Other blocks stay as they are.
func tableAsFields(b block) block {
	lines := strings.Split(b.text, "\n")
	if b.kind != ast.KindParagraph || len(lines) < 2 || !tableRule().MatchString(lines[1]) {
		return b
	}
	var rows [][]string
	for _, line := range slices.Delete(lines, 1, 2) {
		rows = append(rows, cells(line))
	}
	firstLine := b.line + 1
	if runsAcross(rows) {
		names, values := rows[0], rows[1]
		rows = nil
		for i, name := range names {
			rows = append(rows, []string{name, values[i]})
		}
	} else if slices.Contains(valueColumns, phrase(rows[0][len(rows[0])-1])) {
		rows, firstLine = rows[1:], b.line+2
	}
	var fields []string
	hasStatus := false
	for _, row := range rows {
		if len(row) != 2 {
			return b
		}
		hasStatus = hasStatus || roleOf(row[0]) == statusRole
		fields = append(fields, "- **"+strings.Trim(row[0], "*_: ")+":** "+row[1])
	}
	if !hasStatus {
		return b
	}
	return block{kind: ast.KindList, text: strings.Join(fields, "\n"), line: firstLine}
}

func cells(row string) []string {
	row = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(row), "|"), "|")
	all := strings.Split(row, "|")
	for i, cell := range all {
		all[i] = strings.TrimSpace(cell)
	}
	return all
}

func runsAcross(rows [][]string) bool {
	return len(rows) == 2 && len(rows[0]) == len(rows[1]) && !isField(rows[1][0]) &&
		(len(rows[0]) != 2 || isField(rows[0][1]) || isStatus(rows[1][0]))
}

func isField(cell string) bool { return roleOf(cell) == statusRole || roleOf(cell) == dateRole }

// statusColumn returns the statuses in a table that lists each that a record has had.
func statusColumn(b block) string {
	lines := strings.Split(b.text, "\n")
	if len(lines) < 4 || !tableRule().MatchString(lines[1]) {
		return ""
	}
	column := slices.IndexFunc(cells(lines[0]), func(cell string) bool { return roleOf(cell) == statusRole })
	var history []string
	for _, line := range lines[2:] {
		if row := cells(line); column >= 0 && column < len(row) && isStatus(row[column]) {
			history = append(history, strings.TrimSpace(row[column]+" "+strings.Trim(dateInStatus().FindString(strings.ToLower(line)), "| ")))
		}
	}
	return strings.Join(history, ", ")
}
