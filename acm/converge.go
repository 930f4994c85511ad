package acm

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/wording"
)

// Convergence says whether a scope's work is done. That it is not is no failure.
type Convergence struct {
	Converged bool     `json:"converged"`
	Queue     []string `json:"queue"`   // the open items
	Waiting   []string `json:"waiting"` // why it has not converged
}

func (u *auditor) converge(queue []string, hasQueue bool) Convergence {
	c := Convergence{Queue: append([]string{}, queue...), Waiting: []string{}}
	if !hasQueue {
		c.Waiting = append(c.Waiting, OrientationFile+" has no work queue (\"engram9 acm orient\" drafts one)")
	} else if len(queue) > 0 {
		c.Waiting = append(c.Waiting, "the queue has "+wording.Count(len(queue), "open item"))
	}
	if why := u.unreviewed(); why != "" {
		c.Waiting = append(c.Waiting, why)
	}
	c.Converged = len(c.Waiting) == 0
	return c
}

// unreviewed says why the work as it stands has no clean review, or is "".
func (u *auditor) unreviewed() string {
	a, trail := u.Authority, u.trail
	own := func(review passage) bool {
		return review.Agent == "" || slices.ContainsFunc(trail, func(p passage) bool { return p.works && strings.EqualFold(p.Agent, review.Agent) })
	}
	why := "nobody has reviewed the work"
	for i, review := range slices.Backward(trail) {
		switch {
		case review.Step != Review, review.ID != "" && slices.ContainsFunc(trail, func(p passage) bool { return p.Reverses == review.ID }):
			continue
		case own(review):
			why = "nobody but those who did the work is named as its reviewer"
			continue
		case !review.bar || !review.examined || !review.counted:
			return "the last review does not name its quality bar, what was examined and how many findings it has"
		case review.Findings > 0:
			return "the last review has " + wording.Count(review.Findings, "finding")
		case a.Err() != nil || review.Digest != a.Digest() && (review.ID != "" || review.Digest != ""):
			return "the last review was not under the mandate in force"
		}
		for j, p := range trail {
			if p.works && (j > i || review.ID != "" && p.Time.After(review.Time)) {
				return "there has been work since the last review"
			}
		}
		if u.ChangedSince == nil {
			return ""
		}
		switch files := u.ChangedSince(Reviewed{strings.Trim(review.Revision, "`"), textOf(u.source, trail, i)}); {
		case len(files) > 1:
			return files[0] + " and " + wording.Count(len(files)-1, "other file") + " have changed since the last review"
		case len(files) == 1:
			return files[0] + " has changed since the last review"
		}
		return ""
	}
	return why
}

// The file that holds the work queue, within Folder, and its older name.
const (
	OrientationFile = "orientation.md"
	RetrospectFile  = "retrospect.md"
)

var (
	queueHeading = lazy.Regexp(`(?i)next runs? should|\bwork[ -]queue\b|next (moves|steps)|open (items|work)|^\W*(queue|backlog|to[ -]?do)\W*$`)
	listItem     = lazy.Regexp(`^([-*+]|\d+[.)])(\s+|$)(\[ \]\s*)?`)
	noWork       = lazy.Regexp(`(?i)^[^\pL\pN]*(none|n/a|nothing( left| to do| remains| queued)?|((the )?(work )?queue is )?empty|no (open )?(items|work))?[^\pL\pN]*$`)
	comment      = lazy.Regexp(`(?s)<!--.*?-->`)
)

// readQueue returns the open items of an orientation's work queue, and whether it has a
// section for one. Ticked and struck items are done. In a section with no list, any
// words but "none" and its like are work.
func readQueue(text string) (open []string, found bool) {
	var section []string
	depth, fence := 0, "" // of the queue's heading, while under it
	end := func() { open, section, depth = append(open, openItems(section)...), nil, 0 }
	text = strings.ReplaceAll(text, "\u00a0", " ")
	lines := strings.Split(comment().ReplaceAllString(text, ""), "\n")
	for i, line := range lines {
		fence = markdown.FenceAfter(fence, line)
		level := 0
		if fence == "" {
			level = headingLevel(lines[i:])
		}
		if level > 0 && level <= depth {
			end()
		}
		if depth > 0 {
			section = append(section, line)
		} else if level > 0 && queueHeading().MatchString(line) {
			depth, found = level, true
		}
	}
	end()
	return open, found
}

// headingLevel returns that of the first line, or 0 if it is no heading.
func headingLevel(lines []string) int {
	line := strings.TrimSpace(lines[0])
	if title := strings.TrimLeft(line, "#"); title != line && strings.HasPrefix(title, " ") {
		return len(line) - len(title)
	}
	// Only the queue's own heading may be underlined: an item above a rule looks the same.
	if len(lines) > 1 && len(lines[1]) > 2 && strings.Trim(lines[1], "=- ") == "" && !listItem().MatchString(line) && queueHeading().MatchString(line) {
		return 2
	}
	return 0
}

func openItems(section []string) []string {
	var items, prose []string
	margin := -1
	for _, line := range section {
		text := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch bullet := listItem().FindString(text); {
		case bullet != "" && (margin < 0 || indent <= margin || strings.Contains(bullet, "[")):
			if items = append(items, text[len(bullet):]); margin < 0 {
				margin = indent
			}
		case !noWork().MatchString(text):
			prose = append(prose, strings.TrimLeft(text, "# "))
		}
	}
	if items == nil {
		return prose[:min(len(prose), 1)]
	}
	return slices.DeleteFunc(items, func(item string) bool {
		return strings.HasPrefix(strings.ToLower(item), "[x]") || strings.HasPrefix(item, "~~") || noWork().MatchString(item)
	})
}
