package memory

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/engram9/engram9/internal/model"
	"github.com/engram9/engram9/internal/model/modeltest"
	"github.com/engram9/engram9/internal/testenv"
)

func TestAModelIsSentNoSecret(t *testing.T) {
	server := modeltest.New(t, modeltest.InTurn(modeltest.Reply{Text: "ok"}))
	server.Setenv(t)
	s, err := Open(t.Context(), testenv.Repo(t), Options{Create: true, Models: &ModelOptions{}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	const secret = "x7Kq2mZp9Lw4"
	for _, value := range []any{
		"Use gh" + "p_" + strings.Repeat(secret, 3),
		"export DB_PASSWORD=" + secret,
		`Set password = "` + secret + `" there`,
		"One line\nthen postgres://app:" + secret + "@db/app",
		"Authorization: Bearer " + secret + secret,
		map[string]string{"password": secret},
	} {
		note, _ := json.Marshal(map[string]any{"a": value, "b": "kept"})
		for _, heading := range []string{"", "Notes:\n"} {
			if _, err := s.models.Query.Complete(t.Context(), model.Request{Turns: []string{heading + string(note)}}); err != nil {
				t.Fatal(err)
			}
			requests := server.Requests()
			sent := strings.TrimPrefix(requests[len(requests)-1].Last(), heading)
			if strings.Contains(sent, secret) || !json.Valid([]byte(sent)) || !strings.HasSuffix(sent, `,"b":"kept"}`) {
				t.Errorf("%s was sent as %s", note, sent)
			}
		}
	}
}
