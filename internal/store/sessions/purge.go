package sessions

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/store/folder"
	"github.com/engram9/engram9/internal/text/prose"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// Purged is the texts that have been purged from memory.
type Purged struct {
	Stones *compiler.Tombstones
	Texts  []string // as far as they are still known
}

const purgedMark = "«purged»"

// from returns text with a mark for each sentence that has a purged text.
func (p Purged) from(text string) string {
	if p.Stones.Empty() && len(p.Texts) == 0 {
		return text
	} else if p.hides(text) {
		return purgedMark
	}
	var kept strings.Builder
	for line := range strings.Lines(text) {
		for s := range prose.Sentences(line, prose.Typed) {
			if p.isIn(s) {
				s = purgedMark + s[len(strings.TrimRight(s, " \n")):]
			}
			kept.WriteString(s)
		}
	}
	if p.quotedBy(kept.String()) { // it runs over several sentences
		return purgedMark
	}
	return kept.String()
}

// maxLeadIn is how many words may have been dropped from a sentence to make a fact of it.
const maxLeadIn = 12

func (p Purged) isIn(sentence string) bool {
	words := strings.Fields(strings.TrimRight(sentence, " \n,;:!?"))
	for i := range min(len(words), maxLeadIn) {
		if rest := strings.Join(words[i:], " "); p.hides(rest) || p.hides(strings.ToUpper(rest[:1])+rest[1:]) {
			return true
		}
	}
	return p.quotedBy(sentence)
}

func (p Purged) hides(text string) bool {
	return compiler.Distinctive(text) && p.Stones.Hiding(&event.Event{Kind: event.Fact, Content: text, Timestamp: time.Unix(0, 0)}) != nil
}

func (p Purged) quotedBy(text string) bool {
	return slices.ContainsFunc(p.Texts, func(purged string) bool {
		text, purged := strings.ToLower(naming.Gist(text)), strings.ToLower(naming.Gist(purged))
		return text == purged || compiler.Distinctive(purged) && strings.Contains(text, purged)
	})
}

// censor reports whether it changed d. The reply to a purged text goes too, as it is likely to say it again.
func (d *Digest) censor(p Purged) (changed bool) {
	for i := range d.Exchanges {
		x := &d.Exchanges[i]
		if prompt := p.from(x.Prompt.Text); prompt != x.Prompt.Text {
			x.Prompt.Text, x.Reply.Text, x.Purged, changed = prompt, "", true, true
		} else if reply := p.from(x.Reply.Text); reply != x.Reply.Text {
			x.Reply.Text, x.Purged, changed = reply, true, true
		}
	}
	return changed
}

// within censors every string of a JSON value.
func (p Purged) within(value any) (_ any, changed bool) {
	one := func(v any) any {
		v, did := p.within(v)
		changed = changed || did
		return v
	}
	switch v := value.(type) {
	case string:
		kept := p.from(v)
		return kept, kept != v
	case []any:
		for i := range v {
			v[i] = one(v[i])
		}
	case map[string]any:
		for name := range v {
			v[name] = one(v[name])
		}
	}
	return value, changed
}

// censor rewrites those of a session's records that have a purged text. The folder must be locked.
func (f Folder) censor(key Key, p Purged) (err error) {
	for _, kind := range f.kinds() {
		data, _ := os.ReadFile(f.file(kind, key)) // what cannot be read is never served
		var record any
		changed := false
		if d := new(Digest); kind == string(Digests) && json.Unmarshal(data, d) == nil {
			record, changed = d, d.censor(p)
		} else if json.Unmarshal(data, &record) == nil {
			record, changed = p.within(record)
		}
		if changed {
			err = errors.Join(err, write(f.file(kind, key), record))
		}
	}
	return err
}

// Purge takes some texts out of every record, even if sessions are off, and deletes the index.
func (f Folder) Purge(p Purged) error {
	if f.dir == "" || !folder.FileExists(f.dir) {
		return nil
	}
	return f.locked(func() (err error) {
		done := make(map[Key]bool)
		for _, kind := range f.kinds() {
			for key := range f.list(kind) {
				if !done[key] {
					done[key], err = true, errors.Join(err, f.censor(key, p))
				}
			}
		}
		return errors.Join(err, f.dropIndex())
	})
}
