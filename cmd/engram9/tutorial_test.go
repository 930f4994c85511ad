package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/testenv"
)

// A tutorialStep is a command on the page, and the output that the page shows for it.
type tutorialStep struct{ command, output string }

func readTutorial(t *testing.T) (steps []tutorialStep) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(page), "\r\n", "\n")
	for _, m := range regexp.MustCompile("(?m)^\\$ (.*)\n((?:[^$`\n].*\n|\n)*)").FindAllStringSubmatch(text, -1) {
		steps = append(steps, tutorialStep{m[1], m[2]})
	}
	if len(steps) == 0 {
		t.Fatal("the tutorial has no commands")
	}
	return steps
}

// shows reports whether got is the step's output but for keys, ids and dates, with anything in place of "…".
func (s tutorialStep) shows(got string) bool {
	varying := regexp.MustCompile(`SHA256:\S+|\b[0-9a-f]{7,12}\b|\d{4}-\d\d-\d\d`)
	pattern := strings.ReplaceAll(regexp.QuoteMeta(varying.ReplaceAllString(s.output, "#")), "…", ".*")
	return regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(varying.ReplaceAllString(got, "#"))
}

// TestTutorial gives the tutorial's commands to one shell, word for word.
func TestTutorial(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the tutorial needs a POSIX shell")
	}
	const divider = "END-OF-STEP"
	steps := readTutorial(t)
	script := "set -e\n"
	for _, step := range steps {
		script += step.command + "\necho " + divider + "\n"
	}
	shell := exec.Command("sh", "-c", script)
	shell.Dir = t.TempDir()
	path := os.Getenv("PATH") // where TestMain has put engram9
	if unpacked := os.Getenv("RELEASE_DIR"); unpacked != "" {
		path = unpacked + string(os.PathListSeparator) + path
	}
	shell.Env = []string{"PATH=" + path}
	for name, value := range testenv.Vars(t.TempDir()) {
		shell.Env = append(shell.Env, name+"="+value)
	}
	out, err := shell.CombinedOutput()
	outputs := strings.Split(string(out), divider+"\n")
	if last := len(outputs) - 1; err != nil {
		t.Fatalf("$ %s\n%s%v", steps[last].command, outputs[last], err)
	}
	for i, step := range steps {
		if !step.shows(outputs[i]) {
			t.Errorf("$ %s\n%s\nThe tutorial shows:\n%s", step.command, outputs[i], step.output)
		}
	}
}
