package memory_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
	"github.com/engram9/engram9/memory"
)

// A thesaurus is an embeddings endpoint with one dimension for each set of synonyms.
type thesaurus struct {
	mu   sync.Mutex
	sent []string
	down bool
}

func (th *thesaurus) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	th.mu.Lock()
	defer th.mu.Unlock()
	var request struct{ Input []string }
	if json.NewDecoder(r.Body).Decode(&request); th.down || r.URL.Path != "/v1/embeddings" {
		http.Error(w, `{"error":{"message":"overloaded for `+r.Header.Get("Authorization")+`"}}`, http.StatusInternalServerError)
		return
	}
	type datum struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	}
	var data []datum
	for i, text := range slices.Backward(request.Input) {
		d := datum{Index: i}
		for _, synonyms := range []string{"invoice bill", "deploy ship", "office desk"} {
			d.Embedding = append(d.Embedding, 0)
			if slices.ContainsFunc(strings.Fields(synonyms), func(w string) bool { return strings.Contains(strings.ToLower(text), w) }) {
				d.Embedding[len(d.Embedding)-1] = 0.01
			}
		}
		data, th.sent = append(data, d), append(th.sent, text)
	}
	json.NewEncoder(w).Encode(struct {
		Data []datum `json:"data"`
	}{data})
}

func (th *thesaurus) take() []string {
	th.mu.Lock()
	defer th.mu.Unlock()
	sent := th.sent
	th.sent = nil
	return sent
}

// probes is how many texts an endpoint is sent, once, to learn its scale.
const probes = 12

func TestEmbeddings(t *testing.T) {
	endpoint := &thesaurus{}
	server := httptest.NewServer(endpoint)
	defer server.Close()
	t.Setenv("ENGRAM9_EMBED_URL", server.URL+"/v1")
	t.Setenv("ENGRAM9_EMBED_KEY", "the-key")
	ctx, dir := t.Context(), filepath.Join(testenv.Repo(t), "knowledge")
	var notices []string
	reopen := func() *memory.Store {
		s := must(memory.Open(ctx, dir, memory.Options{Create: true, Models: &memory.ModelOptions{}, Notify: func(n memory.Notice) { notices = append(notices, n.Message) }}))
		t.Cleanup(func() { s.Close() })
		return s
	}
	s := reopen()
	want := func(question string, sent int, texts ...string) {
		t.Helper()
		var got []string
		for _, h := range must(s.Recall(ctx, memory.Query{Question: question})).Hits {
			got = append(got, h.Text)
		}
		if took := endpoint.take(); !slices.Equal(got, texts) || len(took) != sent || strings.Contains(strings.Join(took, ""), "hunter2") {
			t.Errorf("%q gave %q, after sending %q", question, got, took)
		}
	}
	const invoices, deploys, offices = "Invoices last seven years", "Deploys wait for a canary", "The office shuts at six"
	wrong := must(s.Remember(ctx, memory.Statement{Text: "Invoices go by fax", Subject: "a"})).EventID
	for _, text := range []string{invoices, deploys, offices} {
		must(s.Remember(ctx, memory.Statement{Text: text, Subject: "a"}))
	}
	want("bills", 0) // an endpoint and a key alone send nothing

	t.Setenv("ENGRAM9_EMBED_MODEL", "thesaurus")
	s = reopen()
	want("desks", 5+probes, offices)
	must(s.Forget(ctx, wrong, memory.ForgetOptions{}))
	want("bills for postgres://u:hunter2@db.example/x", 1, invoices)
	want("zebras", 1)
	want("ship a canary, or a bill", 1, deploys, invoices) // words and meaning together come first
	must(s.Compile(ctx, memory.CompileOptions{Full: true}))
	want("bills", 1, invoices)

	t.Setenv("ENGRAM9_EMBED_DIMENSIONS", "2")
	s = reopen()
	if err := s.Embed(ctx); err != nil || len(endpoint.take()) != 3 {
		t.Errorf("other dimensions need other vectors: %v", err)
	}
	want("desks", 1+probes)

	endpoint.down = true
	want("canary bills", 0, deploys)
	if got := strings.Join(notices, "\n"); !strings.Contains(got, "going on without embeddings") || strings.Contains(got, "the-key") {
		t.Errorf("notices = %q", got)
	}
}
