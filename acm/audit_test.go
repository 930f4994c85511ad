package acm

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/engram9/engram9/internal/text/evidence"
)

func TestTheTraceIsHeldToTheEvidence(t *testing.T) {
	const sid = "01KVPZTKYYX2ZM58XFPF2KE1MT"
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	first, head, _ := evidence.Head{}.Append(evidence.Entry{Session: sid, Time: noon, Act: &evidence.Action{Name: "ls", Input: []byte("{}")}})
	second, _, _ := head.Append(evidence.Entry{Session: sid, Time: noon.Add(time.Hour), Error: []byte(`"timed out"`)})
	session := string(first) + string(second)
	citing := func(citation string) string {
		return "## 1 March 2026 - start\n- evidence: " + citation + "\n### Interpretation of the ask\nSmall.\n### Decision\nDrop it.\n"
	}
	m := ReadMandate(".", []byte("Keep it small."), nil)
	m.Committed = true
	for _, c := range []struct {
		trail, session string
		mandated       time.Duration
		want           string
	}{
		{citing(sid + ":0@" + head.Hash), session, -1, "full"},
		{"\ufeff" + strings.ReplaceAll(citing(sid), "\n", "\r\n"), session, -1, "full"},
		{citing(sid + ":0@sha256:" + strings.Repeat("0", 64)), session, -1, "none contradicted-trace"},
		{citing(sid + ":1"), session, -1, "none contradicted-trace"},
		{citing(sid + ":2"), session, -1, "none contradicted-trace"},
		{citing(sid), strings.Replace(session, "ls", "rm", 1), -1, "none broken-chain"},
		{citing(sid), session + `{"v":1,`, -1, "full torn-entry"},
		{citing(sid), session, time.Minute, "none late-mandate"},
		{citing(sid), session, 2 * time.Hour, "full late-mandate"},
		{"", session, -1, "none work-before-interpretation"},
	} {
		v := Audit{Authority: Authority{Mandates: []Mandate{m}}, Mandated: noon.Add(c.mandated), Files: map[string][]byte{
			TrailFile: []byte(c.trail), "sessions/" + sid + ".jsonl": []byte(c.session), OrientationFile: []byte("# Queue\n"),
		}}.Check()
		got := string(v.Level)
		for _, f := range v.Findings {
			got += " " + f.Rule
		}
		if got != c.want {
			t.Errorf("%q: got %s, want %s", c.trail, got, c.want)
		}
	}
	shortened := Change{Scope: ".", Name: "sessions/a.jsonl", Before: []byte(session), After: first, Mandated: true}.Check()
	if len(shortened) != 1 || shortened[0].Rule != "rewritten-evidence" {
		t.Errorf("dropping the last entry: %+v", shortened)
	}
}

func TestReadQueue(t *testing.T) {
	for text, want := range map[string]string{
		"# Notes\n- not a queue": "[] false",
		"## What the next runs should test\n\n1. a\n   - detail\n2. ~~b~~\n## Other\n- c": "[a] true",
		"## WORK\u00a0QUEUE\n\n_None._\n<!-- - a -->":                                     "[] true",
		"Next steps\n---\nLook at the pager.":                                             "[Look at the pager.] true",
	} {
		if got := fmt.Sprintln(readQueue(text)); got != want+"\n" {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestALowerMandateAllowsInVain(t *testing.T) {
	for higher, want := range map[string]int{"denied_effects: [Pay]": 1, "allowed_effects: [retry]": 1, "denied_effects: [other]": 0} {
		a := Authority{Mandates: []Mandate{
			ReadMandate(".", []byte("---\n"+higher+"\n---\nSave."), nil), ReadMandate("api", []byte("---\nallowed_effects: [pay, retry]\n---\nSpend."), nil),
		}}
		a.Mandates[1].Committed = true
		if got := (Audit{Authority: a}).Check().Findings; len(got) != want || want > 0 && got[0].Rule != "overruled-effect" {
			t.Errorf("under %s: %+v", higher, got)
		}
	}
}

func TestProtectedPatterns(t *testing.T) {
	read := func(list string) Mandate {
		return ReadMandate(".", []byte("---\nprotected: "+list+"\n---\nProtected: the schema."), nil)
	}
	m := read(`[./db/, /go.mod, "**/*.{pem,key}"]`)
	for name, want := range map[string]bool{"db/a/1.sql": true, "DB": true, "go.mod": true, "a/b.KEY": true, "dbx": false, "a/go.mod": false, "../b.key": false} {
		if got := m.Protects(name) != ""; got != want || m.Problem != nil {
			t.Errorf("%s: %v, %v", name, got, m.Problem)
		}
	}
	for _, list := range []string{`[../x]`, `["!x"]`, `a, b`, `["a["]`, `[""]`, `[{a: b}]`} {
		if read(list).Problem == nil {
			t.Errorf("%s was taken", list)
		}
	}
}
