//go:build unix

package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	digests        = 1000
	longTranscript = 200e6 // bytes, and as many of memory
)

// BenchmarkDigests compares the prompt hook with recall among many digests.
func BenchmarkDigests(b *testing.B) {
	s, history := newStore(b, buildProgram(b), 100), b.TempDir()
	for i := range digests {
		s.talk(filepath.Join(history, fmt.Sprint(i, ".jsonl")), 10e3, 0)
	}
	s.run(nil, "ingest", history)
	s.run(nil, "compile")
	const prompt = "Why does the billing worker retry invoices from shard-12?"
	for b.Loop() {
		var hook, recall []sample
		for i := range writes {
			hook = append(hook, s.sample(fmt.Sprintf(`{"session_id":"new-%d","prompt":%q}`, i, prompt), "(sessions, ", "hook", "user-prompt-submit"))
			recall = append(recall, s.sample("", "sessions", "recall", prompt))
		}
		compareCPU(b, "hook-to-recall", hook, recall, 1.5)
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkLongTranscript digests one, and then what it has gained.
func BenchmarkLongTranscript(b *testing.B) {
	program := buildProgram(b)
	for b.Loop() {
		s, file := newStore(b, program, 100), filepath.Join(b.TempDir(), "long.jsonl")
		s.talk(file, 1e3, 0)
		s.run(fmt.Appendf(nil, `{"transcript_path":%q}`, file), "hook", "session-end")
		s.run(nil, "compile")
		queue := must(filepath.Glob(filepath.Join(s.dir, ".git", "*", "queue-*")))[0]
		grow := func(size int) []sample { // a hook's worker could not be measured, so compile does its job
			s.talk(file, size, 400)
			if err := os.WriteFile(filepath.Join(queue, "job.json"), fmt.Appendf(nil, `{"transcript":%q,"ended":true}`, file), 0o600); err != nil {
				b.Fatal(err)
			}
			return []sample{s.sample("", "", "compile")}
		}
		whole, gain := grow(longTranscript), grow(longTranscript/100)
		compareCPU(b, "grown-to-whole", gain, whole, 0.1)
		if b.Logf("the whole took %d MB", whole[0].peak/1e6); whole[0].peak > longTranscript {
			b.Error("that is too much memory")
		}
		s.sample(`{"session_id":"new","tool_name":"Bash","tool_input":{"command":"python job.py"},"error":"Exit code 1\nModuleNotFoundError: No module named 'yaml'"}`,
			"pip install", "hook", "post-tool-use")
	}
	b.ReportMetric(0, "ns/op")
}

// sample runs the program, which must print want.
func (s *store) sample(stdin, want string, args ...string) sample {
	cmd := exec.Command(s.program, args...)
	cmd.Dir, cmd.Stdin = s.dir, strings.NewReader(stdin)
	return timed(s.b, cmd, want)
}

// talk adds exchanges to a transcript of Claude Code's. In each an error is put right, and commands print so many lines.
func (s *store) talk(name string, size, lines int) {
	f := must(os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	defer f.Close()
	out := bufio.NewWriter(f)
	defer out.Flush()
	say := func(role string, block map[string]any) {
		size -= must(fmt.Fprintf(out, `{"type":%q,"sessionId":%q,"uuid":"%x","timestamp":%q,"message":{"content":[%s]}}`+"\n",
			role, name, s.random.Uint64(), time.Now().Format(time.RFC3339Nano), must(json.Marshal(block))))
	}
	run := func(command, failure string) {
		var output bytes.Buffer
		for range lines {
			output.WriteString(s.sentence() + "\n")
		}
		id := fmt.Sprint(s.random.Uint64())
		say("assistant", map[string]any{"type": "tool_use", "id": id, "name": "Bash", "input": map[string]string{"command": command}})
		say("user", map[string]any{"type": "tool_result", "tool_use_id": id, "is_error": failure != "", "content": output.String() + failure})
	}
	for size > 0 {
		say("user", map[string]any{"type": "text", "text": s.sentence() + " Should it not wait?"})
		run("python job.py", "ModuleNotFoundError: No module named 'yaml'")
		run("pip install pyyaml && python job.py", "")
		say("assistant", map[string]any{"type": "text", "text": s.sentence() + " " + s.sentence()})
	}
}
