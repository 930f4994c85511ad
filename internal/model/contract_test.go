package model

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/model/modeltest"
)

// A behaviour is what the far end does, in the terms of each kind of stand-in.
type behaviour struct {
	name  string
	reply modeltest.Reply // from a server
	act   string          // of an agent
	want  error
}

var behaviours = []behaviour{
	{"answers", modeltest.Reply{Text: "Hello"}, "answers", nil},
	{"429", modeltest.Reply{Status: 429}, "429", ErrUnavailable},
	{"500", modeltest.Reply{Status: 500}, "500", ErrUnavailable},
	{"not signed in", modeltest.Reply{Status: 401}, "signed-out", ErrUnavailable},
	{"hangs", modeltest.Reply{Fault: modeltest.Hang}, "hang", ErrUnavailable},
	{"invalid JSON", modeltest.Reply{Fault: modeltest.Garbage}, "garbage", ErrUnavailable},
	{"ends in mid-reply", modeltest.Reply{Text: "Hello", Fault: modeltest.Drop}, "crash", ErrUnavailable},
	{"cut off", modeltest.Reply{Text: "Hel", Fault: modeltest.CutOff}, "max_tokens", ErrCutOff},
	{"refuses", modeltest.Reply{Fault: modeltest.Refusal}, "refusal", ErrRefused},
	{"too long", modeltest.Reply{Fault: modeltest.TooLong}, "too-long", ErrTooLong},
}

// A backEnd starts a stand-in. It returns the variables that choose it, and a way to read what it was sent.
type backEnd func(t *testing.T, b behaviour) (env map[string]string, sent func() string)

var backEnds = map[string]backEnd{
	"anthropic": overHTTP(anthropic),
	"openai":    overHTTP(openAI),
	"acp": func(t *testing.T, b behaviour) (map[string]string, func() string) {
		_, kept := actingAgent(t, b.act)
		env := map[string]string{"WIKI_BACKEND": "acp", "ACPMUX_COMMAND": os.Args[0], "ACP_PROVIDER": b.act}
		if b.act == "hang" {
			env["ACP_TURN_TIMEOUT"] = "1"
		}
		return env, func() string { return kept("wire") }
	},
}

const testKey = "sk-not-a-real-key"

func envFor(p provider, url string) map[string]string {
	return map[string]string{"LLM_PROVIDER": p.name, p.urlVariable: url, p.keyVariable: testKey, "ENGRAM9_MODEL": "stand-in"}
}

func overHTTP(p provider) backEnd {
	return func(t *testing.T, b behaviour) (map[string]string, func() string) {
		server := modeltest.New(t, modeltest.InTurn(b.reply))
		return envFor(p, server.URL), func() (all string) {
			for _, r := range server.Requests() {
				all += r.Text()
			}
			return all
		}
	}
}

func hideHunter(text string) string { return strings.ReplaceAll(text, "hunter2", "[REDACTED]") }

func lookup(env map[string]string) func(string) string {
	return func(name string) string { return env[name] }
}

// chosen returns the model that env names, with next to no wait between attempts.
func chosen(t *testing.T, c Choice, env map[string]string) Model {
	t.Helper()
	c.Backoff, c.Redact = time.Millisecond, hideHunter
	set, err := Choose(c, lookup(env))
	if err != nil {
		t.Fatal(err)
	}
	return set.Ingest
}

var conversation = Request{System: "Be brief, hunter2.", Turns: []string{"first hunter2", "second hunter2", "third hunter2"}, MaxTokens: 50}

func TestContract(t *testing.T) {
	for name, start := range backEnds {
		for _, b := range behaviours {
			t.Run(name+"/"+b.name, func(t *testing.T) {
				env, sent := start(t, b)
				var c Choice
				if b.reply.Fault == modeltest.Hang {
					c.Timeout = 30 * time.Millisecond
				}
				m := chosen(t, c, env)
				reply, err := m.Complete(t.Context(), conversation)
				if !strings.HasPrefix(m.Name(), name+"/") || strings.Contains(sent(), "hunter2") {
					t.Errorf("%s was sent %q", m.Name(), sent())
				}
				for _, kind := range []error{ErrRefused, ErrCutOff, ErrTooLong, ErrUnavailable} {
					if errors.Is(err, kind) != (kind == b.want) {
						t.Fatalf("got %v, want %v", err, b.want)
					}
				}
				if b.want != nil {
					if reply.Text != "" || fault.Hint(err) == "" || fault.IsUsage(err) || strings.Contains(err.Error(), testKey) {
						t.Errorf("got %q and %v, with the hint %q", reply.Text, err, fault.Hint(err))
					}
					return
				}
				if err != nil || reply.Text != "Hello" || reply.Usage.Input == 0 || reply.Usage.Output == 0 {
					t.Errorf("got %+v, %v", reply, err)
				}
				mustHold(t, sent(), "Be brief, [REDACTED].", "first [REDACTED]", "second [REDACTED]", "third [REDACTED]")
			})
		}
		t.Run(name+"/cancelled", func(t *testing.T) {
			env, sent := start(t, behaviour{reply: modeltest.Reply{Fault: modeltest.Hang}, act: "hang"})
			delete(env, "ACP_TURN_TIMEOUT")
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				eventually(func() bool { return strings.Contains(sent(), "third") })
				cancel()
			}()
			if _, err := chosen(t, Choice{}, env).Complete(ctx, conversation); !errors.Is(err, context.Canceled) || errors.Is(err, ErrUnavailable) {
				t.Errorf("got %v", err)
			}
		})
	}
}
