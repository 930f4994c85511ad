package stress

import (
	"bufio"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
)

// words splits a command as a shell would, given only double quotes.
func words(command string) (list []string) {
	for _, word := range regexp.MustCompile(`"[^"]*"|\S+`).FindAllString(command, -1) {
		list = append(list, strings.Trim(word, `"`))
	}
	return list
}

// The README's other commands, go install and go test, are steps of .ci/run.
func TestTheCommandsInTheREADME(t *testing.T) {
	t.Parallel()
	readme := strings.ReplaceAll(string(must(os.ReadFile("../../../README.md"))), "\r\n", "\n")
	found := func(pattern string, least int) [][]string {
		all := regexp.MustCompile(pattern).FindAllStringSubmatch(readme, -1)
		if len(all) < least {
			t.Fatalf("only %d of the README's commands match %s", len(all), pattern)
		}
		return all
	}
	p := blankProject(t)
	p.git("config", "user.name", "Alice")
	p.env = []string{"TMPDIR=" + t.TempDir()}
	for _, name := range []string{"notes/deploying.md", "wiki/note.md"} {
		p.write(name, "# Notes\n\nThis is "+name+".\n")
	}
	p.run(words(found(`(?m)^go run ./cmd/engram9 ([^#\n]+)`, 1)[0][1])...)

	varying := regexp.MustCompile(`\b[0-9a-f]{7,12}\b|\d{4}-\d\d-\d\d`)
	for _, m := range found("(?m)^\\$ engram9 (.*)\n((?:[^$`].*\n)*)", 4) {
		if got, _ := p.run(words(m[1])...); m[2] != "" && varying.ReplaceAllString(got, "…") != varying.ReplaceAllString(m[2], "…") {
			t.Errorf("engram9 %s prints\n%s", m[1], got)
		}
	}
	for _, m := range found("(?m)^\\| `engram9 ([^`]+)`", 5) {
		if m[1] != "view" {
			p.run(words(m[1])...)
			continue
		}
		server := p.command(m[1])
		stdout := must(server.StdoutPipe())
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { server.Process.Kill(); server.Wait() })
		said := strings.Fields(must(bufio.NewReader(stdout).ReadString('\n')))
		response := must(http.Get(said[len(said)-1]))
		if response.Body.Close(); response.StatusCode != http.StatusOK {
			t.Errorf("the viewer answers %s", response.Status)
		}
	}
}
