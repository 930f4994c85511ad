// Package agent puts the store's questions to a model and checks what comes back.
// It writes nothing: what passes the checks, the planner records.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/text/textfile"
)

// ErrMalformed means that a model twice replied with something other than the JSON asked for.
var ErrMalformed = errors.New("the model's reply is not the JSON that was asked for")

// ask returns the JSON object in m's reply to r, and adds what it cost to usage.
// If there is none that fits T, it says so to the model and asks once more.
func ask[T any](ctx context.Context, m model.Model, r model.Request, usage *model.Usage) (T, error) {
	var none T
	for again := false; ; again = true {
		reply, err := m.Complete(ctx, r)
		if usage.Add(reply.Usage); err != nil {
			return none, err
		}
		value, err := decode[T](reply.Text)
		if err == nil {
			return value, nil
		}
		if again {
			return none, fmt.Errorf("%w: %v", ErrMalformed, err)
		}
		if strings.TrimSpace(reply.Text) == "" {
			reply.Text = "(nothing)" // providers refuse an empty turn
		}
		r.Turns = append(slices.Clone(r.Turns), reply.Text, fmt.Sprintf("That reply cannot be used: %v. Reply with the JSON object alone.", err))
	}
}

// maxBraces bounds how many places in a reply are tried as the start of an object.
const maxBraces = 64

// decode returns the first object in text that sets a field of T, or failing that one
// that merely fits it. Code fences, chatter and a model's thinking aloud are passed over.
func decode[T any](text string) (value T, err error) {
	if strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	fits := false
	for range maxBraces {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		if text = text[start:]; !strings.HasPrefix(strings.TrimSpace(text[1:]), `"`) && !strings.HasPrefix(text, "{}") {
			text = text[1:]
			continue
		}
		var raw json.RawMessage
		if err := json.NewDecoder(strings.NewReader(text)).Decode(&raw); err != nil {
			return value, err // the objects inside a broken one are not the answer
		}
		var candidate T
		if misfit := json.Unmarshal(raw, &candidate); misfit != nil {
			err = misfit
		} else if !reflect.ValueOf(&candidate).Elem().IsZero() {
			return candidate, nil
		} else {
			fits = true
		}
		text = text[len(raw):]
	}
	if err == nil && !fits {
		err = errors.New("it holds no JSON object")
	}
	return value, err
}

// OfOneRequest reports whether err lies in what a request said, so that another may work.
func OfOneRequest(err error) bool {
	return errors.Is(err, model.ErrRefused) || errors.Is(err, model.ErrCutOff) || errors.Is(err, model.ErrTooLong) || errors.Is(err, ErrMalformed)
}

// jsonLine puts people's text on one line, where it cannot pass for ours.
func jsonLine[T string | Passage | move | ingestRequest](value T) string {
	data, _ := textfile.JSON(value) // strings cannot fail; unescaped, a quotation matches the text
	return string(data)
}

// abridge cuts text to about limit bytes, and marks the cut.
func abridge(text string, limit int) string {
	if head, rest := cutText(text, limit); rest != "" {
		return head + "…"
	}
	return text
}

// cutText cuts text within limit bytes: after a line, a sentence or a word if it can.
func cutText(text string, limit int) (head, rest string) {
	if len(text) <= limit {
		return text, ""
	}
	for _, mark := range []string{"\n", ". ", " "} {
		if at := strings.LastIndex(text[:limit], mark); at > limit/2 {
			return text[:at+len(mark)], text[at+len(mark):]
		}
	}
	for floor := limit - utf8.UTFMax; limit > floor && !utf8.RuneStart(text[limit]); {
		limit--
	}
	return text[:limit], text[limit:]
}

func lowered(s string) string { return strings.ToLower(strings.TrimSpace(s)) }
