package stress

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A server is a running "engram9 serve".
type server struct {
	*exec.Cmd
	URL    string
	client http.Client
	stderr bytes.Buffer
}

func (p *project) serve(args ...string) *server {
	s := &server{Cmd: p.command(append(args, "-addr", "127.0.0.1:0", "-json")...)}
	s.client.Transport = &http.Transport{MaxIdleConnsPerHost: 32}
	s.Stderr = &s.stderr
	stdout := must(s.StdoutPipe())
	if err := s.Start(); err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() { s.Process.Kill() })
	var bound struct{ URL string }
	if err := json.NewDecoder(stdout).Decode(&bound); err != nil {
		p.Fatal(err, s.Wait(), &s.stderr)
	}
	s.URL = bound.URL
	return s
}

func (s *server) post(path, body string) (r reply, err error) {
	response, err := s.client.Post(s.URL+path, "", strings.NewReader(body))
	if err != nil {
		return r, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return r, err
	}
	if response.StatusCode != http.StatusOK {
		return r, fmt.Errorf("%s: %s", response.Status, data)
	}
	return r, json.Unmarshal(data, &r)
}

// stop checks that a signal ends the server cleanly.
func (s *server) stop(t *testing.T, signal os.Signal) {
	if runtime.GOOS == "windows" { // which has no signal to send
		s.Process.Kill()
		s.Wait()
		return
	}
	s.client.CloseIdleConnections()
	s.Process.Signal(signal)
	if err := s.Wait(); err != nil || s.stderr.Len() > 0 {
		t.Errorf("after %v: %v\n%s", signal, err, &s.stderr)
	}
}

func TestServeSharesFactsWithEverySurface(t *testing.T) {
	t.Parallel()
	p := blankProject(t)
	s := p.serve("-data", "knowledge")
	for word, transport := range map[string]mcp.Transport{
		"stdio":    &mcp.CommandTransport{Command: p.command("mcp", "--scope", "team")},
		"streamed": &mcp.StreamableClientTransport{Endpoint: s.URL + "/mcp"},
	} {
		agent := must(mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), transport, nil))
		text := "Job " + word + " runs nightly"
		p.acked = append(p.acked, text)
		if r := must(agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "memory_write", Arguments: map[string]string{"content": text}})); r.IsError {
			t.Fatal(r.Content[0])
		}
		for surface, r := range map[string]reply{"HTTP": must(s.post("/recall", `{"question": "`+word+`"}`)), "the command line": p.ask("recall", word)} {
			if len(r.Hits) != 1 || r.Hits[0].Text != text {
				t.Errorf("%s recalls %v for %q", surface, r.Hits, word)
			}
		}
		agent.Close()
	}
	s.stop(t, os.Interrupt)
	p.wantSound()
}

// A load is clients that each write a fact and then recall it, until none is left.
type load struct {
	jobs  chan int
	acked sync.Map // by job, the id that the server gave
	done  atomic.Int64
}

func job(i int) string { return fmt.Sprintf("Job j%d runs nightly", i) }

// run kills the server once killAt jobs are done. Those that this cuts short are put back.
func (l *load) run(t *testing.T, s *server, killAt int64) {
	var killed atomic.Bool
	var clients sync.WaitGroup
	for range 32 {
		clients.Go(func() {
			for !killed.Load() {
				var i int
				select {
				case i = <-l.jobs:
				default:
					return
				}
				if err := l.do(t, s, i); err != nil && !killed.Load() {
					t.Error(err)
					return
				} else if err != nil {
					l.jobs <- i
				} else if l.done.Add(1) == killAt {
					killed.Store(true)
					s.Process.Kill()
				}
			}
		})
	}
	clients.Wait()
}

func (l *load) do(t *testing.T, s *server, i int) error {
	id, acked := l.acked.Load(i)
	if !acked { // sending an acknowledged write again would hide its loss
		written, err := s.post("/remember", fmt.Sprintf(`{"text": %q, "subject": "queue%d"}`, job(i), i%200))
		if err != nil {
			return err
		}
		id = written.EventID
		l.acked.Store(i, id)
	}
	found, err := s.post("/recall", fmt.Sprintf(`{"question": "j%d"}`, i))
	if err == nil && (len(found.Hits) != 1 || found.Hits[0].ID != id) {
		t.Errorf("job %d was written as %s, and recall gives %v", i, id, found.Hits)
	}
	return err
}

func TestServeLosesNothingUnderLoad(t *testing.T) {
	const jobs = 1500
	p := blankProject(t)
	p.git("config", "gc.auto", "0") // a compile would start one that outlives the test
	l := &load{jobs: make(chan int, jobs)}
	for i := range jobs {
		l.jobs <- i
		p.acked = append(p.acked, job(i))
	}
	start := time.Now()
	for _, killAt := range []int64{jobs / 3, 2 * jobs / 3, -1} {
		s := p.serve("serve", "-data", "knowledge", "-compile-interval", "3s")
		if l.run(t, s, killAt); t.Failed() {
			t.FailNow()
		}
		if killAt > 0 {
			s.Wait()
		} else {
			s.stop(t, syscall.SIGTERM)
		}
	}
	took := time.Since(start)
	t.Logf("%d writes and %d recalls in %v, %.0f requests a second, in %s commits", jobs, jobs, took, 2*jobs/took.Seconds(), p.git("rev-list", "--count", "HEAD"))

	log, _ := p.run("events")
	logged := make(map[any]string)
	for line := range strings.Lines(log) {
		var e struct{ ID, Content string }
		json.Unmarshal([]byte(line), &e)
		logged[e.ID] = e.Content
	}
	for i := range jobs {
		if id, _ := l.acked.Load(i); logged[id] != job(i) {
			t.Errorf("job %d was acknowledged as %v, which is %q", i, id, logged[id])
		}
	}
	if len(logged) != jobs {
		t.Errorf("the log has %d events", len(logged))
	}
	p.run("verify")
	p.wantSound()
}
