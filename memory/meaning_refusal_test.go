package memory_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

func TestARefusedTextGoesByWordsAlone(t *testing.T) {
	for status, reply := range map[int]string{
		http.StatusBadRequest:            `{"error":{"message":"filtered"}}`,
		http.StatusRequestEntityTooLarge: `<html>too large</html>`,
		http.StatusForbidden:             `blocked`,
		http.StatusInternalServerError:   `{"error":{"message":"input is too large to process"}}`,
		http.StatusOK:                    `{"data":[]}`,
		http.StatusUnprocessableEntity:   `{"error":"too many tokens"}`,
	} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			var requests, working atomic.Int32 // working is how many more it will consider
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				body, _ := io.ReadAll(r.Body)
				if working.Add(-1) < 0 || bytes.Contains(body, []byte("poison")) {
					http.Error(w, reply, status)
					return
				}
				r.Body = io.NopCloser(bytes.NewReader(body))
				new(thesaurus).ServeHTTP(w, r)
			}))
			defer server.Close()
			t.Setenv("ENGRAM9_EMBED_URL", server.URL+"/v1")
			t.Setenv("ENGRAM9_EMBED_MODEL", "thesaurus")
			var notices string
			ctx, dir := t.Context(), filepath.Join(testenv.Repo(t), "knowledge")
			s := must(memory.Open(ctx, dir, memory.Options{Create: true, Models: &memory.ModelOptions{}, Notify: func(n memory.Notice) { notices += n.Message }}))
			defer s.Close()
			const invoices, poison, offices = "Invoices last seven years", "Deploys of poison wait", "The office shuts at six"
			for _, text := range []string{invoices, poison, offices} {
				must(s.Remember(ctx, memory.Statement{Text: text, Subject: "a"}))
			}
			want := func(question, text, notice string, most int32) {
				t.Helper()
				notices = ""
				var got string
				for _, h := range must(s.Recall(ctx, memory.Query{Question: question})).Hits {
					got += h.Text
				}
				if n := requests.Swap(0); got != text || n > most || !strings.Contains(notices, notice) || notice == "" && notices != "" {
					t.Errorf("%q gave %q and the notices %q, in %d requests", question, got, notices, n)
				}
			}

			// An endpoint that refuses everything, or begins to, has no text marked.
			requests.Store(0)
			if s.Embed(ctx) == nil || requests.Swap(0) != 2 {
				t.Error("a broken endpoint must be an error after two requests")
			}
			want("bills", "", "going on without", 1)
			working.Store(4)
			want("bills", "", "no embedding yet", 9)

			working.Store(100)
			want("bills", invoices, "refused 1 text", 8)
			want("desks", offices, "", 1)
			want("deploys", poison, "", 1)
			want("poison bills", poison, "going on without", 1)
			must(s.Compile(ctx, memory.CompileOptions{Full: true}))
			want("bills", invoices, "", 1)
		})
	}
}
