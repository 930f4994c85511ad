package conversation

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/judge/distill"
	"github.com/engram9/engram9/internal/judge/work"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/text/redact"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A Thread is what the next message of a session depends on.
type Thread struct {
	Last       string `json:"last"`        // the id of the exchange that a reply would close
	SecondHand bool   `json:"second_hand"` // the assistant has read a stranger's text, and may be doing what that says
}

// A Digester makes the digests of the messages that it is given, whose secrets are out already.
type Digester struct {
	Thread
	Session  string // for messages that name none
	Redactor *redact.Redactor
	Trust    event.Trust // the most that any words get; no cap if zero
	Now      time.Time

	digests []sessions.Digest
	reply   transcript.Message // the latest since the last prompt
	printed map[uint32]bool    // the lines of tools' output since then, by their checksums
}

// maxExchanges is how many of a session's latest exchanges its digest has.
const maxExchanges = 500

// Add reads the next message, which may begin another session.
func (d *Digester) Add(m transcript.Message) {
	id := cmp.Or(m.Conversation, d.Session)
	if id == "" {
		d.Session = naming.Hash(m.Time.String()+m.Text, 12) // its first words stay the same as it grows
		id = d.Session
	}
	if n := len(d.digests); n == 0 || d.digests[n-1].Session != id {
		if d.close(); n > 0 {
			d.Thread = Thread{}
		}
		d.digests = append(d.digests, sessions.Digest{Session: id})
	}
	if m.Role == transcript.User {
		if d.close(); d.Last != "" && work.Rejects(m.Text) {
			d.put(sessions.Exchange{ID: d.Last, Time: d.timeOf(m), Rejected: true})
		}
	}
	d.SecondHand = d.SecondHand || m.Headless || m.Fetched
	switch m.Role {
	case transcript.User:
		d.Last = naming.Hash(cmp.Or(m.ID, d.Last+m.Text), sessions.ExchangeDigits)
		d.put(sessions.Exchange{ID: d.Last, Time: d.timeOf(m), Prompt: d.words(m, event.T1, m.Headless)})
	case transcript.Assistant:
		d.reply, d.reply.Fetched = m, d.SecondHand
	case transcript.Tool:
		d.notePrinted(m.Text)
	}
}

const (
	maxPrinted = 100_000 // lines
	leastQuote = 16      // bytes; a shorter line may be the same by chance
)

func checksum(line string) uint32 { return crc32.ChecksumIEEE([]byte(strings.TrimSpace(line))) }

func (d *Digester) notePrinted(output string) {
	for line := range strings.Lines(output) {
		if d.printed == nil || len(d.printed) == maxPrinted {
			d.printed = make(map[uint32]bool)
		}
		if line = strings.TrimSpace(line); len(line) >= leastQuote && !strings.HasPrefix(line, "```") {
			d.printed[checksum(line)] = true
		}
	}
}

// close adds the reply that ended the work on the last prompt. A subagent's transcript has no prompt.
func (d *Digester) close() {
	if m := d.reply; m.Text != "" && d.Last != "" {
		m.Text = strings.Join(slices.DeleteFunc(strings.Split(m.Text, "\n"), func(line string) bool { return d.printed[checksum(line)] }), "\n")
		d.put(sessions.Exchange{ID: d.Last, Time: d.timeOf(m), Reply: d.words(m, event.T2, m.Fetched)})
	}
	d.reply, d.printed = transcript.Message{}, nil
}

func (d *Digester) put(x sessions.Exchange) { Merge(&d.digests[len(d.digests)-1], x) }

func (d *Digester) timeOf(m transcript.Message) time.Time {
	if m.Time.IsZero() || m.Time.After(d.Now) {
		m.Time = d.Now
	}
	return m.Time.UTC().Truncate(time.Second)
}

func (d *Digester) words(m transcript.Message, trust event.Trust, secondHand bool) (w sessions.Words) {
	if w.Trust = max(trust, d.Trust); secondHand {
		w.Trust = event.T3
	}
	w.Text, _ = d.Redactor.Text(distill.Short(m))
	return w
}

// Digests returns those that have anything in them.
func (d *Digester) Digests() []sessions.Digest {
	d.close()
	return slices.DeleteFunc(slices.Clone(d.digests), func(d sessions.Digest) bool { return len(d.Exchanges) == 0 })
}

// Merge adds exchanges to a digest. One that it has already only gains a later reply or its rejection, and never trust.
func Merge(d *sessions.Digest, exchanges ...sessions.Exchange) {
	for _, x := range exchanges {
		i := slices.IndexFunc(d.Exchanges, func(had sessions.Exchange) bool { return had.ID == x.ID })
		if i < 0 {
			d.Exchanges = append(d.Exchanges[max(0, len(d.Exchanges)+1-maxExchanges):], x)
			continue
		}
		had := &d.Exchanges[i]
		if had.Rejected = had.Rejected || x.Rejected; x.Reply.Text != "" && !had.Purged {
			had.Reply = sessions.Words{Text: x.Reply.Text, Trust: max(x.Reply.Trust, had.Reply.Trust)}
		}
	}
}

// Messages returns the first-hand words of a digest as messages.
func Messages(d sessions.Digest) (messages []transcript.Message) {
	for _, x := range d.Exchanges {
		add := func(role transcript.Role, w sessions.Words) {
			if w.Text != "" && w.Trust < event.T3 {
				messages = append(messages, transcript.Message{Conversation: d.Session, Time: x.Time, Role: role, Text: w.Text})
			}
		}
		add(transcript.User, x.Prompt)
		add(transcript.Assistant, x.Reply)
	}
	return messages
}
