package rank

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/model/embedding"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/store/logfile"
	"github.com/engram9/engram9/internal/wiki/naming"
)

var now = time.Date(2026, time.June, 15, 12, 0, 0, 0, time.UTC)

type events = []event.Event

// inMemory runs view on a cache of some events. By default each is a fact about a subject of
// its own, and a day newer than the one before.
func inMemory(t *testing.T, log events, view func(*cache.Tx) error) {
	t.Helper()
	var data []byte
	for i, e := range log {
		e.Kind, e.Subject, e.Trust = cmp.Or(e.Kind, event.Fact), cmp.Or(e.Subject, "s"+e.ID), cmp.Or(e.Trust, event.T1)
		e.Timestamp = cmp.Or(e.Timestamp, now.AddDate(0, -1, i))
		line, err := json.Marshal(e)
		if err != nil {
			t.Fatal(err)
		}
		data = append(append(data, line...), '\n')
	}
	c, err := cache.Open(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	err = c.Update(t.Context(), func(tx *cache.Tx) error {
		load, err := tx.Load()
		if err != nil {
			return err
		}
		return errors.Join(load.Put(cache.File{Path: "log", Blob: event.Digest(data)}, logfile.Lines(data)), load.Finish("", func(int, int) {}))
	})
	if err = cmp.Or(err, c.View(t.Context(), view)); err != nil {
		t.Fatal(err)
	}
}

func ask(question string) Query { return Query{Question: Parse(question, now), Now: now, Limit: 8} }

func names(matches []cache.Match) (all []string) {
	for _, m := range matches {
		all = append(all, m.Name)
	}
	return all
}

// factor returns what a signal did to the named match, which is 1 if nothing.
func factor(matches []cache.Match, name, signal string) float64 {
	for _, m := range matches {
		for _, s := range m.Signals {
			if m.Name == name && s.Name == signal {
				return s.Factor
			}
		}
	}
	return 1
}

func section(id, text string, s event.Section) event.Event {
	s.Title = cmp.Or(s.Title, "Handbook")
	return event.Event{ID: id, Content: text, Section: &s}
}

func turn(id, talk, actor, text string) event.Event {
	return event.Event{ID: id, Subject: talk, SessionID: talk, Actor: actor, Content: text, Turn: true, MemoryType: event.Episodic, Page: "episodic/" + talk + ".md"}
}

func with(e event.Event, change func(*event.Event)) event.Event {
	change(&e)
	return e
}

// In each case "win" must come before "lose", because of the signal. The loser is newer, so that
// a tie would go to it.
func TestEachSignal(t *testing.T) {
	const text = "Invoices are kept in the vault"
	win, lose := event.Event{ID: "win", Content: text}, event.Event{ID: "lose", Content: text}
	padding := "Many other matters came up, such as lunch, parking, chairs, lamps, plants, badges, lockers, printers, windows, carpets, kettles, " +
		"towels, bicycles, umbrellas, posters, cables, screens, desks, shelves, doors, stairs, lifts, alarms, meters, pipes and fans. "
	scanned := func(e *event.Event) {
		e.SourceType, e.Origin, e.Code = naming.Scanned, &event.Origin{Place: "code:" + e.ID}, []event.Code{{Path: "db/db.go", Symbol: e.Section.Headings[0]}}
	}
	for _, test := range []struct {
		signal, question string
		log              events
	}{
		{"words", "invoices vault", events{win, {ID: "lose", Content: "Invoices are kept in the attic"}}},
		{"coverage", "invoices vault", events{win, {ID: "lose", Content: "Invoices are kept in the attic"}}},
		{"subject", "vault", events{{ID: "win", Subject: "vault", Content: "It is locked"}, lose}},
		{"phrase", "green button", events{{ID: "win", Content: "Press the green button, then the lamp"}, {ID: "lose", Content: "Press the button, then the green lamp"}}},
		{"passage", "invoices vault", events{
			{ID: "win", Content: padding + padding + "Invoices go into the big vault."}, {ID: "lose", Content: "Invoices go. " + padding + padding + "Into the big vault."},
		}},
		{"tells-when", "When was the vault opened?", events{{ID: "win", Content: "The vault opened on Monday"}, {ID: "lose", Content: "The vault opened on request"}}},
		{"date", "What failed on 3 March 2026?", events{
			{ID: "win", Content: "The backup failed", MemoryType: event.Episodic, ValidFrom: time.Date(2026, 3, 3, 12, 0, 0, 0, time.UTC)},
			{ID: "lose", Content: "The import failed", MemoryType: event.Episodic},
		}},
		{"linked", "invoices vault", events{
			{ID: "best", Content: text, Links: []event.Link{{Page: "semantic/near.md"}}},
			{ID: "win", Content: "Invoices have numbers", Page: "semantic/near.md"}, {ID: "lose", Content: "Invoices have owners"},
		}},
		{"code", "Where is Open defined?", events{
			with(section("win", "func Open makes a pool", event.Section{Headings: []string{"Open"}}), scanned),
			with(section("lose", "func Dial calls Open, and Open again", event.Section{Headings: []string{"Dial"}}), scanned),
		}},
		{"trust", "vault", events{win, {ID: "lose", Content: text, Trust: event.T3}}},
		{"reliability", "vault", events{win, lose, {ID: "o", Kind: event.Outcome, Subject: "swin", Targets: []string{"win"}, Result: event.Success}}},
		{"recency", "vault", events{lose, win}},
		{"untimely", "vault", events{win, {ID: "lose", Content: text, ValidTo: now.AddDate(0, 0, -1)}}},
		{"untimely", "vault", events{win, {ID: "lose", Content: text, ValidFrom: now.AddDate(0, 1, 0)}}},
		{"draft", "vault", events{section("win", text, event.Section{}), section("lose", text, event.Section{Status: "draft"})}},
		{"rejected", "vault", events{section("win", text, event.Section{}), section("lose", text, event.Section{Rejected: true})}},
		{"shelved", "vault", events{win, {ID: "lose", Content: text, Page: "archive/semantic/old.md"}}},
		{"lead", "vault", events{section("win", text, event.Section{Summary: "Storage"}), section("lose", text, event.Section{})}},
		{"heading-only", "vault", events{section("win", text, event.Section{}), section("lose", "It is locked", event.Section{Headings: []string{"Vault"}})}},
		{"repeated", "vault", events{
			section("win", text, event.Section{}),
			with(section("lose", text+" below", event.Section{}), func(e *event.Event) { e.Subject, e.Page = "doc", "semantic/doc.md" }),
			with(section("best", "The vault", event.Section{}), func(e *event.Event) { e.Subject, e.Page = "doc", "semantic/doc.md" }),
		}},
		{"context", "Where is the vault?", events{turn("q", "a", "Ann", "Where is the vault?"), turn("win", "a", "Bob", "In the cellar"), turn("lose", "a", "Ann", "Thanks a lot")}},
		{"speaker", "What does Bob keep in the vault?", events{turn("win", "a", "Bob", text), turn("lose", "b", "Ann", text)}},
		{"speaker", "What did I say of the vault?", events{turn("win", "a", "user", text), turn("lose", "b", "assistant", text)}},
		{"asks", "Where are the invoices kept?", events{turn("win", "a", "Bob", text), turn("lose", "b", "Ann", text+"?")}},
		{"conversation", "invoices cellar", events{
			turn("win", "a", "Bob", text), turn("1", "a", "Ann", "Yes"), turn("2", "a", "Bob", "Right"), turn("3", "a", "Ann", "The cellar is damp"), turn("lose", "b", "Ann", text),
		}},
	} {
		t.Run(test.signal, func(t *testing.T) {
			inMemory(t, test.log, func(tx *cache.Tx) error {
				matches, err := Best(tx, ask(test.question))
				w, l := slices.Index(names(matches), "win"), slices.Index(names(matches), "lose")
				if w < 0 || l < w || factor(matches, "win", test.signal) <= factor(matches, "lose", test.signal) {
					for _, m := range matches {
						t.Log(m.Name, m.Score, m.Signals)
					}
					t.Errorf("%q ranks %v", test.question, names(matches))
				}
				return err
			})
		})
	}
}

var vaults = events{{ID: "old", Subject: "vault", Key: "place", Content: "The vault is in the attic"},
	{ID: "new", Subject: "vault", Key: "place", Content: "The vault is in the cellar", Supersedes: []string{"old"}, Timestamp: now.AddDate(0, 0, -2)},
	{ID: "safe", Content: "The safe has a dial"}}

func TestWhatMayMatch(t *testing.T) {
	inMemory(t, vaults, func(tx *cache.Tx) error {
		current, then, past := ask("vault"), ask("vault"), ask("vault")
		then.AsOf, past.Past = now.AddDate(0, 0, -5), true
		for i, want := range [][]string{{"new"}, {"old"}, {"new", "old"}} {
			if matches, err := Best(tx, []Query{current, then, past}[i]); err != nil || !slices.Equal(names(matches), want) || matches[0].Score != 1 {
				t.Errorf("got %v and %v, want %v", names(matches), err, want)
			}
		}
		return nil
	})
}

func TestMeaningAndPathFindWhatHasNoneOfTheWords(t *testing.T) {
	inMemory(t, vaults, func(tx *cache.Tx) error {
		safe, err := Best(tx, ask("safe"))
		if err != nil {
			return err
		}
		q := ask("vault")
		among, amongErr := Among(tx, q, []int32{safe[0].Doc})
		if !slices.Equal(names(among), []string{"safe"}) || among[0].Signals[0].Name != "path" {
			t.Errorf("among one document: %+v", among)
		}
		q.Near = NearOf([]embedding.Neighbour{{Doc: safe[0].Doc, Likeness: 0.8}})[0]
		fused, err := Best(tx, q)
		if len(fused) != 2 || factor(fused, "safe", "meaning") == 1 {
			t.Errorf("by meaning too: %+v", fused)
		}
		for likeness, want := range map[float64]string{0.12: "", 0.2: "loose", 0.6: "sure"} {
			q = ask("strongbox")
			q.Near = NearOf([]embedding.Neighbour{{Doc: safe[0].Doc, Likeness: likeness}})[0]
			got := ""
			if found, _ := Best(tx, q); len(found) > 0 {
				got = map[bool]string{true: "loose", false: "sure"}[Loose(found[0])]
			}
			if got != want {
				t.Errorf("at a likeness of %v the match is %q", likeness, got)
			}
		}
		return errors.Join(amongErr, err)
	})
}

func TestANameAloneFindsItsSpeaker(t *testing.T) {
	inMemory(t, events{turn("his", "a", "Bob", "The vault is full"), turn("hers", "b", "Ann", "The attic is empty")}, func(tx *cache.Tx) error {
		matches, err := Best(tx, ask("Bob"))
		if !slices.Equal(names(matches), []string{"his"}) || factor(matches, "his", "name") == 1 {
			t.Errorf("got %+v", matches)
		}
		return err
	})
}

func TestAWordIsAsRareInEachOfTwoStores(t *testing.T) {
	small := events{{ID: "a", Content: "The vault is full"}}
	large := events{{ID: "b", Content: "The vault is full"}, {ID: "c", Content: "The attic is empty"}, {ID: "d", Content: "The cellar is damp"}}
	inMemory(t, small, func(first *cache.Tx) error {
		inMemory(t, large, func(second *cache.Tx) error {
			words := func(tx *cache.Tx, others ...*cache.Index) float64 {
				q := ask("vault")
				q.Others = others
				matches, err := Best(tx, q)
				if err != nil {
					t.Fatal(err)
				}
				return matches[0].Signals[0].Factor
			}
			if a, b := words(first, second.Index), words(second, first.Index); math.Abs(a-b) > 1e-9 || words(first) >= words(second) {
				t.Errorf("together it scores %v and %v, and apart %v and %v", a, b, words(first), words(second))
			}
			return nil
		})
		return nil
	})
}
