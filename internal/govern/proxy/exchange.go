package proxy

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/text/evidence"
)

// An exchange is one request to a model, and its reply.
type exchange struct {
	proxy   *Proxy
	api     *api
	ctx     context.Context // ends when the agent hangs up
	session string
	prompt  string // its hash
	scrub   scrubber
	reply   reply
}

// begin reads the request, and makes sure that a reply could be recorded before
// anyone pays for one.
func (p *Proxy) begin(r *http.Request, api *api, model string) (*exchange, error) {
	id, err := ulid.ParseStrict(cmp.Or(r.Header.Get("X-Harness-Session"), p.Session))
	if err != nil {
		return nil, refusal{http.StatusBadRequest, fault.New("x-harness-session is not a ULID").Next("send one such as %s, or leave the header out", p.Session)}
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refusal{http.StatusRequestEntityTooLarge, fault.New("the request is larger than %d MiB", maxBody>>20)}
	}
	named, prompt, unreadable := api.prompt(body)
	if err = cmp.Or(err, unreadable); err != nil {
		return nil, refusal{http.StatusBadRequest, fault.New("cannot read the request: %w", err)}
	}
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	x := &exchange{proxy: p, api: api, ctx: r.Context(), session: id.String(), prompt: prompt, scrub: newScrubber(p.redactor, r)}
	x.reply.model = cmp.Or(model, named)
	_, err = p.journal.append(x.session)
	return x, err
}

// receive lets a reply through once it is on record.
func (x *exchange) receive(res *http.Response) error {
	dropHarnessHeaders(res.Header)
	res.Body = http.MaxBytesReader(nil, res.Body, maxBody)
	succeeded := res.StatusCode/100 == 2
	switch kind, _, _ := mime.ParseMediaType(res.Header.Get("Content-Type")); {
	case !succeeded && res.StatusCode < http.StatusBadRequest:
		// The agent would follow a redirect, and so go round the proxy.
		return fault.New("the upstream answered %s, which is not followed", res.Status).Next("give its final address as --upstream")
	case !strings.EqualFold(cmp.Or(res.Header.Get("Content-Encoding"), "identity"), "identity"):
		return fault.New("the reply is compressed with %s, and only gzip was asked for", res.Header.Get("Content-Encoding"))
	case succeeded && kind == "text/event-stream":
		if err := x.record(res.Header, "open", nil); err != nil {
			return err
		}
		res.Header.Del("Content-Length")
		res.ContentLength = -1
		res.Body = &stream{exchange: x, upstream: res.Body, lines: bufio.NewReader(res.Body), holding: x.proxy.HoldStreams}
		return nil
	}
	body, err := io.ReadAll(res.Body)
	if err != nil {
		return errCut(err)
	}
	res.Body.Close()
	res.Body = io.NopCloser(bytes.NewReader(body))
	if !succeeded {
		return x.record(res.Header, "", &failure{res.StatusCode, cmp.Or(string(body), res.Status)})
	}
	if _, err := x.api.read(&x.reply, bytes.Trim(body, "\ufeff \t\r\n")); err != nil {
		return errUnreadable(err)
	}
	if r := x.reply; !r.ended && r.failure == "" && r.text == nil && r.calls == nil {
		return errUnreadable(errors.New("it holds no message"))
	}
	return x.record(res.Header, "", x.failureOf(nil))
}

func errCut(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fault.New("the reply is larger than %d MiB", maxBody>>20)
	}
	return fault.New("the reply was cut short: %w", err)
}

func errUnreadable(err error) error {
	return fault.New("the reply is withheld, since it cannot be read: %w", err).Next("check that --upstream speaks this API")
}

// fail answers in place of a reply that did not come, or may not be released.
func (x *exchange) fail(w http.ResponseWriter, _ *http.Request, err error) {
	if _, ofJournal := errors.AsType[refusal](err); ofJournal {
		x.proxy.refuse(w, err)
		return
	}
	if _, ours := errors.AsType[*fault.Error](err); !ours {
		err = errNoReply(err)
	}
	if unrecorded := x.record(w.Header(), "", x.failureOf(err)); unrecorded != nil {
		x.proxy.refuse(w, unrecorded)
	} else if x.ctx.Err() == nil {
		x.proxy.refuse(w, refusal{http.StatusBadGateway, x.scrub.error(err)})
	}
}

// A failure is the value of an entry's "error".
type failure struct {
	Status  int    `json:"status,omitempty"`
	Message string `json:"message"`
}

// failureOf says what went wrong, if anything did, with a reply that stopped on err.
func (x *exchange) failureOf(err error) *failure {
	switch {
	case x.reply.failure != "":
		return &failure{Message: x.reply.failure}
	case err != nil && x.ctx.Err() != nil:
		return &failure{Message: errHungUp.Error()}
	case err != nil:
		return &failure{Message: err.Error()}
	}
	return nil
}

var errHungUp = errors.New("the connection to the agent closed before the reply was complete")

// record writes the reply so far, and says in h where. An entry has room for one
// tool call, so each further call gets an entry of its own.
func (x *exchange) record(h http.Header, cont string, failed *failure) error {
	const longestFailure = 2000
	blank := evidence.Entry{Session: x.session, Time: time.Now(), Model: x.scrub.text(x.reply.model), In: x.prompt, Cont: cont}
	if failed != nil {
		// Cut last: half a secret no longer looks like one.
		blank.Error = encode(failure{failed.Status, fmt.Sprintf("%.*s", longestFailure, x.scrub.body(failed.Message))})
	}
	entries := slices.Repeat([]evidence.Entry{blank}, max(1, len(x.reply.calls)))
	entries[0].Reason = x.scrub.text(x.reply.text.String())
	if x.reply.think != nil {
		entries[0].Think = encode([]thought{{"thinking", x.scrub.text(x.reply.think.String())}})
	}
	for i, c := range x.reply.calls {
		entries[i].Act = &evidence.Action{Name: x.scrub.text(c.name), Input: x.scrub.json(c.input)}
	}
	last, err := x.proxy.journal.append(x.session, entries...)
	if err != nil {
		return err
	}
	h.Set("X-Harness-Session", x.session)
	h.Set("X-Harness-Seq", strconv.Itoa(last.Seq))
	h.Set("X-Harness-Prev", last.Prev())
	return nil
}

// A thought is a block of reasoning, in the shape that Anthropic gives one.
type thought struct {
	Type     string `json:"type"`
	Thinking string `json:"thinking"`
}
