package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAGrownTranscriptIsReadOnlyFromWhereItWasLeft(t *testing.T) {
	name := filepath.Join(t.TempDir(), "rollout.jsonl")
	var mark Bookmark
	expect := func(text, want string) {
		t.Helper()
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		f, err := os.Open(name)
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		var got []string
		if err := mark.ReadOn(f, func(part []Message) error {
			for _, m := range part {
				got = append(got, fmt.Sprint(m.Conversation, " ", m.Command+m.Text, " ", m.Headless, " ", m.Result))
			}
			return nil
		}); err != nil || strings.Join(got, "|") != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	said := func(text string) string {
		return `{"type":"response_item","payload":{"role":"user","content":"` + text + `"}}` + "\n"
	}
	const ran = `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"x","command":["bash","-lc","make"],"exit_code":2}}}` + "\n"
	start := `{"type":"session_meta","payload":{"id":"c","source":"exec"}}` + "\n" + said("One")
	expect(start+said("Two")[:30], "c One true 0")
	grown := start + said("Two") + said(strings.Repeat("x", maxLine)) + ran
	expect(grown, "c Two true 0|c make false 2")
	expect(grown, "")
	expect(strings.Replace(start, "exec", "cli", 1), "c One false 0")
}
