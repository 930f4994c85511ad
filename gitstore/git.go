package gitstore

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/fault"
	"github.com/engram9/engram9/internal/system/process"
)

const installHint = "install git 2.34 or later, and put it on PATH"

// droppedVariables would point git at another repository, index or set of
// objects, or change what its arguments mean. Hooks inherit several of them.
var droppedVariables = []string{
	"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_PREFIX", "GIT_INDEX_FILE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
	"GIT_CONFIG", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_NAMESPACE", "GIT_FLUSH",
	"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

var fixedVariables = []string{
	"LC_ALL=C", "GIT_LITERAL_PATHSPECS=1", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1",
	// A partial clone may fetch, and must not ask for a password when it does.
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
}

// A call is one run of the git program.
type call struct {
	dir    string
	args   []string
	config []string // name=value
	env    []string // NAME=value
	stdin  io.Reader
}

func git(dir string, args ...string) call { return call{dir: dir, args: args} }

func (c call) with(args ...string) call {
	c.args = slices.Concat(c.args, args)
	return c
}

func (c call) withConfig(settings ...string) call {
	c.config = slices.Concat(c.config, settings)
	return c
}

func (c call) withEnv(variables ...string) call {
	c.env = slices.Concat(c.env, variables)
	return c
}

func (c call) onIndex(file string) call { return c.withEnv("GIT_INDEX_FILE=" + file) }

// reading gives git its input through a pipe. A call that changes something uses feed.
func (c call) reading(input string) call {
	c.stdin = strings.NewReader(input)
	return c
}

func (c call) command(ctx context.Context) *exec.Cmd {
	args := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor="}
	for _, setting := range c.config {
		args = append(args, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(args, c.args...)...)
	cmd.Dir, cmd.Stdin = c.dir, c.stdin
	inherited := slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(droppedVariables, name)
	})
	cmd.Env = slices.Concat(inherited, fixedVariables, c.env)
	cmd.WaitDelay = 5 * time.Second
	process.Gentle(cmd) // a signal to our process group must not kill git while it holds a lock
	return cmd
}

// output runs git to its end and returns what it printed.
func (c call) output(ctx context.Context) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := c.command(ctx)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", c.failure(ctx, err, stderr.String())
	}
	return stdout.String(), nil
}

// answer is output for a query, less its last line break. Where git says "no", it is "".
func (c call) answer(ctx context.Context) (string, error) {
	out, err := c.output(ctx)
	if answeredNo(err) {
		return "", nil
	}
	return strings.TrimSuffix(out, "\n"), err
}

// id is answer for a query that names an object.
func (c call) id(ctx context.Context) (ID, error) {
	out, err := c.answer(ctx)
	return ID(out), err
}

// test runs a query that git answers by its exit status.
func (c call) test(ctx context.Context) (bool, error) {
	_, err := c.output(ctx)
	if answeredNo(err) {
		return false, nil
	}
	return err == nil, err
}

// feed runs git on input from a file. Were we killed while filling a pipe, git
// would take half a path for a whole one and stage it.
func (c call) feed(ctx context.Context, input string) (string, error) {
	file, err := os.CreateTemp("", "engram9-input-")
	if err != nil {
		return "", err
	}
	// Where an open file can be removed, a kill then leaves nothing behind.
	if os.Remove(file.Name()) != nil {
		defer os.Remove(file.Name())
	}
	defer file.Close()
	if _, err := file.WriteString(input); err != nil {
		return "", err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	c.stdin = file
	return c.output(ctx)
}

// A dialogue is a git process that answers requests until its input ends,
// which also happens if we are killed.
type dialogue struct {
	requests io.WriteCloser
	replies  *bufio.Reader
	cancel   context.CancelFunc
	wait     func() error
}

func (c call) start(ctx context.Context) (*dialogue, error) {
	ctx, cancel := context.WithCancel(ctx)
	var stderr bytes.Buffer
	cmd := c.command(ctx)
	cmd.Stderr = &stderr
	requests, inErr := cmd.StdinPipe()
	replies, outErr := cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		defer cancel()
		return nil, c.failure(ctx, err, "")
	}
	wait := func() error {
		if err := cmd.Wait(); err != nil {
			return c.failure(ctx, err, stderr.String())
		}
		return nil
	}
	return &dialogue{requests, bufio.NewReader(replies), cancel, wait}, nil
}

// ask sends a request and returns the first line of the reply. It stops git if
// none comes in time.
func (d *dialogue) ask(request string, patience time.Duration) (string, error) {
	defer time.AfterFunc(patience, d.cancel).Stop()
	if _, err := io.WriteString(d.requests, request+"\n"); err != nil {
		return "", err
	}
	line, err := d.replies.ReadString('\n')
	return strings.TrimSuffix(line, "\n"), err
}

// end waits for git to exit, and reports its failure if it had one.
func (d *dialogue) end() error {
	defer d.cancel()
	d.requests.Close()
	return d.wait()
}

// An exitError is git's own account of why it failed.
type exitError struct {
	command string
	dir     string
	code    int    // -1 if a signal ended it
	status  string // the same in words
	stderr  string
}

func (e *exitError) Error() string {
	words := strings.Fields(copyPrefix().ReplaceAllString(cmp.Or(e.stderr, e.status), ""))
	return fmt.Sprintf("git %s: %s", e.command, strings.Join(words, " "))
}

func (c call) failure(ctx context.Context, err error, stderr string) error {
	if ctx.Err() != nil {
		return fmt.Errorf("git %s: %w", c.args[0], ctx.Err())
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return fault.New("%w", &exitError{c.args[0], c.dir, exit.ExitCode(), exit.String(), stderr}).
			Next(`check the free disk space, and that "git status" works in %s`, c.dir)
	}
	return fault.New("cannot run git: %w", err).Next(installHint)
}

// said reports whether git failed with a message that holds phrase.
func said(err error, phrase string) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && strings.Contains(exit.stderr, phrase)
}

// killed reports whether a signal ended git, which a wrapper script passes on as a status above 128.
func killed(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && (exit.code < 0 || exit.code > 128)
}

// answeredNo reports whether git exited with 1, as its queries do for "no".
func answeredNo(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && exit.code == 1
}

func splitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
