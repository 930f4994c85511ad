package embedding

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/engram9/engram9/internal/fault"
)

// A refusal is a failure that may be due to the texts sent: one is too long, say, or filtered.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

const checkEndpoint = "check the endpoint, or unset ENGRAM9_EMBED_MODEL"

func refused(err error) bool { return errors.As(err, new(refusal)) }

// failure shortens a request's error, and keeps the key out of it.
func (e *endpoint) failure(err error) error {
	message, status := err.Error(), 0
	if e.key != "" {
		message = strings.ReplaceAll(message, e.key, "…")
	}
	if reply, ok := errors.AsType[*openai.RequestError](err); ok {
		status = reply.HTTPStatusCode
	} else if reply, ok := errors.AsType[*openai.APIError](err); ok {
		status = reply.HTTPStatusCode
	}
	switch err = fault.New("%.300s", message).Next(checkEndpoint); status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity,
		http.StatusForbidden, http.StatusInternalServerError: // a gateway's filter, and a local server that a long text overflows
		return refusal{err}
	}
	return err
}

// harmless is a text that a working endpoint has no reason to refuse. Some answer a
// wrong key or model as they do a wrong text, and this tells the two apart.
const harmless = "hello"

func (e *endpoint) Statements(ctx context.Context, texts []string) ([]Vector, error) {
	vectors, err := e.request(ctx, texts)
	if !refused(err) {
		return vectors, err
	}
	if _, err := e.request(ctx, []string{harmless}); err != nil {
		return nil, err
	}
	if len(texts) == 1 { // one failure may be chance
		if vectors, err = e.request(ctx, texts); !refused(err) {
			return vectors, err
		}
	}
	vectors, err = e.bisect(ctx, texts)
	if first := slices.IndexFunc(vectors, Vector.Refused); first >= 0 {
		if _, err := e.request(ctx, []string{harmless}); err != nil { // it stopped working on the way
			return vectors[:first], err
		}
	}
	return vectors, err
}

// bisect embeds texts that were refused together, by halves.
func (e *endpoint) bisect(ctx context.Context, texts []string) (vectors []Vector, err error) {
	if len(texts) == 1 {
		return []Vector{{}}, nil
	}
	for half := range slices.Chunk(texts, (len(texts)+1)/2) {
		some, err := e.request(ctx, half)
		if refused(err) {
			some, err = e.bisect(ctx, half)
		}
		if vectors = append(vectors, some...); err != nil {
			return vectors, err
		}
	}
	return vectors, nil
}
