package acm

import (
	"bytes"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/text/textfile"
)

// decode reads a trail or a queue. Stray bytes, which a crash or a paste can leave in a
// file that may never be rewritten, are passed over; stray is the line of the first.
func decode(file []byte) (text string, stray int, err error) {
	if text, err = textfile.Decode(file); err == nil || !isUTF8(file) {
		return text, 0, err
	}
	for line := range bytes.Lines(file) {
		if stray++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			break
		}
	}
	text, err = textfile.Decode([]byte(mend(string(file))))
	return text, stray, err
}

func mend(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD")
}

// loosely is decode, with whatever can be made of a file that is not text.
func loosely(file []byte) string {
	if text, _, err := decode(file); err == nil {
		return text
	}
	return textfile.Loose(file)
}

// isUTF8 reports whether a file is UTF-8 but for a few stray bytes, or runs of them. UTF-16 is full of them.
func isUTF8(file []byte) bool {
	runs, within := 0, false
	for _, r := range string(file) {
		stray := r == 0 || r == utf8.RuneError
		if stray && !within {
			runs++
		}
		within = stray
	}
	return runs <= 2+len(file)/32 && !bytes.HasPrefix(file, []byte("\xff\xfe")) && !bytes.HasPrefix(file, []byte("\xfe\xff"))
}

// A Record is an entry of a trail that still stands, as something to remember.
type Record struct {
	Entry
	ID, Agent string // the first is "" if it was written by hand
	Title     string // its heading
	Time      time.Time
	Line      int
	Text      string // in Markdown
}

// Records returns the decisions, reversals and reviews of a trail, and whatever else people
// wrote in it, oldest first. It leaves out what has been reversed or purged.
func Records(file []byte) (records []Record) {
	text := loosely(file)
	trail := readTrail(text)
	reversed := make(map[string]bool)
	for i := len(trail) - 1; i >= 0; i-- { // a reversal that was itself reversed undoes nothing
		if p := trail[i]; p.Reverses != "" && !reversed[p.ID] {
			reversed[p.Reverses] = true
		}
	}
	for i, p := range trail {
		heading, body, _ := strings.Cut(textOf(text, trail, i), "\n")
		if p.ID != "" {
			body = strings.NewReplacer("\n> ", "\n", "\n>", "\n").Replace("\n" + text[p.bodyStart:p.bodyEnd])
		}
		body = strings.TrimSpace(body)
		if reversed[p.ID] || body == "" || p.ID != "" && (p.Step == Interpretation || body == purgedText) {
			continue
		}
		title := strings.TrimSpace(strings.TrimLeft(heading, "# "))
		records = append(records, Record{p.Entry, p.ID, p.Agent, title, p.Time, p.Line, body})
	}
	return records
}

// textOf returns the whole of one of a trail's entries, without the rule that follows it.
func textOf(text string, trail []passage, i int) string {
	if i+1 < len(trail) {
		text = text[:trail[i+1].start]
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text[trail[i].start:]), "\n---"))
}
