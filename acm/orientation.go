package acm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/markdown"
)

const (
	draftBegins = `<!-- Drafted by "engram9 acm orient", which replaces all from here to its end mark. -->`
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
	draft := draftBegins + "\n\n## Lately in the trail\n\n" + list(recent) + "\n## What the next runs should test\n\n" + list(queue) + "\n" + draftEnds
	before, rest, _ := strings.Cut(string(file), draftBegins)
	_, after, found := strings.Cut(rest, draftEnds)
	if !found {
		before = cmp.Or(strings.TrimRight(string(file), "\r\n"), "# Orientation") + endingLike(file, "\n\n")
		if after = endingLike(file, "\n"); rest != "" { // its end mark is lost, so all that follows is someone's
			before = strings.Replace(before, draftBegins, "", 1)
		}
	}
	return []byte(before + endingLike(file, draft) + after), queue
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
