package judge

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/judge/conversation"
	"github.com/engram9/engram9/internal/judge/distill"
	"github.com/engram9/engram9/internal/judge/work"
	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/store"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/sessions"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// A Capture keeps the digest of a session, and records what is durable in it.
type Capture struct {
	Transcript, Session         string
	Ended, Compacting, Headless bool
	Work                        bool        // keep its steps and fixes too
	Model                       model.Model // that picks the facts; nil for the built-in rules
}

// bookmarks holds how far each of a session's transcripts has been read, by a hash of its path.
const bookmarks sessions.Kind[map[string]bookmark] = "read"

type bookmark struct {
	transcript.Bookmark
	conversation.Thread
}

// Run reads only what the transcript has gained since the last run.
func (c Capture) Run(ctx context.Context, call *store.Call) (r report.Distilled, err error) {
	var kept sessions.Folder
	var replay *work.Replay
	digester := conversation.Digester{Session: c.Session, Now: time.Now()}
	if err := call.Hold(func(st *store.Store) error {
		kept, digester.Redactor = sessions.Of(st.Folder), st.Redactor()
		replay = replayOf(ctx, st, c.Work, cmp.Or(c.Session, c.Transcript))
		return nil
	}); err != nil {
		return r, err
	}
	key, path := sessions.KeyOf(cmp.Or(c.Session, c.Transcript)), naming.Hash(c.Transcript, 12)
	if kept.Forgotten(key) {
		return r, nil
	}
	mark := bookmarks.Load(kept, key)[path]
	var distiller distill.Distiller
	if c.Ended { // the replies that were read before may hold lessons
		for _, m := range conversation.Messages(sessions.Digests.Load(kept, key)) {
			if m.Role == transcript.Assistant && mark.Offset > 0 {
				distiller.Add(m)
			}
		}
	}
	typed := transcript.Typed(c.Transcript)
	digester.Thread = mark.Thread
	err = c.read(call, &mark.Bookmark, func(part []transcript.Message) error {
		for _, m := range part {
			m = typed(m)
			m.Conversation, m.Headless = cmp.Or(c.Session, m.Conversation), m.Headless || c.Headless
			if m.Role != transcript.Tool {
				m = input.WithoutSecrets(m)
			}
			digester.Add(m)
			replay.Add(m)
			m.Fetched = digester.SecondHand
			distiller.Add(m)
		}
		return ctx.Err()
	})
	if err = cmp.Or(err, replay.Flush()); err != nil {
		return r, err
	}
	digests := digester.Digests()
	recurring, err := keepDigests(ctx, call, kept, digests)
	if err == nil && c.Compacting && len(sessions.Digests.Load(kept, key).Exchanges) > 0 {
		err = sessions.Digests.Update(kept, key, func(d *sessions.Digest) {
			for i := range d.Exchanges {
				d.Exchanges[i].Compacted = true
			}
		})
	}
	var said []transcript.Message // a model reads no more than a digest has
	for _, d := range digests {
		if whole := sessions.Digests.Load(kept, sessions.KeyOf(d.Session)); whole.Session != "" {
			d = whole
		}
		if c.Model != nil {
			said = append(said, conversation.Messages(d)...)
		}
	}
	talk := conversation.Talk{ID: c.Session, Ended: c.Ended, Findings: append(distiller.Findings(), recurring...)}
	if len(talk.Findings)+len(said) > 0 {
		var failure error
		r, failure = Distill{Talk: talk, Model: c.Model}.record(ctx, call, said)
		err = errors.Join(err, failure)
	}
	if r.Messages = distiller.Messages; err != nil || r.Messages == 0 {
		return r, err
	}
	mark.Thread = digester.Thread
	return r, bookmarks.Update(kept, key, func(marks *map[string]bookmark) {
		if *marks == nil {
			*marks = make(map[string]bookmark)
		}
		(*marks)[path] = mark
	})
}

// read passes on the messages after mark, a part at a time. A file that is not in lines is read whole each time.
func (c Capture) read(call *store.Call, mark *transcript.Bookmark, visit func([]transcript.Message) error) error {
	f, err := os.Open(c.Transcript)
	if err != nil {
		return fault.Usage("%w", fault.Pathless(err))
	}
	defer f.Close()
	if transcript.InLines(f) {
		return mark.ReadOn(f, visit)
	}
	if limit := textfile.PlainText.MiB; textfile.Size(f) > limit<<20 {
		return fault.Usage("over the limit of %d MiB for a transcript that is not one record a line", limit)
	}
	var all []transcript.Message
	labelled := func(text string) []transcript.Message { // with no speakers, it is nobody's word
		if transcript.IsSpecStory([]byte(text)) {
			return transcript.SpecStory(c.Transcript, text)
		}
		messages, _ := transcript.Chat(text)
		return messages
	}
	notices, err := input.Conversation{Reader: f}.Read(labelled, func(m transcript.Message) { all = append(all, m) })
	for _, n := range notices {
		call.Notify(n)
	}
	if err != nil {
		return err
	}
	return visit(all)
}

// keepDigests adds to the digests of some sessions, and returns what now recurs across sessions.
func keepDigests(ctx context.Context, call *store.Call, kept sessions.Folder, digests []sessions.Digest) (recurring []distill.Finding, err error) {
	var fresh []sessions.Digest
	for _, d := range digests {
		err = errors.Join(err, sessions.Digests.Update(kept, sessions.KeyOf(d.Session), func(had *sessions.Digest) {
			news := slices.DeleteFunc(slices.Clone(d.Exchanges), func(x sessions.Exchange) bool {
				return x.Prompt.Trust != event.T1 || slices.ContainsFunc(had.Exchanges, func(old sessions.Exchange) bool { return old.ID == x.ID })
			})
			had.Session, fresh = d.Session, append(fresh, sessions.Digest{Session: d.Session, Exchanges: news})
			conversation.Merge(had, d.Exchanges...)
		}))
	}
	if err = errors.Join(err, kept.Tidy()); err != nil || len(fresh) == 0 {
		return nil, err
	}
	err = call.Read(ctx, func(st *store.Store, tx *cache.Tx) error {
		return st.InView(ctx, tx, func(layers store.Layers) error {
			return kept.Read(ctx, layers.Logs(), false, func(index *cache.Tx) (err error) {
				if index != nil {
					recurring, err = conversation.Recurring(kept, index, fresh)
				}
				return err
			})
		})
	})
	return recurring, err
}

// ForgetSession deletes the digest that has an item, with all else that is kept of that session.
func ForgetSession(call *store.Call, id string) (r report.Forgotten, err error) {
	key, _ := sessions.Named(id)
	err = call.Hold(func(st *store.Store) error {
		kept := sessions.Of(st.Folder)
		if r.Already = kept.Forgotten(key); !r.Already && !kept.Has(key) {
			return fault.New("%w %q", cache.ErrUnknownID, id).Next(`"engram9 recall" searches by words, and shows ids`)
		}
		r.Forgotten, r.Revived = []fact.Ref{{ID: id, Text: "the digest of its session"}}, []fact.Ref{}
		return kept.Forget(key)
	})
	return r, err
}
