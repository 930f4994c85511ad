package clients

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/testenv"
)

// A client is how to run one agent. In its texts, $URL is the model and $REPO the project.
type client struct {
	name, program   string
	home            map[string]string // what a user's first start would leave: trust in the folder, and no more
	env             []string
	typed, headless []string // the arguments; a prompt follows the latter
	ready           string   // on the screen, once it takes a prompt
	read, create    func(file string) step
	mayEdit         string // the flag with which a headless session edits unasked
}

var clients = []client{
	{
		name: "claude-code", program: "@anthropic-ai/claude-code-linux-*/claude", // which npm links only if it may run scripts
		home:     map[string]string{".claude.json": `{"hasCompletedOnboarding":true,"projects":{"$REPO":{"hasTrustDialogAccepted":true}}}`},
		env:      []string{"ANTHROPIC_BASE_URL=$URL", "ANTHROPIC_AUTH_TOKEN=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "ENABLE_TOOL_SEARCH=true"},
		headless: []string{"-p"}, ready: "❯",
		read:    func(file string) step { return step{tool: "Read", args: object{"file_path": file}} },
		create:  func(file string) step { return step{tool: "Write", args: object{"file_path": file, "content": "x"}} },
		mayEdit: "--permission-mode=acceptEdits",
	},
	{
		name: "codex", program: ".bin/codex",
		home: map[string]string{".codex/config.toml": `model_provider = "scripted"
check_for_update_on_startup = false
[model_providers.scripted]
name = "scripted"
base_url = "$URL/v1"
env_key = "OPENAI_API_KEY"
[projects."$REPO"]
trust_level = "trusted"
[features]
plugins = false
[analytics]
enabled = false
`},
		env:   []string{"OPENAI_API_KEY=dummy"},
		typed: []string{approveHooks}, headless: []string{"exec", approveHooks}, ready: "›",
		read: func(file string) step { return step{tool: "exec_command", args: object{"cmd": "sed -n 1,20p " + file}} },
		create: func(file string) step {
			return step{tool: "apply_patch", args: "*** Begin Patch\n*** Add File: " + file + "\n+x\n*** End Patch\n"}
		},
		mayEdit: "--sandbox=workspace-write",
	},
	{
		name: "gemini", program: ".bin/gemini",
		home: map[string]string{
			".gemini/settings.json":       `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}}`,
			".gemini/trustedFolders.json": `{"$REPO":"TRUST_FOLDER"}`,
		},
		env:      []string{"GOOGLE_GEMINI_BASE_URL=$URL", "GEMINI_API_KEY=dummy", "GEMINI_MODEL=gemini-2.5-pro"},
		headless: []string{"-p"}, ready: "Type your message",
		read: func(file string) step { return step{tool: "read_file", args: object{"file_path": file}} },
		create: func(file string) step {
			return step{tool: "write_file", args: object{"file_path": file, "content": "x"}}
		},
		mayEdit: "--approval-mode=auto_edit",
	},
}

// approveHooks is Codex's flag for automation, in place of the user's review of each hook.
const approveHooks = "--dangerously-bypass-hook-trust"

// patience is for a busy machine. A session takes seconds.
const patience = 2 * time.Minute

// A user has a home folder, a project and one client.
type user struct {
	*testing.T
	client
	repo, homeDir string
}

func (u user) ok(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u user) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.Context(), patience)
	u.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = u.repo, time.Second
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.homeDir, "TMPDIR=" + os.TempDir(), "TERM=xterm-256color", "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

func (u user) engram9(args ...string) string {
	u.Helper()
	out, err := u.command("engram9", args...).CombinedOutput()
	if err != nil {
		u.Errorf("engram9 %q: %v\n%s", args, err, out)
	}
	return string(out)
}

// start returns the client's command, set to talk to a model with a script.
func (u user) start(script []step, args ...string) (*exec.Cmd, *model) {
	m := &model{script: script}
	server := httptest.NewServer(m)
	u.Cleanup(server.Close)
	fill := strings.NewReplacer("$URL", server.URL, "$REPO", u.repo).Replace
	for name, text := range u.home {
		testenv.Write(u, u.homeDir, name, fill(text))
	}
	cmd := u.command(u.installed(), args...)
	for _, pair := range u.env {
		cmd.Env = append(cmd.Env, fill(pair))
	}
	return cmd, m
}

// installed returns the client's program, or "".
func (c client) installed() string {
	found, _ := filepath.Glob(filepath.Join("testdata", "node_modules", c.program))
	if len(found) == 0 {
		return ""
	}
	program, _ := filepath.Abs(found[0])
	return program
}

// headlessSession returns the requests that the model answered with each step.
func (u user) headlessSession(prompt string, script ...step) []string {
	u.Helper()
	cmd, m := u.start(script, append(u.headless, prompt, u.mayEdit)...)
	if out, err := cmd.CombinedOutput(); err != nil || len(m.seen()) < len(script) {
		u.Fatalf("after %d requests: %v\n%s", len(m.seen()), err, out)
	}
	return m.seen()
}

// typedSession is the same for a session in a terminal, which it quits after the last step.
func (u user) typedSession(prompt string, script ...step) []string {
	u.Helper()
	cmd, m := u.start(script, u.typed...)
	t := u.openTerminal()
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = t.device, t.device, t.device, &syscall.SysProcAttr{Setsid: true}
	u.ok(cmd.Start())
	u.await("a prompt", t, func() bool { return t.shows(u.ready) })
	u.enter(t, prompt)
	u.await("the last reply", t, func() bool { return t.shows(script[len(script)-1].text) })
	u.enter(t, "/quit")
	if err := cmd.Wait(); err != nil {
		u.Fatalf("%v\n%s", err, t)
	}
	return m.seen()
}

func (u user) await(what string, screen fmt.Stringer, done func() bool) {
	u.Helper()
	for end := time.Now().Add(patience); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(end) {
			u.Fatalf("gave up waiting for %s\n%v", what, screen)
		}
	}
}
