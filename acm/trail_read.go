package acm

import (
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/when"
)

const bom = "\ufeff"

// A passage is one entry as a trail's file has it: written by engram9, if it has an ID,
// or else by hand. One by hand has the Step that its headings or markers first show, if any.
type passage struct {
	Entry
	ID    string
	Agent string
	Time  time.Time // midnight UTC, if it has only a date
	Line  int       // of its heading

	works    bool // it records work, even if after an interpretation
	bar      bool // it names a quality bar
	examined bool // it says what was examined
	counted  bool // it says how many findings it has

	start              int // the offset of its heading
	bodyStart, bodyEnd int // those of the text of one that has an ID
}

var datedHeading = lazy.Regexp(`^ {0,3}#{1,3}\s+[\[*]*(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d? \pL{3,9}\.?,? \d{4}|\pL{3,9}\.? \d\d?,? \d{4})(.*)`)

// readTrail returns the entries of a trail. Each begins at a heading that begins with a date,
// and may go on with a list of fields. Nothing else is required, and nothing is an error.
func readTrail(text string) []passage {
	var trail []passage
	number, offset, inFields := 0, 0, false
	for raw := range strings.Lines(text) {
		number, offset = number+1, offset+len(raw)
		line := strings.TrimRight(strings.TrimPrefix(mend(raw), bom), " \t\r\n")
		if p, ok := opening(line); ok {
			p.Line, p.start = number, offset-len(raw)
			trail, inFields = append(trail, p), true
		} else if line != "" && trail != nil {
			p := &trail[len(trail)-1]
			if inFields = inFields && isBullet(line); inFields {
				p.readField(labelled(line))
			} else {
				p.readBody(line, offset-len(raw), offset)
			}
		}
	}
	return trail
}

func opening(line string) (p passage, ok bool) {
	if !strings.HasPrefix(strings.TrimLeft(line, " "), "#") {
		return p, false
	}
	m := datedHeading().FindStringSubmatch(line)
	if m == nil {
		return p, false
	}
	var err error
	if p.Time, err = when.Parse(m[1]); err != nil {
		return p, false
	}
	if strings.HasPrefix(strings.ToLower(strings.TrimLeft(m[2], " -–—:*]")), "interpretation") {
		p.Step = Interpretation
	}
	return p, true
}

func isBullet(line string) bool {
	return strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "+ ")
}

// labelled splits a line such as "- **Agent:** x" into a lower-case label and its value.
func labelled(line string) (label, value string) {
	label, value, found := strings.Cut(line, ":")
	if !found || len(label) > 40 {
		return "", ""
	}
	if strings.Count(label, "**") == 1 {
		value = strings.TrimPrefix(value, "**")
	}
	return strings.ToLower(strings.Trim(label, "-+*_> \t")), strings.TrimSpace(value)
}

func (p *passage) readField(label, value string) {
	switch label {
	case "id":
		if strings.HasPrefix(value, "evt_") { // people number their entries too
			p.ID = value
		}
	case "step":
		if step := Step(strings.ToLower(value)); step.known() {
			p.Step, p.works = step, step.isWork()
		}
	case "agent":
		p.Agent = markdown.Literal(value)
	case "reviewer":
		p.Agent, p.Step = markdown.Literal(value), Review
	case "time":
		if at, err := time.Parse(time.RFC3339, value); err == nil {
			p.Time = at
		}
	case "revision":
		p.Revision = value
	case "authority":
		p.Digest = value
	case "mandate":
		digest, scope, _ := strings.Cut(value, " of ")
		p.Mandates = append(p.Mandates, MandateRef{Scope: strings.Trim(scope, "` "), Digest: digest})
	case "evidence":
		if c, err := ParseCitation(strings.Trim(value, "`")); err == nil {
			p.Evidence = append(p.Evidence, c)
		}
	case "reverses":
		p.Reverses = value
	case "findings":
		n, err := strconv.Atoi(value)
		p.Findings, p.counted = n, err == nil || strings.EqualFold(value, "none")
	default:
		p.readLabel(label, value)
	}
}

func (p *passage) readBody(line string, start, end int) {
	p.readLabel(labelled(line))
	if p.ID != "" {
		// What a person adds below our entry is no part of its text.
		if (line[0] == '>' || line == purgedText) && (p.bodyStart == 0 || p.bodyEnd == start) {
			if p.bodyEnd = end; p.bodyStart == 0 {
				p.bodyStart = start
			}
		}
		return
	}
	if line[0] == '#' || strings.HasPrefix(line, "**") {
		p.readLabel(strings.ToLower(strings.Trim(line, "#*_: ")), "")
	}
	if strings.Contains(line, "[!DECISION]") || strings.Contains(line, "[!REVERSAL]") {
		p.readLabel("decision", "")
	}
}

// readLabel notes what a heading or a label shows of an entry.
func (p *passage) readLabel(label, value string) {
	switch {
	case label == "quality bar", label == "bar":
		p.bar = p.bar || value != ""
	case label == "examined":
		p.examined = p.examined || value != ""
	case p.ID != "": // its step is in its fields, whatever its text says
	case strings.HasPrefix(label, "interpretation") && p.Step == "":
		p.Step = Interpretation
	case label == "decision", label == "decisions", label == "action", label == "actions", strings.HasPrefix(label, "action "):
		if p.works = true; p.Step == "" {
			p.Step = Decision
		}
	}
}

// ReviewText returns the text of a review, with its bounds where the trail's reader looks for them.
func ReviewText(summary, bar, examined string, findings []string) string {
	oneLine := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	text := "Quality bar: " + oneLine(bar) + "\n\nExamined: " + oneLine(examined) + "\n\nFindings:"
	if len(findings) == 0 {
		text += " none"
	}
	for _, finding := range findings {
		text += "\n- " + oneLine(finding)
	}
	return strings.TrimSpace(text + "\n\n" + summary)
}
