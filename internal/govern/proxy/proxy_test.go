package proxy

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/engram9/engram9/internal/text/evidence"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const key = "not-a-real-key-1234"

// A rig is a proxy in front of a mock model.
type rig struct {
	*testing.T
	url, file string
}

func start(t *testing.T, model http.HandlerFunc) rig {
	upstream := httptest.NewServer(model)
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	p := must(New(Options{Upstream: must(ParseUpstream(upstream.URL+"/v1", l.Addr())), Dir: t.TempDir(), Failed: func(error) {}}))
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- p.Serve(ctx, l) }()
	t.Cleanup(func() { cancel(); <-done; upstream.Close() })
	return rig{t, "http://" + l.Addr().String(), filepath.Join(p.Dir, p.Session+".jsonl")}
}

func (r rig) post(path string) *http.Response {
	request := must(http.NewRequest(http.MethodPost, r.url+path, strings.NewReader(`{"model":"m","messages":["a private prompt"]}`)))
	request.Header.Set("Authorization", "Bearer "+key)
	request.Close = true
	response := must(http.DefaultClient.Do(request))
	r.Cleanup(func() { response.Body.Close() })
	return response
}

func (r rig) last() evidence.Entry {
	r.Helper()
	data := must(os.ReadFile(r.file))
	c := evidence.Verify(data)
	if c.Break != nil || strings.Contains(string(data), key) || strings.Contains(string(data), "private prompt") {
		r.Fatalf("%v in %s", c.Break, data)
	}
	return c.Entries[len(c.Entries)-1]
}

func (r rig) wantCall() {
	r.Helper()
	if e := r.last(); !strings.HasPrefix(e.Reason, "Hello") || e.Act == nil || e.Act.Name != "ls" || string(e.Act.Input) != `{"a":1}` || e.Error != nil {
		r.Errorf("recorded %+v, %+v", e, e.Act)
	}
}

var apis = map[string]struct {
	whole  string
	stream []string // of which the first is prose
}{
	"/v1/chat/completions": {
		`{"choices":[{"message":{"content":"Hello ` + key + `","tool_calls":[{"id":"1","function":{"name":"ls","arguments":"{\"a\":1}"}}]}}]}`,
		[]string{
			`{"choices":[{"delta":{"content":"Hello"}}]}`, `{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"1","function":{"name":"ls","arguments":"{\"a\""}}]}}]}`,
			`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":":1}"}}]}}]}`, "[DONE]",
		},
	},
	"/v1/responses": {
		`{"status":"completed","error":null,"output":[{"type":"reasoning","summary":[]},{"type":"message","content":[{"text":"Hello"}]},{"type":"function_call","name":"ls","arguments":"{\"a\":1}"}]}`,
		[]string{
			`{"type":"response.output_text.delta","output_index":0,"delta":"Hello"}`,
			`{"type":"response.output_item.added","output_index":1,"item":{"type":"function_call","name":"ls","arguments":""}}`,
			`{"type":"response.function_call_arguments.delta","output_index":1,"delta":"{\"a\""}`,
			`{"type":"response.output_item.done","output_index":1,"item":{"type":"function_call","name":"ls","arguments":"{\"a\":1}"}}`,
			`{"type":"response.completed","response":{"output":[{"type":"message","content":[{"text":"Hello"}]},{"type":"function_call","name":"ls","arguments":"{\"a\":1}"}]}}`,
		},
	},
	"/v1/messages": {
		`{"content":[{"type":"text","text":"Hello"},{"type":"tool_use","name":"ls","input":{"a":1}}]}`,
		[]string{
			`{"type":"content_block_delta","delta":{"text":"Hello"}}`, `{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","name":"ls","input":{}}}`,
			`{"type":"content_block_delta","index":1,"delta":{"partial_json":"{\"a\":1}"}}`, `{"type":"message_stop"}`,
		},
	},
	"/v1beta/models/m:generateContent": {
		`{"candidates":[{"content":{"parts":[{"text":"Hello"},{"functionCall":{"name":"ls","args":{"a":1}}}]},"finishReason":"STOP"}]}`,
		[]string{
			`{"candidates":[{"content":{"parts":[{"text":"Hello"}]}}]}`, `{"candidates":[{"content":{"parts":[{"functionCall":{"name":"ls","args":{"a":1}}}]}}]}`,
			`{"candidates":[{"finishReason":"STOP"}]}`,
		},
	},
}

func TestAReplyIsOnRecordBeforeItIsReleased(t *testing.T) {
	for path, api := range apis {
		r := start(t, func(w http.ResponseWriter, got *http.Request) {
			if got.URL.Path != path || got.Header.Get("Authorization") != "Bearer "+key {
				t.Errorf("the model got %s %v", got.URL, got.Header)
			}
			io.WriteString(w, api.whole)
		})
		for seq := range 2 {
			response := r.post(path)
			r.wantCall()
			if body := string(must(io.ReadAll(response.Body))); body != api.whole || response.Header.Get("X-Harness-Seq") != fmt.Sprint(seq) {
				t.Errorf("%s: got %s, %v", path, body, response.Header)
			}
		}
	}
}

func emit(w http.ResponseWriter, events ...string) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, e := range events {
		fmt.Fprintf(w, "data: %s\n\n", e)
		w.(http.Flusher).Flush()
	}
}

func TestAStreamsProseFlowsAndItsCallsWait(t *testing.T) {
	for path, api := range apis {
		seen := make(chan struct{})
		r := start(t, func(w http.ResponseWriter, _ *http.Request) {
			emit(w, api.stream[0])
			<-seen
			emit(w, api.stream[1:]...)
		})
		var got []string
		for lines := bufio.NewScanner(r.post(path).Body); lines.Scan(); {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				if got = append(got, data); len(got) == 1 {
					close(seen)
				} else {
					r.wantCall()
				}
			}
		}
		if fmt.Sprint(got) != fmt.Sprint(api.stream) || r.last().Cont != "closed" {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestAStreamThatBreaksReleasesNoCall(t *testing.T) {
	r := start(t, func(w http.ResponseWriter, _ *http.Request) {
		emit(w, apis["/v1/messages"].stream[:3]...)
		panic(http.ErrAbortHandler)
	})
	body, err := io.ReadAll(r.post("/v1/messages").Body)
	if e := r.last(); err == nil || strings.Contains(string(body), "tool_use") || e.Cont != "abandoned" {
		t.Errorf("got %s, %v; recorded %+v", body, err, e)
	}
}

func TestAFailureIsRecordedWithoutTheKey(t *testing.T) {
	r := start(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "bad key "+key, http.StatusUnauthorized) })
	if status := r.post("/v1/messages").StatusCode; status != http.StatusUnauthorized || !strings.Contains(string(r.last().Error), "401") {
		t.Errorf("got %d, and recorded %s", status, r.last().Error)
	}
}

func TestWhatCannotBeRecordedIsNotAsked(t *testing.T) {
	var asked atomic.Int32
	r := start(t, func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		io.WriteString(w, apis["/v1/messages"].whole)
	})
	r.post("/v1/messages")
	os.WriteFile(r.file, []byte(strings.Replace(string(must(os.ReadFile(r.file))), "Hello", "Howdy", 1)), 0o666)
	if a, b := r.post("/v1/messages").StatusCode, r.post("/v1/embeddings").StatusCode; a != http.StatusConflict || b != http.StatusNotFound || asked.Load() != 1 {
		t.Errorf("got %d and %d, after %d requests to the model", a, b, asked.Load())
	}
}

func TestEveryKindOfResponseItemIsRecorded(t *testing.T) {
	var r reply
	for _, event := range []string{
		`{"type":"response.output_item.done","item":{"type":"reasoning","summary":[{"text":"Look first"}]}}`,
		`{"type":"response.output_item.done","item":{"type":"custom_tool_call","name":"exec","input":"ls()"}}`,
		`{"type":"response.output_item.done","item":{"type":"local_shell_call","action":{"command":["pwd"]}}}`,
		`{"type":"response.failed","response":{"error":{"message":"overloaded"}}}`,
	} {
		must(readResponses(&r, []byte(event)))
	}
	if len(r.calls) != 2 || string(r.calls[0].input) != "ls()" || r.calls[1].name != "local_shell_call" || !strings.Contains(string(r.calls[1].input), "pwd") ||
		r.think.String() != "Look first" || !strings.Contains(r.failure, "overloaded") {
		t.Errorf("got %+v", r)
	}
}
