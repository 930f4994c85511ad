package embedding

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/engram9/engram9/internal/fault"
)

const (
	// maxText keeps a text within the smallest usual context, in bytes.
	maxText  = 2000
	patience = 20 * time.Second
)

// An endpoint is a model behind an OpenAI-compatible API.
type endpoint struct {
	client          *openai.Client
	url, model, key string
	dimensions      int // to keep; all if zero
	redact          func(string) string
	scale           atomic.Pointer[Scale] // nil until it is known
}

// Endpoint returns the model that the environment names, or nil. Every text passes
// through redact before it is sent.
func Endpoint(getenv func(string) string, redact func(string) string) (Embedder, error) {
	e := &endpoint{model: strings.TrimSpace(getenv("ENGRAM9_EMBED_MODEL")), key: getenv("ENGRAM9_EMBED_KEY"), redact: redact}
	if e.model == "" || switchedOff(getenv) {
		return nil, nil
	}
	if given := strings.TrimSpace(getenv("ENGRAM9_EMBED_DIMENSIONS")); given != "" {
		if e.dimensions, _ = strconv.Atoi(given); e.dimensions < 1 {
			return nil, fault.Usage("ENGRAM9_EMBED_DIMENSIONS is %q", given).Next("set it to a number such as 256, or unset it")
		}
	}
	url := getenv("ENGRAM9_EMBED_URL")
	if url == "" { // OpenAI's key goes only where OpenAI's address points
		url, e.key = getenv("OPENAI_BASE_URL"), cmp.Or(e.key, getenv("OPENAI_API_KEY"))
	}
	if url == "" && e.key == "" {
		return nil, fault.Usage("ENGRAM9_EMBED_MODEL is set, but no endpoint or key is").Next("set ENGRAM9_EMBED_URL, or OPENAI_API_KEY")
	}
	config := openai.DefaultConfig(e.key)
	config.BaseURL = strings.TrimSuffix(cmp.Or(strings.TrimSpace(url), config.BaseURL), "/")
	config.HTTPClient = &http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	e.client, e.url = openai.NewClientWithConfig(config), config.BaseURL
	return e, nil
}

func (e *endpoint) Space() string { return fmt.Sprint(e.model, "/", e.dimensions) }

func (e *endpoint) Question(ctx context.Context, text string) (Vector, error) {
	vectors, err := e.request(ctx, []string{text})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// request returns a vector for each text. It does not retry, as a recall is waiting.
func (e *endpoint) request(ctx context.Context, texts []string) ([]Vector, error) {
	input := make([]string, len(texts))
	for i, text := range texts {
		text = e.redact(text) // before it is cut, which could disguise a secret
		input[i] = strings.ToValidUTF8(text[:min(len(text), maxText)], "")
	}
	reply, err := e.client.CreateEmbeddings(ctx, openai.EmbeddingRequestStrings{Input: input, Model: openai.EmbeddingModel(e.model)})
	if err != nil {
		return nil, e.failure(err)
	}
	vectors := make([]Vector, len(texts))
	for _, d := range reply.Data {
		if 0 <= d.Index && d.Index < len(vectors) {
			vectors[d.Index] = quantise(d.Embedding[:min(len(d.Embedding), cmp.Or(e.dimensions, math.MaxInt))])
		}
	}
	for _, v := range vectors {
		if len(v) == 0 || len(v) != len(vectors[0]) {
			return nil, refusal{fault.New("the reply does not hold one vector for each text").Next(checkEndpoint)}
		}
	}
	return vectors, nil
}
