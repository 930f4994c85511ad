package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// A question is about one item of the inbox, or about all its credit.
type question struct {
	offers []fact.Offer
	answer answer
	edited string // the person's own words, if they gave any
}

// askAboutInbox goes through the inbox, and writes nothing until the person has agreed to the whole.
func (s *session) askAboutInbox(ctx context.Context, store *memory.Store, keys keyboard, sel memory.Selection) error {
	in, err := store.Inbox(ctx)
	if s.log.endProgress(); err != nil {
		return err
	}
	var questions []question
	for _, group := range groupOffers(in.Items) {
		if o := &group[0]; o.Editable && cmp.Or(sel.To, o.To) != o.To {
			o.To, o.Replaces, o.Caution = sel.To, nil, ""
		}
		if o := group[0]; cmp.Or(sel.To, o.To) == o.To {
			questions = append(questions, question{offers: group})
		}
	}
	if len(questions) == 0 {
		return s.report(in, func() { describeShared(s.out, report.Shared{}) })
	}
	if err := keys.review(ctx, questions, sel.All); err != nil {
		return err
	}
	wanted, unwanted := chosen(questions, share), chosen(questions, dismiss)
	if len(unwanted.IDs) > 0 { // first, since sharing one item can take others out of the inbox
		r, err := store.Dismiss(ctx, unwanted)
		if s.log.endProgress(); err != nil {
			return err
		}
		describeDismissed(s.out, r)
	}
	if wanted.To = sel.To; len(wanted.IDs) > 0 {
		r, err := store.Share(ctx, wanted)
		if s.log.endProgress(); err != nil {
			return err
		}
		describeShared(s.out, r)
	}
	if in, err = store.Inbox(ctx); len(in.Items) > 0 {
		s.out.line("%s left in the inbox.", wording.Count(len(in.Items), "item"))
	}
	return cmp.Or(err, s.out.err)
}

// chosen returns the items that were given an answer.
func chosen(questions []question, a answer) memory.Selection {
	sel := memory.Selection{Edits: make(map[string]string)}
	for _, q := range questions {
		for i := 0; q.answer == a && i < len(q.offers); i++ {
			if sel.IDs = append(sel.IDs, q.offers[i].ID); q.edited != "" {
				sel.Edits[q.offers[i].ID] = q.edited
			}
		}
	}
	return sel
}

// review fills in the answers, or with all begins from "share" for each. It ends by asking
// once more, so that keys meant for the shell, or a word typed in full, share nothing.
func (k keyboard) review(ctx context.Context, questions []question, all bool) error {
	at := 0
	for ; all && at < len(questions); at++ {
		k.show(questions, at)
		k.out.line("")
		questions[at].answer = share
	}
	for a := answer(""); ; {
		var err error
		if a == quit || at == len(questions) {
			if a, err = k.confirm(questions); a == back && at < len(questions) {
				continue // to the one that they quit at
			}
		} else {
			a, err = k.askAbout(ctx, questions, at)
		}
		switch {
		case err != nil || a == yes:
			return err
		case a == cancel:
			return fault.New("cancelled: nothing was shared or dismissed")
		case a == back:
			at--
		case a == share || a == dismiss || a == skip:
			questions[at].answer = a
			at++
		}
	}
}

func (k keyboard) show(questions []question, at int) {
	q := questions[at]
	if q.offers = slices.Clone(q.offers); q.edited != "" {
		q.offers[0].Text = q.edited
	}
	k.out.line("%s", k.out.paint(faint, fmt.Sprintf("%d of %d", at+1, len(questions))))
	describeOffers(k.out, q.offers, math.MaxInt)
}

// askAbout puts one question. After an edit it is to be put again, with the new words.
func (k keyboard) askAbout(ctx context.Context, questions []question, at int) (answer, error) {
	q, choices := &questions[at], []answer{share, edit, dismiss, skip, back, quit}
	k.show(questions, at)
	a, err := k.ask("", slices.DeleteFunc(choices, func(a answer) bool { return a == edit && !q.offers[0].Editable || a == back && at == 0 }), quit)
	if a == edit {
		text, err := k.edit(ctx, cmp.Or(q.edited, q.offers[0].Text))
		if q.edited = cmp.Or(text, q.edited); err != nil {
			k.out.wrapped(red, "", "The text is as it was: "+err.Error())
		}
	}
	k.out.line("")
	return a, err
}

func (k keyboard) confirm(questions []question) (answer, error) {
	shared, dismissed := len(chosen(questions, share).IDs), len(chosen(questions, dismiss).IDs)
	if shared+dismissed == 0 {
		return yes, nil
	}
	return k.ask(fmt.Sprintf("Share %s and dismiss %d? ", wording.Count(shared, "item"), dismissed), []answer{yes, back, cancel}, cancel)
}
