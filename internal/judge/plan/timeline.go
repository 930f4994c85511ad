package plan

import (
	"slices"
	"sort"
	"time"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// A timeline is the beliefs that have held one key.
type timeline struct {
	all     []*compiler.Belief // by when they began
	holders []*compiler.Belief // includes all that are current

	// The first spared holders are known to be values that one input gives for
	// one date, so that its other values need not look at each again.
	spared   int
	sparedBy *input
	sparedAt time.Time
}

func (t *timeline) add(b *compiler.Belief) {
	t.all, t.holders = slices.Insert(t.all, t.after(b.From), b), append(t.holders, b)
}

// move puts b, which has come to begin earlier, in its place.
func (t *timeline) move(b *compiler.Belief) {
	t.all = slices.DeleteFunc(t.all, func(other *compiler.Belief) bool { return other == b })
	t.all = slices.Insert(t.all, t.after(b.From), b)
}

// after returns the place in all of the first belief to begin after a date.
func (t *timeline) after(date time.Time) int {
	return sort.Search(len(t.all), func(i int) bool { return t.all[i].From.After(date) })
}

// maxOverlap is how many values may come and go while an earlier one still holds.
const maxOverlap = 100

// heldAt returns the beliefs that held at a date, latest first.
func (t *timeline) heldAt(date time.Time) (held []*compiler.Belief) {
	over := 0
	for _, b := range slices.Backward(t.all[:t.after(date)]) {
		if heldAt(b, date) {
			held = append(held, b)
		} else if over++; over > maxOverlap {
			break
		}
	}
	return held
}

func heldAt(b *compiler.Belief, date time.Time) bool {
	return b.Status != compiler.Retracted && !b.From.After(date) && (b.To.IsZero() || b.To.After(date))
}

// current returns the current holders, parted into those that in gives for a
// date and the others. Some of the first may have been replaced since.
func (t *timeline) current(in *input, date time.Time) (given, others []*compiler.Belief) {
	if t.sparedBy != in || !t.sparedAt.Equal(date) {
		t.spared, t.sparedBy, t.sparedAt = 0, in, date
	}
	rest := Filter(t.holders[t.spared:], (*compiler.Belief).IsCurrent)
	given = t.holders[:t.spared]
	for _, b := range rest {
		if in.gives(b, date) {
			given = append(given, b)
		} else {
			others = append(others, b)
		}
	}
	t.spared, t.holders = len(given), append(given, others...)
	return given, others
}

// An input is the values that arrive together: the files of one ingest, or the
// sentences of one text. Their order does not say which is newer, so only a later
// date lets one of them replace another. A nil input holds none.
type input struct {
	values map[value]bool
	dates  map[string]time.Time // of those that have been drafted, by id
}

// A value is a statement of an input. Its slug and key are empty until it is placed,
// unless the writer gave them, and its date is zero if it has none.
type value struct {
	slug, key, gist string
	date            time.Time
}

// BeginInput starts an input, which lasts until the function returned is called.
// All of its values are given to [Facts.Expect] before any is planned, since one that
// is already current must also be safe from those that come before it.
func (f *Facts) BeginInput() (end func()) {
	f.input = &input{values: make(map[value]bool), dates: make(map[string]time.Time)}
	return func() { f.input = nil }
}

// Expect adds e to the values of the input, if one has begun.
func (f *Facts) Expect(e *event.Event) {
	if f.input == nil {
		return
	}
	v := value{key: naming.Key(e.Key), gist: naming.Gist(e.Content), date: e.ValidFrom.UTC()}
	if e.Subject != "" {
		v.slug = naming.Slug(e.Subject)
	}
	f.input.values[v] = true
}

func (in *input) add(e *event.Event) {
	if in != nil {
		in.dates[e.ID] = e.ValidFrom
	}
}

// gives reports whether the input says what b does, with that date.
func (in *input) gives(b *compiler.Belief, date time.Time) bool {
	return in != nil && slices.ContainsFunc(b.Statements, func(s compiler.Statement) bool { return in.says(b.Slug, b.Key, s.Content, date) })
}

// has reports whether e is a value of the input for a date, or says the same as one.
func (in *input) has(e *event.Event, date time.Time) bool {
	if in == nil {
		return false
	} else if own, drafted := in.dates[e.ID]; drafted {
		return own.Equal(date) || own.IsZero() || date.IsZero()
	}
	return in.says(naming.Slug(e.Subject), e.Key, e.Content, date)
}

func (in *input) says(slug, key, text string, date time.Time) bool {
	key, gist, date := naming.Key(key), naming.Gist(text), date.UTC()
	return in.values[value{slug, key, gist, date}] || in.values[value{slug, "", gist, date}] ||
		in.values[value{"", key, gist, date}] || in.values[value{"", "", gist, date}]
}
