package mcpserver

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/engram9/engram9/internal/testenv"
)

func TestAnAgentReadsAllOfTheMandateBeforeItWrites(t *testing.T) {
	t.Parallel()
	store := newStore(t)
	repo, mandate := filepath.Dir(store.Dir()), strings.Repeat("Keep the API small.\n", 1000)
	testenv.Write(t, repo, ".acm/destination.md", mandate)
	a := connect(t, store, Sets{Memory: true})
	a.call("acm_begin", args{}, "ok=false", "code=MANDATE_NOT_IN_FORCE")
	testenv.Git(t, repo, "add", ".acm")
	testenv.Git(t, repo, "commit", "-qm", "Set the mandate")

	for tool, arguments := range map[string]args{
		"write": {"content": "x"}, "forget": {"id_or_query": "x"}, "distill": {"messages": []string{"x"}},
		"outcome": {"memory_ids": []string{"x"}, "success": true}, "acm_log": {"text": "x"},
	} {
		a.call(tool, arguments, "code=AGENT_NOT_BEGUN", "hint~call acm_begin")
	}
	a.call("search", args{"query": "x"}, "ok=true")

	first := a.call("acm_begin", args{}, "digest=<nil>")
	rest := a.call("acm_begin", args{"offset": len(first("mandate"))}, "digest~sha256:")
	if !strings.Contains(first("mandate")+rest("mandate"), mandate) {
		t.Error("the parts do not make up the mandate")
	}
	a.call("acm_begin", args{"digest": rest("digest"), "interpretation": "No new routes"}, "agent=go client")
	a.call("write", args{"content": "The API has one route"}, "ok=true")
	a.call("acm_log", args{"text": "Keep it"}, "step=decision")
}

func TestEachConnectionBeginsForItself(t *testing.T) {
	t.Parallel()
	store := newStore(t)
	repo := filepath.Dir(store.Dir())
	testenv.Write(t, repo, ".acm/destination.md", "Keep the API small.\n")
	testenv.Git(t, repo, "add", ".acm")
	testenv.Git(t, repo, "commit", "-qm", "Set the mandate")
	for range 2 {
		requests, toServer := io.Pipe()
		replies, toClient := io.Pipe()
		go Serve(t.Context(), always(store), Sets{Memory: true}, "test", requests, toClient)
		client := mcp.NewClient(&mcp.Implementation{Name: "bot", Version: "1"}, nil)
		a := agent{must(client.Connect(t.Context(), &mcp.IOTransport{Reader: replies, Writer: toServer}, nil)), t, store}
		defer a.Close()
		a.call("acm_log", args{"text": "Keep it"}, "code=AGENT_NOT_BEGUN")
		a.call("acm_begin", args{"digest": a.call("acm_begin", args{})("digest"), "interpretation": "No new routes"}, "agent=bot")
		a.call("acm_log", args{"text": "Keep it"}, "step=decision")
	}
}
