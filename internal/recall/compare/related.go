package compare

import (
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// related returns the events of log that must be folded with the changed events
// and files for their beliefs and pages to come out right.
func related(log, changed []*event.Event, files []FileChange) []*event.Event {
	movable := movablePages(slices.Concat(log, changed))
	ties := func(e *event.Event) []string {
		all := ties(e)
		for _, l := range e.Links {
			if movable[l.Page] {
				all = append(all, "page "+l.Page)
			}
		}
		return all
	}
	holders := make(map[string][]int)
	for i, e := range log {
		for _, tie := range ties(e) {
			holders[tie] = append(holders[tie], i)
		}
	}
	var queue []string
	for _, e := range changed {
		queue = append(queue, ties(e)...)
	}
	for _, f := range files {
		queue = append(queue, "page "+naming.Unarchived(strings.TrimPrefix(f.Path, wikiFolder)))
	}
	var found []*event.Event
	for taken := make([]bool, len(log)); len(queue) > 0; queue = queue[1:] {
		for _, i := range holders[queue[0]] {
			if !taken[i] {
				taken[i], found, queue = true, append(found, log[i]), append(queue, ties(log[i])...)
			}
		}
		delete(holders, queue[0])
	}
	return found
}

// ties names all through which an event can affect another in the fold.
func ties(e *event.Event) []string {
	var all []string
	for _, name := range slices.Concat([]string{e.ID}, e.Supersedes, e.SupersededBy, e.MayReplace, e.Targets, e.Sources) {
		all = append(all, "id "+naming.BareID(name))
	}
	if e.OnPage() {
		slug, page := naming.Home(e)
		all = append(all, "subject "+slug, "page "+naming.Unarchived(page))
	}
	return all
}
