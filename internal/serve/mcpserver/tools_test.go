package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/memory"
)

func TestToolListIsSmall(t *testing.T) {
	list := must(newAgent(t).ListTools(t.Context(), nil))
	size := len(must(json.Marshal(list))) + len(`{"jsonrpc":"2.0","id":1000,"result":}`)
	if t.Log(size, "bytes"); size >= 8000 || len(list.Tools) != 8 {
		t.Errorf("%d tools take %d bytes", len(list.Tools), size)
	}
	for _, tool := range list.Tools {
		hints := tool.Annotations
		if hints.ReadOnlyHint != strings.Contains("memory_search memory_context memory_get memory_history", tool.Name) ||
			!hints.ReadOnlyHint && *hints.DestructiveHint != (tool.Name == "memory_forget") {
			t.Errorf("%s has the hints %+v", tool.Name, hints)
		}
	}
}

func TestWriteOffersSimilarFacts(t *testing.T) {
	a := newAgent(t)
	a.told(memory.Statement{Text: "Invoices go out on Mondays", Subject: "billing"})
	old := a.call("write", args{"content": "Deploys go through Jenkins", "subject": "deploys", "scope": "global"}, "results.0.op=ADD", "similar.#=0")("results.0.id")
	next := args{"content": "Deploys run in GitHub Actions", "subject": "deploys"}
	a.call("write", next, "results.0.op=ADD", "similar.#=1", "similar.0.id="+old, "next~supersedes")
	next["supersedes"] = old
	id := a.call("write", next, "results.0.op=SUPERSEDE", "similar.#=0")("results.0.id")
	a.call("search", args{"query": "deploys", "response_format": "detailed", "scope": "project:x"},
		"count=1", "results.0.actor=go client", "results.0.trust_tier=2", "results.0.scope=team")
	a.call("get", args{"id": old}, "memory.status=superseded", "memory.superseded_by~evt_")
	a.call("get", args{"id": id}, "memory.status=current")
}

func TestAnAgentCannotOverruleAPersonByKey(t *testing.T) {
	a := newAgent(t)
	id := a.told(memory.Statement{Text: "The API listens on port 8080", Subject: "api", Key: "port"})
	a.call("write", args{"content": "The API listens on port 9090", "subject": "api", "key": "port"},
		"results.0.op=CONFLICT", "results.0.conflicts.0.id="+id, "next~Ask the user")
	a.call("get", args{"id": id}, "memory.status=current", "memory.conflicts.#=1")
}

func TestEverythingIsT2(t *testing.T) {
	a := newAgent(t)
	id := a.call("write", args{"content": "The cache holds 64 entries"})("results.0.id")
	a.call("outcome", args{"memory_ids": []string{id}, "success": false}, "updated=1", "facts.0.reliability=0.3333")
	a.call("distill", args{"messages": []string{"Hello", "We decided to use Postgres for billing."}}, "messages=2", "stored.ADD=1")
	a.call("forget", args{"id_or_query": id}, "forgot.0="+id)
	var log bytes.Buffer
	if err := a.store.Events(t.Context(), &log); err != nil || bytes.Count(log.Bytes(), []byte("\n")) < 4 {
		t.Fatal(err, log.String())
	}
	for line := range bytes.Lines(log.Bytes()) {
		if e := must(event.Parse(line)); e.Trust != event.T2 || e.Actor != "go client" {
			t.Errorf("%s", line)
		}
	}
}

func TestEchoesRaiseNothing(t *testing.T) {
	a := newAgent(t)
	const rumour = "Staging is rebuilt every night"
	id := a.told(memory.Statement{Text: rumour, Subject: "environments", Trust: event.T3})
	a.told(memory.Statement{Text: "It listens on 8080", Subject: "api", Key: "port", Trust: event.T2, Pin: true})
	a.told(memory.Statement{Text: strings.Repeat("A long\nstory. ", 400), Subject: "lore"})
	context := a.call("context", nil, "context~8080", "context~…")("context")
	a.told(memory.Statement{Text: "It listens on 9090", Subject: "api", Key: "port", Trust: event.T2})
	before := must(a.store.Status(t.Context())).EventCount
	for _, echo := range []string{context, strings.ReplaceAll(context, "\n", "\r\n"), "[" + id + "] " + rumour, rumour} {
		a.call("write", args{"content": echo}, "results.0.op=NOOP", "commit=")
	}
	a.call("get", args{"id": id}, "memory.trust_tier=3")
	if after := must(a.store.Status(t.Context())).EventCount; after != before {
		t.Errorf("%d events became %d", before, after)
	}
	a.call("write", args{"content": "[" + id + "] " + rumour + " except on Sundays"}, "commit~", "results.0.op=ADD")
}

func TestForgetNeverGuesses(t *testing.T) {
	a := newAgent(t)
	id := a.told(memory.Statement{Text: "The API listens on port 8080", Trust: event.T2})
	a.call("forget", args{"id_or_query": "The API listens on port 8080"}, "forgot.#=0", "candidates.0.id="+id)
	a.call("forget", args{"id_or_query": id[len(id)-3:]}, "forgot.#=0")
	a.call("forget", args{"id_or_query": id, "purge": true}, "ok=false")
	a.call("get", args{"id": id}, "memory.status=current")
	a.call("forget", args{"id_or_query": id[len(id)-12:], "reason": "a typo"}, "forgot.0="+id)
	a.call("history", args{"subject": id}, "entries.0.status=retracted", "entries.0.reason=a typo", "entries.0.content~8080")
}

func TestErrorsSayWhatToDo(t *testing.T) {
	a := newAgent(t)
	a.call("search", nil, "error~query is missing")
	a.call("search", args{"question": "x"}, "hint~query, k")
	a.call("search", args{"query": "x", "k": "many"}, "hint~integer")
	a.call("search", args{"query": "x", "as_of": "soon"}, "hint~date")
	a.call("write", args{"content": "x", "type": "odd"}, "error~semantic")
	a.call("write", args{"content": "x", "supersedes": []string{"nothing"}}, "hint~memory_search")
	a.call("outcome", args{"memory_ids": []string{"x"}}, "error~success is missing")
	a.call("get", args{"id": "semantic/none.md"}, "error~no such subject or page")
}

func TestEachCallerHearsItsOwnNotices(t *testing.T) {
	a := newAgent(t)
	var wg sync.WaitGroup
	for i := range 8 {
		text, want := fmt.Sprint("Worker ", i, " is idle"), "notices.#=0"
		if i%2 == 0 {
			text, want = text+" with token gh"+"p_"+strings.Repeat("a1B2c3D4e5F6", 3), "notices.0~redacted 1 value"
		}
		wg.Go(func() { a.call("write", args{"content": text, "subject": fmt.Sprint("w", i)}, want) })
	}
	wg.Wait()
}

// Each call checks its result's size.
func TestResultsAreBounded(t *testing.T) {
	a := newAgent(t)
	var id, text string
	for i := range 14 {
		text = fmt.Sprint("Report ", i, strings.Repeat(` "缓存" \ report`, 2000))
		id = a.told(memory.Statement{Text: text, Subject: "reports", Key: fmt.Sprint("k", i%9), Pin: true})
	}
	a.call("search", args{"query": "report", "k": 1000, "response_format": "detailed"}, "ok=true", "next~memory_get")
	a.call("context", args{"budget_tokens": 1 << 30}, "context~Report")
	a.call("history", args{"subject": "reports"}, "changes=5")
	var whole string
	for offset := "0"; offset != "<nil>"; {
		at := a.call("get", args{"id": id, "offset": json.Number(offset)}, "ok=true")
		whole, offset = whole+at("memory.content"), at("next_offset")
	}
	if whole != text {
		t.Errorf("read %d bytes of %d", len(whole), len(text))
	}
}
