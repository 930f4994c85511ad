package event

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestMarshal(t *testing.T) {
	e := Event{ID: "e", Timestamp: time.Unix(0, 0).UTC(), Content: "a < b", Trust: T2, Extra: map[string]json.RawMessage{"z": []byte("[1,\n2]")}}
	const want = `{"id":"e","timestamp":"1970-01-01T00:00:00Z","actor":"","content":"a < b","source":"","trust_tier":2,"z":[1,2]}`
	if got, err := e.Marshal(); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestParseForeignLine(t *testing.T) {
	e, err := Parse([]byte(`{"ID":7,"timestamp":"2026-03-04 12:00:00 +0200","content":"x","trust_tier":"T2","origin":"chat"}`))
	if err != nil || e.ID != "7" || e.Trust != T2 || e.Timestamp.Format(time.RFC3339) != "2026-03-04T10:00:00Z" || !e.IsNote() {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for line, want := range map[string]string{
		`[1]`:            "not a JSON object",
		`{"content":"x"`: "not valid JSON",
		`{"id":"a"}`:     `no "content"`,
		`{"content":"x","timestamp":"01/02/2026"}`:               "01/02/2026",
		`{"kind":"fact","content":"x","supersedes":"a"}`:         `"supersedes" cannot be a JSON string`,
		`{"content":"` + strings.Repeat("x", MaxContent) + `y"}`: "1 MiB",
	} {
		if _, err := Parse([]byte(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.60s) = %v, want %q", line, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"id":"a","timestamp":"2026-01-01T00:00:00+01:00","kind":"fact","content":"x","section":{"order":1}}`)
	f.Add(`{"id":null,"timestamp":1767225600,"content":"x","trust_tier":"1"}`)
	f.Fuzz(func(t *testing.T, line string) {
		e, err := Parse([]byte(line))
		if err != nil {
			return
		}
		written, err := e.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		if again, err := Parse(written); err != nil || again.ID != e.ID || again.Content != e.Content || !again.Since().Equal(e.Since()) {
			t.Errorf("%s came back as %+v, %v", written, again, err)
		}
	})
}
