package acm

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/wiki/naming"
)

const (
	trailTitle = "# Audit trail\n\nEntries are only ever added. A correction is a later entry that reverses an earlier one.\n"
	purgedText = "(text purged)" // outside a quote, where no user's text is
)

// ExtendTrail returns a trail's file with an entry for each of the trail events that it
// lacks, in its own line ends. Every byte of it stays, but for the text of a purged event.
func ExtendTrail(file []byte, events []*event.Event) ([]byte, error) {
	if !isUTF8(file) {
		return nil, errors.New("the file is not UTF-8 text")
	}
	file = PurgeTrail(file, events)
	held := idsIn(readTrail(string(file)))
	var added strings.Builder
	for _, e := range events {
		if entry, ok := EntryOf(e); ok && !held[plain(e.ID)] {
			held[plain(e.ID)] = true
			added.WriteString(render(e, entry))
		}
	}
	return appendText(file, added.String()), nil
}

// MergeTrails returns ours with what theirs added to base, other than entries that it has
// already. It reports false unless each side only added, as anything else is for a person.
func MergeTrails(base, ours, theirs []byte) ([]byte, bool) {
	if !isUTF8(ours) || !isUTF8(theirs) || !bytes.HasPrefix(ours, base) || !bytes.HasPrefix(theirs, base) {
		return nil, false
	}
	tail := strings.ReplaceAll(strings.TrimPrefix(string(theirs[len(base):]), bom), "\r\n", "\n")
	tail = strings.TrimPrefix(tail, trailTitle)
	held := idsIn(readTrail(string(ours)))
	for _, p := range slices.Backward(readTrail(tail)) {
		if held[p.ID] {
			tail = strings.TrimSuffix(tail[:p.start], divider) + tail[p.bodyEnd:]
		}
	}
	if strings.TrimSpace(tail) == "" {
		return ours, true
	}
	return appendText(ours, "\n"+strings.TrimLeft(tail, "\n")), true
}

func idsIn(trail []passage) map[string]bool {
	ids := make(map[string]bool, len(trail))
	for _, p := range trail {
		ids[p.ID] = p.ID != ""
	}
	return ids
}

func appendText(file []byte, text string) []byte {
	switch {
	case text == "":
		return file
	case len(bytes.TrimPrefix(file, []byte(bom))) == 0:
		text = trailTitle + text
	case !bytes.HasSuffix(file, []byte("\n")):
		text = "\n" + text
	}
	return slices.Concat(file, []byte(endingLike(file, text)))
}

// endingLike gives text the line ends of a file's last whole line.
func endingLike(file []byte, text string) string {
	if i := bytes.LastIndexByte(file, '\n'); i > 0 && file[i-1] == '\r' {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// PurgeTrail returns a trail's file without the text of each entry whose event has lost its own.
func PurgeTrail(file []byte, events []*event.Event) []byte {
	purged := make(map[string]bool)
	for _, e := range events {
		if e.Content == "" {
			purged[plain(e.ID)] = true
		}
	}
	if len(purged) == 0 {
		return file
	}
	return []byte(blank(string(file), purged))
}

// blank puts purgedText in the place of some entries' quotes.
func blank(text string, ids map[string]bool) string {
	for _, p := range slices.Backward(readTrail(text)) {
		if ids[p.ID] && p.bodyStart > 0 {
			text = text[:p.bodyStart] + endingLike([]byte(text[:p.bodyEnd]), purgedText+"\n") + text[p.bodyEnd:]
		}
	}
	return text
}

const divider = "\n---\n\n"

// render writes an entry. Every line of a user's text is within a quote, so none can
// be taken for a heading or a field.
func render(e *event.Event, entry Entry) string {
	var b strings.Builder
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&b, "- %s: %s\n", name, value)
		}
	}
	at := e.Timestamp.UTC()
	fmt.Fprintf(&b, "%s## %s — %s %s\n\n", divider, at.Format(time.DateOnly), entry.Step, plain(naming.Brief(e.ID)))
	field("id", plain(e.ID))
	field("step", string(entry.Step))
	field("agent", markdown.Inline(e.Actor))
	field("time", at.Format(time.RFC3339))
	field("revision", plain(entry.Revision))
	field("authority", plain(entry.Digest))
	for _, m := range entry.Mandates {
		field("mandate", plain(m.Digest)+" of "+markdown.Code(m.Scope))
	}
	for _, c := range entry.Evidence {
		field("evidence", plain(c.String()))
	}
	field("reverses", plain(entry.Reverses))
	if entry.Step == Review {
		field("findings", strconv.Itoa(entry.Findings))
	}
	if entry.Step.isWork() {
		fmt.Fprintf(&b, "\n[!%s]\n", strings.ToUpper(string(entry.Step)))
	}
	if b.WriteByte('\n'); e.Content == "" {
		return b.String() + purgedText + "\n"
	}
	for line := range strings.SplitSeq(markdown.Block(e.Content, nil), "\n") {
		b.WriteString(strings.TrimSuffix("> "+line, " ") + "\n")
	}
	return b.String()
}

// plain leaves our ids and digests as they are, and disarms anything else in their place.
func plain(word string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_:@.-", r) {
			return r
		}
		return '-'
	}, word)
}
