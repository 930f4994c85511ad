package follow

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/engram9/engram9/acm"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/trail"
	"github.com/engram9/engram9/internal/text/textfile"
)

// An audit trail is followed as its file will be once the log has extended it, entry by entry.

var maxTrail = textfile.Limit{MiB: 32, Of: "a followed trail"}

// compareTrails finds the trails for which the team's log has changed.
func (u *update) compareTrails() error {
	if len(u.others) == 0 {
		return nil
	}
	events, err := u.others[0].Log.Records(event.Trail)
	u.logged = make(map[string][]*event.Event)
	for _, e := range events {
		if entry, ok := acm.EntryOf(e); ok && entry.Step != acm.Interpretation {
			name := path.Join(entry.Scope, acm.Folder, acm.TrailFile)
			u.logged[name] = append(u.logged[name], e)
		}
	}
	digests := make(map[string]string)
	for name, events := range u.logged {
		var list strings.Builder
		for _, e := range events {
			fmt.Fprintln(&list, e.ID, len(e.Content))
		}
		digests[name] = shortHash(list.String())
	}
	if !maps.Equal(digests, u.now.Logged) {
		u.changed = slices.AppendSeq(slices.AppendSeq(u.changed, maps.Keys(digests)), maps.Keys(u.now.Logged))
		u.now.Logged, u.now.GitIndex = digests, unsure // so that the documents are listed again
	}
	return err
}

// withLogged adds to the tracked files the trails that only the log has yet.
func (u *update) withLogged(tracked []string) []string {
	for name := range u.logged {
		if i, found := slices.BinarySearch(tracked, name); !found {
			tracked = slices.Insert(tracked, i, name)
		}
	}
	return tracked
}

// readDocument returns nil if there is no regular file, since a link may lead anywhere.
func (u *update) readDocument(name string) (data []byte, err error) {
	exists := filepath.IsLocal(name) && stampOf(u.onDisk(name)) != (stamp{})
	switch {
	case exists && !trail.Is(name):
		return maxFile.ReadFile(u.onDisk(name))
	case exists:
		if data, err = maxTrail.ReadFile(u.onDisk(name)); err != nil {
			return nil, err
		}
	}
	if text, unfit := textfile.Decode(data); unfit == nil {
		data = []byte(text)
	}
	return acm.ExtendTrail(data, u.logged[name])
}

// trailSections reads the entries that stand.
func (u *update) trailSections(name string, data []byte) (all []*event.Event) {
	seen := make(map[string]bool)
	for _, r := range acm.Records(data) {
		_, sections, _ := u.documentSections(name, []byte("# Audit trail\n\n## "+r.Title+"\n\n"+r.Text+"\n"))
		for _, e := range sections {
			e.Source, e.Section.Line = fmt.Sprintf("%s:%d", name, r.Line), r.Line
			if e.Actor, e.ValidFrom, e.Trust = r.Agent, r.Time, event.T2; !seen[e.ID] {
				seen[e.ID], all = true, append(all, e)
			}
		}
	}
	return all
}
