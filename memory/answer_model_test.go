package memory_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/model/modeltest"
	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

// A scripted is a store that is written to without a model, and asked with one.
type scripted struct {
	plain, asked *memory.Store
	dir          string
	server       *modeltest.Server
	reply        func(modeltest.Request) modeltest.Reply
	notices      []string
}

func newScripted(t *testing.T) *scripted {
	s := &scripted{dir: filepath.Join(testenv.Repo(t), "knowledge")}
	s.server = modeltest.New(t, func(r modeltest.Request) modeltest.Reply { return s.reply(r) })
	s.server.Setenv(t)
	s.plain = open(t, s.dir)
	must(s.plain.Remember(t.Context(), memory.Statement{Text: "The office shuts at six", Subject: "office"}))
	s.asked = must(memory.Open(t.Context(), s.dir, memory.Options{
		Models: &memory.ModelOptions{Attempts: 1}, Notify: func(n memory.Notice) { s.notices = append(s.notices, n.Message) },
	}))
	t.Cleanup(func() { s.asked.Close() })
	return s
}

func (s *scripted) state(t *testing.T, st memory.Statement, day string) string {
	st.At = must(time.Parse(time.DateOnly, day))
	return must(s.plain.Remember(t.Context(), st)).EventID
}

// ask returns the result of a query, and the requests that the model got for it.
func (s *scripted) ask(t *testing.T, q memory.Query, replies ...string) (memory.Recalled, []modeltest.Request) {
	var script []modeltest.Reply
	for _, text := range replies {
		script = append(script, modeltest.Reply{Text: text})
	}
	before := len(s.server.Requests())
	s.reply, s.notices, q.Answer = modeltest.InTurn(script...), nil, true
	return must(s.asked.Recall(t.Context(), q)), s.server.Requests()[before:]
}

func tool(name, input string) string { return fmt.Sprintf(`{"tool": %q, "input": %q}`, name, input) }

func answerOf(text string, ids ...string) string {
	return fmt.Sprintf(`{"answer": [{"text": %q, "cites": %s}]}`, text, must(json.Marshal(ids)))
}

func TestQueryAgent(t *testing.T) {
	s := newScripted(t)
	old := s.state(t, memory.Statement{Text: "The API listens on port 8080", Subject: "api", Key: "port"}, "2024-01-01")
	port := s.state(t, memory.Statement{Text: "The API listens on port 9090", Subject: "api", Key: "port"}, "2025-01-01")
	owner := s.state(t, memory.Statement{Text: "Priya looks after billing", Subject: "billing"}, "2025-02-01")
	for name, text := range map[string]string{"wiki/guide.md": "---\ntype: Guide\ntitle: Guide\n---\nWear a badge.\n", "outside.md": "Kept from the model.\n"} {
		if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	must(s.plain.Compile(t.Context(), memory.CompileOptions{}))
	q := memory.Query{Question: "Which port does the API use?"}

	t.Run("it looks things up and cites them", func(t *testing.T) {
		r, sent := s.ask(t, q, tool("open", "wiki/semantic/billing.md"), tool("history", "api"), tool("search", "office"), tool("open", "guide.md"),
			answerOf("9090,\nonce 8080.", port, old, owner, "guide.md"))
		if want := "9090, once 8080. (superseded) [1] [2] [3] [4]"; r.Text != want || r.Model != "openai/stand-in" || r.Tokens.Input != 5*modeltest.InputTokens {
			t.Fatalf("got %+v, with %q", r.Answer, s.notices)
		}
		for i, id := range r.Citations {
			if r.Hits[i].ID != id {
				t.Errorf("mark %d is not %s", i+1, id)
			}
		}
		for i, want := range []string{"semantic/billing.md", "Priya", "8080", "shuts at six", "Wear a badge"} {
			if !strings.Contains(sent[i].Last(), want) {
				t.Errorf("turn %d lacks %q: %s", i, want, sent[i].Last())
			}
		}
	})
	t.Run("it repairs an answer once", func(t *testing.T) {
		if r, _ := s.ask(t, q, answerOf("9090.", "invented"), answerOf("9090.", port)); r.Text != "9090. [1]" {
			t.Errorf("got %q", r.Text)
		}
	})
	t.Run("it may have no answer", func(t *testing.T) {
		if r, _ := s.ask(t, q, `{"no_answer": true}`); r.Text != "Memory has no answer to that." || len(r.Citations) > 0 || r.Model == "" {
			t.Errorf("got %+v", r.Answer)
		}
	})

	var endless []string
	for i := range 20 {
		endless = append(endless, tool("search", fmt.Sprint("port ", i)))
	}
	for name, c := range map[string]struct {
		replies []string
		calls   int
	}{
		"an invented citation":   {[]string{answerOf("1234.", "invented")}, 2},
		"a fact it never saw":    {[]string{answerOf("Priya.", owner)}, 2},
		"no citation":            {[]string{answerOf("1234.")}, 2},
		"a mark of its own":      {[]string{answerOf("1234 [7].", port)}, 2},
		"no JSON":                {[]string{"It is 1234."}, 2},
		"a repeated look-up":     {[]string{tool("search", "port")}, 4},
		"an unknown tool":        {[]string{tool("write", "x")}, 3},
		"look-ups without limit": {endless, 9},
	} {
		t.Run("quotations stand in for "+name, func(t *testing.T) {
			r, sent := s.ask(t, q, c.replies...)
			if r.Text != "The API listens on port 9090 [1]" || r.Model != "" || len(sent) != c.calls || len(s.notices) != 1 {
				t.Errorf("got %+v after %d calls, with %q", r.Answer, len(sent), s.notices)
			}
		})
	}

	t.Run("it reads nothing outside the wiki", func(t *testing.T) {
		_, sent := s.ask(t, q, tool("open", "../outside.md"), tool("open", filepath.Join(s.dir, "outside.md")), tool("history", "../outside.md"), `{"no_answer": true}`)
		if len(sent) != 4 || strings.Contains(sent[3].Text(), "Kept from") {
			t.Errorf("sent %v", sent)
		}
	})
	then := time.Date(2024, 6, 1, 0, 0, 0, 0, time.UTC)
	looks := []string{tool("open", "semantic/api.md"), tool("history", "api"), tool("history", port), tool("search", "API"), tool("open", "semantic/billing.md")}
	t.Run("as of a day", func(t *testing.T) {
		r, sent := s.ask(t, memory.Query{Question: q.Question, AsOf: then}, append(slices.Clone(looks), answerOf("8080.", old))...)
		seen := strings.Join(sent[len(sent)-1].Turns, "")
		if r.Text != "8080. [1]" || !strings.Contains(sent[1].Last(), "8080") || strings.Contains(seen, "9090") || strings.Contains(seen, "Priya") || strings.Contains(seen, "2025") {
			t.Errorf("got %q from %s", r.Text, seen)
		}
	})
	t.Run("as known on a day", func(t *testing.T) {
		_, sent := s.ask(t, memory.Query{Question: q.Question, KnownAt: then}, append(slices.Clone(looks), tool("open", "guide.md"), `{"no_answer": true}`)...)
		if seen := sent[len(sent)-1].Text(); len(sent) != 7 || strings.Contains(seen, "listens") || strings.Contains(seen, "Priya") || strings.Contains(seen, "badge") {
			t.Errorf("saw %s", seen)
		}
	})
	t.Run("it is shown only so much", func(t *testing.T) {
		var searches []string
		for i := range 8 {
			s.state(t, memory.Statement{Text: strings.Repeat(fmt.Sprintf("Crate %d is heavy. ", i), 400), Subject: "crates"}, "2025-01-01")
			searches = append(searches, tool("search", fmt.Sprint("crate ", i)))
		}
		_, sent := s.ask(t, q, searches...)
		if size := len(strings.Join(sent[len(sent)-1].Turns, "")); size < 50<<10 || size > 66<<10 || len(s.notices) != 1 {
			t.Errorf("it was sent %d bytes, with %q", size, s.notices)
		}
	})
	t.Run("only an answer calls the model", func(t *testing.T) {
		before := len(s.server.Requests())
		if r := must(s.asked.Recall(t.Context(), q)); len(r.Hits) == 0 || len(s.server.Requests()) != before {
			t.Error("plain recall called the model, or found nothing")
		}
	})
	t.Run("a write goes on meanwhile, and what it retracts is not cited", func(t *testing.T) {
		s.reply = func(modeltest.Request) modeltest.Reply {
			must(s.asked.Forget(t.Context(), port, memory.ForgetOptions{}))
			return modeltest.Reply{Text: answerOf("9090.", port)}
		}
		if r := must(s.asked.Recall(t.Context(), memory.Query{Question: q.Question, Answer: true})); r.Text != "The API listens on port 8080 [1]" {
			t.Errorf("got %q", r.Text)
		}
	})
}
