package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// A keyboard is a terminal that a person is at.
type keyboard struct {
	in  *os.File
	out *printer
}

func (s *session) keyboard() (keyboard, bool) {
	in, ok := s.stdin.(*os.File)
	return keyboard{in, s.out}, ok && !s.asJSON && term.IsTerminal(int(in.Fd()))
}

// An answer is what a person says of an item, by the key that says it.
type answer byte

const (
	share   answer = 's'
	edit    answer = 'e'
	dismiss answer = 'd'
	later   answer = 'n'
	back    answer = 'b'
	quit    answer = 'q'
	cancel  answer = 3 // Ctrl-C
)

// askAboutInbox goes through the inbox, and writes nothing until the end.
func (s *session) askAboutInbox(ctx context.Context, store *memory.Store, keys keyboard, sel memory.Selection) error {
	in, err := store.Inbox(ctx)
	if s.log.endProgress(); err != nil || len(in.Items) == 0 {
		return cmp.Or(err, s.report(in, func() { s.out.line(emptyInbox) }))
	}
	answers, edits, err := keys.review(in.Items)
	if err != nil {
		return err
	}
	var unwanted memory.Selection
	for i, a := range answers {
		switch id := in.Items[i].ID; a {
		case share:
			sel.IDs = append(sel.IDs, id)
		case dismiss:
			unwanted.IDs = append(unwanted.IDs, id)
		}
	}
	if sel.Edits = edits; len(sel.IDs) > 0 {
		r, err := store.Share(ctx, sel)
		if s.log.endProgress(); err != nil {
			return err
		}
		describeShared(s.out, r)
	}
	if len(unwanted.IDs) > 0 {
		r, err := store.Dismiss(ctx, unwanted)
		if s.log.endProgress(); err != nil {
			return err
		}
		describeDismissed(s.out, r)
	}
	if left := len(in.Items) - len(sel.IDs) - len(unwanted.IDs); left > 0 {
		s.out.line("%s left in the inbox.", wording.Count(left, "item"))
	}
	return s.out.err
}

// review returns an answer for each item that was reached, and the new words of those that were edited.
func (k keyboard) review(items []fact.Offer) (answers []answer, edits map[string]string, err error) {
	edits = make(map[string]string)
	for len(answers) < len(items) {
		item := items[len(answers)]
		describeOffer(k.out, fmt.Sprintf("%d/%d ", len(answers)+1, len(items)), item)
		a, err := k.ask(item.Editable, len(answers) > 0)
		if delete(edits, item.ID); a == edit && err == nil {
			if edits[item.ID], err = k.edit(item.Text); edits[item.ID] == "" && err == nil {
				k.out.line("")
				continue
			}
			a = share
		}
		k.out.line("")
		switch {
		case err != nil:
			return nil, nil, err
		case a == cancel:
			return nil, nil, nil
		case a == quit:
			return answers, edits, nil
		case a == back:
			answers = answers[:len(answers)-1]
		default:
			answers = append(answers, a)
		}
	}
	return answers, edits, nil
}

// ask waits for a key that answers. Enter is none, so that "s" and Enter do not skip an item.
func (k keyboard) ask(editable, canGoBack bool) (answer, error) {
	names := map[answer]string{share: "share", dismiss: "dismiss", later: "next", quit: "quit", cancel: "cancel"}
	choices := "[s]hare  "
	if editable {
		names[edit], choices = "edit", choices+"[e]dit  "
	}
	if choices += "[d]ismiss  [n]ext  "; canGoBack {
		names[back], choices = "back", choices+"[b]ack  "
	}
	fmt.Fprint(k.out, k.out.paint(yellow, choices+"[q]uit > "))
	var a answer
	err := k.raw(func() error {
		for key := make([]byte, 1); names[a] == ""; a = answer(unicode.ToLower(rune(key[0]))) {
			if _, err := k.in.Read(key); errors.Is(err, io.EOF) || key[0] == 4 { // Ctrl-D
				key[0] = byte(quit)
			} else if err != nil {
				return err
			} else if key[0] == '\x1b' { // an arrow key ends in a letter
				k.in.Read(make([]byte, 8))
			}
		}
		return nil
	})
	k.out.line("%s", names[a])
	return a, err
}

// edit lets the person change a text where it stands. It returns "" if they give up.
func (k keyboard) edit(text string) (edited string, err error) {
	const lineBreak = "↵"
	typed := strings.NewReader(strings.ReplaceAll(defuse(strings.ReplaceAll(text, "\n", lineBreak)), "\t", " "))
	err = k.raw(func() (err error) {
		editor := term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{io.MultiReader(typed, k.in), k.out}, "> ")
		if width, height, err := term.GetSize(int(k.in.Fd())); err == nil && width > 0 {
			editor.SetSize(width, height)
		}
		edited, err = editor.ReadLine()
		return err
	})
	if errors.Is(err, io.EOF) {
		return "", nil
	}
	return strings.TrimSpace(strings.ReplaceAll(edited, lineBreak, "\n")), err
}

// raw runs read with each key delivered as it is pressed.
func (k keyboard) raw(read func() error) error {
	was, err := term.MakeRaw(int(k.in.Fd()))
	if err != nil {
		return err
	}
	defer term.Restore(int(k.in.Fd()), was)
	return read()
}
