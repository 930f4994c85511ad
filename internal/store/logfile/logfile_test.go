package logfile

import (
	"errors"
	"strings"
	"testing"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/system/signing"
	"github.com/engram9/engram9/internal/testenv"
)

func TestALineBeginsWithItsText(t *testing.T) {
	for _, text := range []string{"plain", "", `,"source":"x","content":`, `a,`, `\`, "é <b>\n"} {
		e := &event.Event{ID: "e" + text, Actor: text, Content: text, Source: text, Kind: event.Retract, ACM: []byte(`{"a":1,"content":2,"source":3}`)}
		files, err := Encode([]*event.Event{e})
		if err != nil {
			t.Fatal(err)
		}
		read, err := event.Parse(files[0])
		if err != nil {
			t.Fatal(err)
		}
		want, _ := e.Marshal()
		if got, _ := read.Marshal(); string(got) != string(want) || !strings.HasPrefix(string(files[0]), `{"content":`) {
			t.Errorf("%s was written as %s", want, files[0])
		}
	}
}

func TestSeal(t *testing.T) {
	key, err := signing.From(testenv.Key())
	if err != nil {
		t.Fatal(err)
	}
	const a, b = `{"id":"a"}` + "\n", `{"id":"b"}` + "\n"
	sealed, err := Seal([]byte(a+b), key)
	if err != nil {
		t.Fatal(err)
	}
	seal := strings.TrimPrefix(string(sealed), a+b)
	for file, holds := range map[string]bool{
		a + b + seal: true,
		"\ufeff" + strings.ReplaceAll(a+"\n"+b+seal, "\n", "\r\n"): true,
		b + a + seal:               false,
		a + seal:                   false,
		a + a + b + seal:           false,
		a + b + seal[:len(seal)/2]: false,
	} {
		if signer, err := Verify([]byte(file)); (err == nil && signer == key.Public()) != holds || errors.Is(err, ErrUnsealed) {
			t.Errorf("Verify(%q) = %v", file, err)
		}
	}
	if _, err := Verify([]byte(a + seal + b)); !errors.Is(err, ErrUnsealed) {
		t.Errorf("a line after the seal gave %v", err)
	}
	if lines := Lines([]byte(a + "\n" + b + seal)); len(lines) != 2 || lines[1].Number != 3 {
		t.Errorf("lines = %v", lines)
	}
}
