package model

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// The test binary doubles as acpmux, whose provider names how it is to behave. It
// writes the wire format by hand, so as to share no mistake with the SDK.
func init() {
	if len(os.Args) == 3 && os.Args[1] == "--provider" {
		(&standInAgent{act: os.Args[2], in: bufio.NewReader(os.Stdin)}).serve()
		os.Exit(0)
	}
}

type standInAgent struct {
	act string
	in  *bufio.Reader
}

type rpcMessage struct {
	ID, Params json.RawMessage
	Method     string
}

// keep leaves evidence for the test, in the folder that it names.
func (s *standInAgent) keep(name, line string) {
	if dir := os.Getenv("STAND_IN_RECORD"); dir != "" {
		f, _ := os.OpenFile(filepath.Join(dir, name), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
		fmt.Fprintln(f, strings.TrimSpace(line))
		f.Close()
	}
}

func (s *standInAgent) read() (m rpcMessage, ok bool) {
	line, err := s.in.ReadString('\n')
	s.keep("wire", line)
	return m, err == nil && json.Unmarshal([]byte(line), &m) == nil
}

func (m rpcMessage) answer(member string) {
	fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", m.ID, member)
}

func (s *standInAgent) update(kind, text string) {
	quoted, _ := json.Marshal(text)
	fmt.Printf(`{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":%q,"content":{"type":"text","text":%s}}}}`+"\r\n\n", kind, quoted)
}

func (s *standInAgent) serve() {
	s.keep("pids", fmt.Sprint(os.Getpid()))
	if s.act == "sleeper" {
		time.Sleep(time.Minute)
		return
	}
	dir, _ := os.Getwd()
	files, _ := os.ReadDir(".")
	s.keep("dir", dir)
	s.keep("files", fmt.Sprint(len(files)))
	s.keep("env", strings.Join(os.Environ(), "\n"))
	os.WriteFile("litter", nil, 0o600)
	fmt.Fprint(os.Stderr, strings.Repeat("starting\n", 20000), "hunter2 last words\n")
	for m, ok := s.read(); ok; m, ok = s.read() {
		switch {
		case m.Method == "initialize" && s.act == "version2":
			m.answer(`"result":{"protocolVersion":2}`)
		case m.Method == "initialize":
			m.answer(`"result":{"protocolVersion":1,"agentCapabilities":{},"authMethods":[{"id":"login","name":"Log in"}]}`)
		case m.Method == "session/new" && s.act == "signed-out":
			m.answer(`"error":{"code":-32000,"message":"Authentication required","data":"bad key hunter2"}`)
		case m.Method == "session/new":
			if m.answer(`"result":{"sessionId":"s"}`); s.act == "deaf" {
				time.Sleep(time.Minute)
			}
		case m.Method == "session/prompt":
			s.prompt(m)
		}
	}
	if s.act == "hang" || s.act == "linger" {
		time.Sleep(time.Minute)
	}
}

func (s *standInAgent) prompt(m rpcMessage) {
	if s.act == "hang" || s.act == "crash" || s.act == "linger" {
		helper := exec.Command(os.Args[0], "--provider", "sleeper")
		helper.Stdout, helper.Stderr = os.Stdout, os.Stderr
		helper.Start()
		s.keep("pids", fmt.Sprint(helper.Process.Pid))
	}
	s.update("agent_thought_chunk", "Hmm.")
	s.update("a_later_kind", "?")
	s.update("agent_message_chunk", "Hel")
	stop := "end_turn"
	switch s.act {
	case "hang":
		s.keep("hanging", "")
		return
	case "crash":
		os.Exit(3)
	case "garbage":
		fmt.Println("\x1b[1mWelcome hunter2")
		return
	case "half-line":
		fmt.Print(`{"jsonrpc":"2.0","id":3,"res`)
		os.Exit(0)
	case "confused":
		rpcMessage{ID: []byte("null")}.answer(`"error":{"code":-32700,"message":"Parse error"}`)
		return
	case "429", "500":
		m.answer(`"error":{"code":-32603,"message":"Internal error: API Error: ` + s.act + `"}`)
		return
	case "too-long":
		m.answer(`"error":{"code":-32603,"message":"Internal error: Prompt is too long"}`)
		return
	case "flood":
		for range 20 {
			s.update("agent_message_chunk", strings.Repeat("x", 64<<10))
		}
	case "long-line":
		s.update("agent_thought_chunk", strings.Repeat("x", maxAgentLine))
	case "burst":
		for range 5000 {
			s.update("agent_message_chunk", "")
		}
	case "asks":
		const allow = `{"optionId":"yes","name":"Yes","kind":"allow_once"},{"optionId":"never","name":"Never","kind":"reject_always"}`
		for i, call := range [][2]string{
			{"session/request_permission", `"toolCall":{"toolCallId":"t"},"options":[` + allow + `,{"optionId":"no","name":"No","kind":"reject_once"}]`},
			{"session/request_permission", `"toolCall":{"toolCallId":"t"},"options":[` + allow + `]`},
			{"fs/read_text_file", fmt.Sprintf(`"path":%q`, filepath.Join(os.Getenv("PWD"), "litter"))},
			{"fs/write_text_file", fmt.Sprintf(`"path":%q,"content":"x"`, filepath.Join(os.Getenv("PWD"), "litter"))},
			{"terminal/create", `"command":"true"`},
		} {
			fmt.Printf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{"sessionId":"s",%s}}`+"\n", 100+i, call[0], call[1])
			s.read()
		}
	case "refusal", "max_tokens", "max_turn_requests", "cancelled":
		stop = s.act
	}
	s.update("agent_message_chunk", "lo")
	m.answer(`"result":{"stopReason":"` + stop + `","usage":{"inputTokens":5,"cachedReadTokens":2,"outputTokens":3,"totalTokens":10}}`)
	if s.act == "hasty" {
		os.Exit(0)
	}
}
