package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/testscript"
)

// mcpSession returns what a client named claude-code sends in order to make one request.
func mcpSession(method, params string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"claude-code","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
` + mcpRequest(method, params) + "\n"
}

func mcpRequest(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":2,"method":%q,"params":%s}`, method, params)
}

func toolCall(tool, arguments string) string {
	return fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments)
}

// callTool is the program "agent TOOL ARGUMENTS [FLAG...]". It calls one tool of "engram9 mcp",
// prints the result, and fails if the tool did.
func callTool() {
	var out bytes.Buffer
	session := strings.NewReader(mcpSession("tools/call", toolCall(os.Args[1], os.Args[2])))
	if status := run(append([]string{"mcp"}, os.Args[3:]...), session, &out, os.Stderr); status != 0 {
		os.Exit(status)
	}
	var reply struct {
		Result struct {
			StructuredContent json.RawMessage
			IsError           bool
		}
	}
	_, last, _ := bytes.Cut(out.Bytes(), []byte("\n"))
	err := json.Unmarshal(last, &reply)
	if fmt.Printf("%s\n", reply.Result.StructuredContent); err != nil || reply.Result.IsError || reply.Result.StructuredContent == nil {
		os.Exit(1)
	}
}

// drained waits for the hooks' worker, and wants it to have met no error.
func checkDrained(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(awaitHooks(ts.MkAbs("."))) }

// awaitHooks returns once the queues of a repository are empty and their worker has ended.
func awaitHooks(repo string) error {
	queued := func(pattern string) []string {
		names, _ := filepath.Glob(filepath.Join(repo, ".git", "engram9", "queue-*", pattern))
		return names
	}
	for deadline := time.Now().Add(time.Minute); len(queued("*.json*")) > 0 && len(queued("last-error")) == 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("still queued: %v", queued("*.json*"))
		}
	}
	for _, name := range queued("lock") {
		lock := flock.New(name)
		if err := errors.Join(lock.Lock(), lock.Close()); err != nil {
			return err
		}
	}
	for _, name := range queued("last-error") {
		text, _ := os.ReadFile(name)
		return fmt.Errorf("the worker failed: %s", text)
	}
	return nil
}
