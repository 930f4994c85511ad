package model

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model/modeltest"
)

func forProviders(t *testing.T, test func(*testing.T, provider)) {
	for _, p := range []provider{anthropic, openAI} {
		t.Run(p.name, func(t *testing.T) { test(t, p) })
	}
}

func TestWhatIsSent(t *testing.T) {
	forProviders(t, func(t *testing.T, p provider) {
		server := modeltest.New(t, modeltest.InTurn(modeltest.Reply{Text: "ok"}))
		request := Request{System: "rules", Turns: []string{"a <é>\n", "b", "c"}, MaxTokens: 50}
		env := envFor(p, server.URL+"/")
		for _, key := range []string{testKey + "\r\n", ""} {
			env[p.keyVariable] = key
			if reply, err := chosen(t, Choice{}, env).Complete(t.Context(), request); err != nil || reply.Usage != (Usage{modeltest.InputTokens, modeltest.OutputTokens}) {
				t.Fatal(reply, err)
			}
		}
		keyed, keyless := server.Requests()[0], server.Requests()[1]
		limit := map[string]int{"anthropic": 50 + thinkingTokens, "openai": 50}[p.name]
		if keyed.Model != "stand-in" || keyed.System != "rules" || keyed.MaxTokens != limit || !slices.Equal(keyed.Turns, request.Turns) {
			t.Errorf("got %+v", keyed)
		}
		keyOf := func(r modeltest.Request) string { return r.Header.Get("X-Api-Key") + r.Header.Get("Authorization") }
		if want := map[string]string{"anthropic": testKey, "openai": "Bearer " + testKey}[p.name]; keyOf(keyed) != want || keyOf(keyless) != "" {
			t.Errorf("the keys sent are %q and %q", keyOf(keyed), keyOf(keyless))
		}
	})
}

func TestOpenAIVariants(t *testing.T) {
	server := modeltest.New(t, modeltest.InTurn(modeltest.Reply{Text: "<think>{draft}</think>\n\n{answer}"}))
	reply, err := chosen(t, Choice{Name: "gpt-5"}, server.Env()).Complete(t.Context(), conversation)
	if err != nil || reply.Text != "{answer}" || server.Requests()[0].MaxTokens != conversation.MaxTokens {
		t.Errorf("got %+v, %v", reply, err)
	}
}

// Each first reply is followed by a good one, which only a retry reaches.
func TestWhatIsRetried(t *testing.T) {
	type reply = modeltest.Reply
	cases := map[string]struct {
		first reply
		want  error
		says  string
	}{
		"408":              {first: reply{Status: 408}},
		"429":              {first: reply{Status: 429}},
		"500":              {first: reply{Status: 500}},
		"502 from a proxy": {first: reply{Status: 502, Fault: modeltest.Garbage}},
		"529":              {first: reply{Status: 529}},
		"garbage":          {first: reply{Fault: modeltest.Garbage}},
		"other JSON":       {first: reply{Body: `{}`}},
		"drop":             {first: reply{Fault: modeltest.Drop}},
		"error under 200":  {first: reply{Body: `{"error":{"message":"upstream failed","code":502}}`}},

		"400":           {reply{Status: 400, Text: "bad\n\x1b[2J" + testKey}, ErrUnavailable, "400: bad [2J[key]"},
		"401":           {reply{Status: 401, Text: "Incorrect key sk-not***-key"}, ErrUnavailable, "wrong; check "},
		"403":           {reply{Status: 403}, ErrUnavailable, "_API_KEY may use"},
		"Ollama's 404":  {reply{Status: 404, Body: `{"error":"model 'x' not found"}`}, ErrUnavailable, "'x' not found; check the model's name"},
		"told not to":   {reply{Status: 500, Header: http.Header{"X-Should-Retry": {"false"}}}, ErrUnavailable, "500"},
		"a long wait":   {reply{Status: 429, Header: http.Header{"Retry-After": {"3600"}}}, ErrUnavailable, "try again in 1h0m0s"},
		"no quota":      {reply{Status: 429, Body: `{"error":{"message":"No.","code":"insufficient_quota"}}`}, ErrUnavailable, "credit"},
		"spending cap":  {reply{Status: 429, Body: `{"error":{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}`}, ErrUnavailable, "credit"},
		"413":           {reply{Status: 413, Fault: modeltest.Garbage}, ErrTooLong, "413"},
		"llama.cpp":     {reply{Status: 500, Body: `{"error":{"code":500,"message":"Too much.","type":"exceed_context_size_error"}}`}, ErrTooLong, "Too much."},
		"vLLM":          {reply{Status: 400, Body: `{"object":"error","message":"This model's maximum context length is 4096 tokens."}`}, ErrTooLong, "4096"},
		"prompt filter": {reply{Status: 400, Body: `{"error":{"message":"Filtered.","code":"content_filter"}}`}, ErrRefused, "reword"},
		"cut off":       {reply{Fault: modeltest.CutOff}, ErrCutOff, "send less"},
	}
	forProviders(t, func(t *testing.T, p provider) {
		for name, c := range cases {
			server := modeltest.New(t, modeltest.InTurn(c.first, reply{Text: "ok"}))
			got, err := chosen(t, Choice{}, envFor(p, server.URL)).Complete(t.Context(), conversation)
			switch {
			case !errors.Is(err, c.want), err == nil && got.Text != "ok":
				t.Errorf("%s: got %q, %v", name, got.Text, err)
			case err != nil && (!strings.Contains(err.Error()+"; "+fault.Hint(err), c.says) || strings.Contains(err.Error(), "sk-not")):
				t.Errorf("%s: got %v; %s", name, err, fault.Hint(err))
			case c.want == ErrCutOff && got.Usage.Output == 0:
				t.Errorf("%s: the tokens are not counted", name)
			}
		}
	})
}

func TestAttemptsRunOut(t *testing.T) {
	for attempts, want := range map[int]int{0: DefaultAttempts, 1: 1, 2: 2} {
		server := modeltest.New(t, modeltest.InTurn(modeltest.Reply{Status: 503}))
		_, err := chosen(t, Choice{Attempts: attempts}, server.Env()).Complete(t.Context(), conversation)
		if got := len(server.Requests()); got != want || !errors.Is(err, ErrUnavailable) {
			t.Errorf("got %d attempts and %v, want %d", got, err, want)
		}
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	busy := func(header, value string) Model {
		first := modeltest.Reply{Status: 429, Header: http.Header{header: {value}}}
		return chosen(t, Choice{}, modeltest.New(t, modeltest.InTurn(first, modeltest.Reply{})).Env())
	}
	start := time.Now()
	if _, err := busy("Retry-After-Ms", "80").Complete(t.Context(), conversation); err != nil || time.Since(start) < 80*time.Millisecond {
		t.Errorf("got %v after %v", err, time.Since(start))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := busy("Retry-After", "59").Complete(ctx, conversation); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the wait did not end with its context: %v", err)
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"7": 7 * time.Second, "0.5": time.Second / 2, "Fri, 02 Jan 2026 03:04:15 GMT": 10 * time.Second,
		"Thu, 01 Jan 2026 03:04:15 GMT": 0, "-3": 0, "soon": 0, "": 0,
	} {
		if got := retryAfter(http.Header{"Retry-After": {value}}, now); got != want {
			t.Errorf("%q: got %v, want %v", value, got, want)
		}
	}
}

func TestPausesDoubleWithJitter(t *testing.T) {
	r := retrying{backoff: 2 * time.Second}
	for failures, most := range map[int]time.Duration{1: 2 * time.Second, 3: 8 * time.Second, 100: maxWait} {
		if a, b := r.pause(failures), r.pause(failures); a > most || a < most*3/4 || a == b {
			t.Errorf("after %d failures: %v, %v", failures, a, b)
		}
	}
}

func TestNothingFollowsARedirectElsewhere(t *testing.T) {
	forProviders(t, func(t *testing.T, p provider) {
		other := modeltest.New(t, modeltest.InTurn(modeltest.Reply{Text: "ok"}))
		path := map[string]string{"anthropic": "/messages", "openai": "/chat/completions"}[p.name]
		server := modeltest.New(t, modeltest.InTurn(modeltest.Reply{Status: 307, Header: http.Header{"Location": {other.URL + path}}}))
		_, err := chosen(t, Choice{}, envFor(p, server.URL)).Complete(t.Context(), conversation)
		if !errors.Is(err, ErrUnavailable) || len(other.Requests()) > 0 || !strings.Contains(fault.Hint(err), "redirect") {
			t.Errorf("got %v, and the other server %+v", err, other.Requests())
		}

		server = modeltest.New(t, modeltest.InTurn(modeltest.Reply{Status: 307, Header: http.Header{"Location": {"/v1" + path}}}, modeltest.Reply{}))
		if _, err := chosen(t, Choice{}, envFor(p, server.URL)).Complete(t.Context(), conversation); err != nil {
			t.Errorf("within one server: %v", err)
		}
	})
}

func TestErrorsOmitAPasswordInTheAddress(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	forProviders(t, func(t *testing.T, p provider) {
		_, err := chosen(t, Choice{}, envFor(p, strings.Replace(server.URL, "//", "//me:sesame@", 1))).Complete(t.Context(), conversation)
		if !errors.Is(err, ErrUnavailable) || strings.Contains(err.Error(), "sesame") || !strings.Contains(err.Error(), "cannot be reached") {
			t.Errorf("got %v", err)
		}
	})
}
