package acm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
)

const (
	// DraftBegins marks where the part of an orientation that [Orient] wrote begins.
	DraftBegins = `<!-- Drafted by "engram9 acm orient", which replaces all from here to its end mark. -->`
	draftEnds   = "<!-- End of the draft. -->"

	recentEntries = 10
	longestItem   = 300 // in characters
)

// Orient returns an orientation's file with a new draft in it, from the entries of a trail
// and the open intentions, and the draft's work queue. What people wrote around it stays.
func Orient(file []byte, records []Record, intentions []string) (_ []byte, queue []string) {
	queue = slices.Concat([]string{}, leftOpen(records), intentions)
	var recent []string
	for _, r := range slices.Backward(records[max(0, len(records)-recentEntries):]) {
		if r.ID == "" {
			recent = append(recent, r.Title)
		} else {
			recent = append(recent, fmt.Sprintf("%.10s, %s by %s: %s", instant(r.Time), r.Step, r.Agent, markdown.Literal(r.Text)))
		}
	}
	draft := DraftBegins + "\n\n## Lately in the trail\n\n" + list(recent) + "\n## What the next runs should test\n\n" + list(queue) + "\n" + draftEnds
	before, rest, _ := strings.Cut(string(file), DraftBegins)
	_, after, found := strings.Cut(rest, draftEnds)
	if !found {
		before = cmp.Or(strings.TrimRight(string(file), "\r\n"), "# Orientation") + endingLike(file, "\n\n")
		if after = endingLike(file, "\n"); rest != "" { // its end mark is lost, so all that follows is someone's
			before = strings.Replace(before, DraftBegins, "", 1)
		}
	}
	return []byte(before + endingLike(file, draft) + after), queue
}

var draftItem = lazy.Regexp(`(?m)^(- (?:\d{4}-\d\d-\d\d, \w+ by .*?: )?)([^\r\n]+)`)

// PurgeDraft returns an orientation's file without the items of its draft that quote any of
// some texts. An item may be a part of one, cut short and marked up anew, so words are compared.
func PurgeDraft(file []byte, texts []string) []byte {
	before, rest, _ := strings.Cut(string(file), DraftBegins)
	draft, after, found := strings.Cut(rest, draftEnds)
	if !found {
		return file
	}
	var purged []string
	for _, text := range texts {
		purged = append(purged, wordsOf(text), wordsOf(markdown.Literal(text)), wordsOf(markdown.Literal(markdown.Block(text, nil))))
	}
	draft = draftItem().ReplaceAllStringFunc(draft, func(line string) string {
		parts := draftItem().FindStringSubmatch(line)
		item := wordsOf(markdown.Literal(parts[2]))
		quotes := func(text string) bool {
			return item != " " && text != " " && (strings.Contains(text, item) || strings.HasPrefix(item+" ", text+" "))
		}
		if slices.ContainsFunc(purged, quotes) {
			return parts[1] + purgedText
		}
		return line
	})
	return []byte(before + DraftBegins + draft + draftEnds + after)
}

// wordsOf returns a text's words, with a space before each.
func wordsOf(text string) string {
	return " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), " ")
}

// leftOpen returns the findings of the last review, and the next steps that the last entry lists.
func leftOpen(records []Record) (open []string) {
	for _, r := range slices.Backward(records) {
		if r.Step != Review {
			continue
		}
		_, findings, _ := strings.Cut(r.Text, "Findings:\n")
		findings, _, _ = strings.Cut(strings.TrimSpace(findings), "\n\n")
		if open = openItems(strings.Split(findings, "\n")); len(open) == 0 && r.Findings > 0 {
			open = []string{"The findings of " + r.Title}
		}
		break
	}
	if len(records) > 0 {
		next, _ := readQueue(records[len(records)-1].Text)
		open = append(open, next...)
	}
	for i := range open {
		open[i] = markdown.Literal(open[i])
	}
	return open
}

func list(items []string) string {
	var text strings.Builder
	for _, item := range items {
		line := []rune(strings.Join(strings.Fields(item), " "))
		if len(line) > longestItem {
			line = append(line[:longestItem], '…')
		}
		text.WriteString("- " + markdown.Inline(string(line)) + "\n")
	}
	return cmp.Or(text.String(), "None.\n")
}
