package sessions

import (
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Digests holds each session's digest.
const Digests Kind[Digest] = "digests"

// Recalls holds, for the items of a session, the first few later sessions that hooks gave them to.
const Recalls Kind[map[string][]Key] = "recalled"

// Recalled notes that an item was served and, if it was for another session's prompt, for which.
func (f Folder) Recalled(id, session string) {
	key, _ := Named(id)
	f.Served(key)
	to := KeyOf(session)
	if had := Recalls.Load(f, key)[id]; session == "" || to == key || len(had) > 2 || slices.Contains(had, to) {
		return
	}
	Recalls.Update(f, key, func(all *map[string][]Key) { // a reader may have no right to write
		if *all == nil {
			*all = make(map[string][]Key)
		}
		(*all)[id] = append((*all)[id], to)
	})
}

// Has reports whether a session has a digest, even if sessions are off.
func (f Folder) Has(key Key) bool {
	return f.dir != "" && folder.FileExists(f.file(string(Digests), key))
}

// A Digest is what was said in a session, in short.
type Digest struct {
	Session   string     `json:"session"` // as its host knows it
	Exchanges []Exchange `json:"exchanges"`
}

// An Exchange is what the user wrote, and the reply that closed the work on it. Either may be empty.
type Exchange struct {
	ID        string    `json:"id"` // the same each time that the transcript is read
	Time      time.Time `json:"time"`
	Prompt    Words     `json:"prompt"`
	Reply     Words     `json:"reply"`
	Rejected  bool      `json:"rejected,omitempty"`  // the user's next words were that the reply was wrong, so it is not served
	Compacted bool      `json:"compacted,omitempty"` // the session itself no longer has it
	Purged    bool      `json:"purged,omitempty"`    // a purge cut it, so it is not read again
}

// Words are one side of an exchange.
type Words struct {
	Text  string      `json:"text"`
	Trust event.Trust `json:"trust_tier,omitempty"`
}

// ExchangeDigits is the length of an exchange's id.
const ExchangeDigits = 5

var itemID = lazy.Regexp(`(?i)^\s*` + naming.SessionItem + `([0-9a-f]{10})(?:[0-9a-f]{5}[pr])?\s*$`)

// Named returns the session that an item's id belongs to, if it has that form.
func Named(id string) (Key, bool) {
	if m := itemID().FindStringSubmatch(id); m != nil {
		return Key(strings.ToLower(m[1])), true
	}
	return "", false
}

// events returns d's prompts and replies as the index has them. Each is found by its own words,
// and less readily by those around it: a prompt by its reply, and a reply by what was asked.
func (d Digest) events(key Key) (events []*event.Event) {
	last := len(d.Exchanges) - 1
	for last > 0 && len(search.Terms(d.Exchanges[last].text())) < leastTerms {
		last-- // a parting word closes nothing
	}
	for i, x := range d.Exchanges {
		add := func(side, actor string, w Words, around ...string) {
			if len(search.Terms(strings.ReplaceAll(w.Text, purgedMark, ""))) < 2 {
				return
			}
			id := naming.SessionItem + string(key) + x.ID + side
			e := &event.Event{
				ID: id, Kind: event.Fact, Timestamp: x.Time, ValidFrom: x.Time, Seq: int64(i), Actor: actor, Content: w.Text, Trust: w.Trust,
				SourceType: naming.Session, SessionID: d.Session, Section: &event.Section{Path: string(key), Keywords: around},
			}
			if i == last {
				e.Section.Status = naming.Closing
			}
			if x.Compacted {
				e.Durability = naming.Compaction
			}
			e.Origin = &event.Origin{Place: string(key) + "#" + id, Digest: naming.Hash(w.Text+"\n"+strings.Join(around, "\n"), 12)}
			events = append(events, e)
		}
		add("p", naming.User, x.Prompt, x.Reply.Text)
		if x.Rejected {
			continue
		}
		if first := d.Exchanges[0]; i == last && i > 0 && search.Share(x.text(), first.text()) { // it closes what the session began with
			add("r", naming.Assistant, x.Reply, x.Prompt.Text, first.Prompt.Text)
		} else {
			add("r", naming.Assistant, x.Reply, x.Prompt.Text)
		}
	}
	return events
}

// leastTerms is the fewest telling words in an exchange that closes a session.
const leastTerms = 12

func (x Exchange) text() string { return x.Prompt.Text + "\n" + x.Reply.Text }
