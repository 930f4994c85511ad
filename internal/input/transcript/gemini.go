package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/engram9/engram9/internal/text/lazy"
)

// gemini replays a session's change log. The older form, one object, is its first
// line with the messages filled in.
type gemini struct {
	*reading
	messages []geminiTurn
	index    map[string]int // of messages, by id
}

// A geminiTurn is what one message of the log comes to.
type geminiTurn struct {
	id      string
	entries []*entry
}

type geminiRecord struct {
	item
	SessionID, Kind string
	Messages        []geminiRecord
	DisplayContent  value
	Calls           []item        `json:"toolCalls"`
	Set             *geminiRecord `json:"$set"`
	RewindTo        *string       `json:"$rewindTo"`
}

func (g *gemini) record(data []byte) bool {
	r, ok := decode[geminiRecord](data)
	switch {
	case !ok:
		return false
	case r.RewindTo != nil:
		g.rewind(g.index[*r.RewindTo]) // to the start, if the id is unknown
	case r.Set != nil:
		g.set(r.Set)
	case r.SessionID != "" && r.Type == "":
		if r.SessionID != g.session {
			g.end()
			g.delegated = false
		}
		g.set(&r)
	default:
		g.add(&r)
	}
	return true
}

func (g *gemini) set(r *geminiRecord) {
	g.session = cmp.Or(r.SessionID, g.session)
	g.delegated = g.delegated || r.Kind == "subagent"
	if r.Messages != nil {
		g.rewind(0)
	}
	for i := range r.Messages {
		g.add(&r.Messages[i])
	}
}

func (g *gemini) rewind(to int) {
	for _, m := range g.messages[to:] {
		delete(g.index, m.id)
	}
	g.messages = g.messages[:to]
}

func (g *gemini) add(r *geminiRecord) {
	t := talk{delegated: g.delegated}
	at := Message{ID: r.ID, Time: r.time()}
	// displayContent is what was typed, before the files that it names were pasted in.
	it := &item{Role: cmp.Or(r.Type, r.Role), Content: either(r.DisplayContent, r.Content, r.Parts)}
	if folded(it.Role) == "user" {
		it.Content, it.Text = nil, textOf(it.Content) // pasted files follow their marker as further parts
		if slashCommand().MatchString(strings.TrimSpace(it.Text)) {
			it.Text = ""
		}
	}
	if !among(r.Type, "info warning error") && !t.add(at, it) {
		g.unknown(r.Type)
		return
	}
	for _, call := range r.Calls {
		t.call(at, &call)
		result := item{Status: call.Status, Output: call.Result}
		for _, part := range blocks(call.Result) {
			if part.FunctionResponse != nil {
				result.Output = part.FunctionResponse.Response
			}
		}
		t.result(&result)
	}
	if i, repeated := g.index[r.ID]; repeated && r.ID != "" {
		g.messages[i].entries = t.entries
		return
	}
	g.index[r.ID] = len(g.messages)
	g.messages = append(g.messages, geminiTurn{r.ID, t.entries})
}

var slashCommand = lazy.Regexp(`^/[a-z][\w:-]*(?:\s|$)`)

func (g *gemini) end() {
	for _, m := range g.messages {
		for _, e := range m.entries {
			e.Conversation = g.session
		}
		g.talk.entries = append(g.talk.entries, m.entries...)
	}
	g.reading.end()
	g.rewind(0)
}

// Typed returns what marks the headless messages of a transcript, where its own records
// cannot. Gemini CLI's only sign of a person is a log of their prompts, beside the folder of chats.
func Typed(file string) func(Message) Message {
	file, _ = filepath.Abs(file)
	if filepath.Base(filepath.Dir(file)) != "chats" || !strings.HasPrefix(filepath.Base(file), "session-") {
		return func(m Message) Message { return m }
	}
	data, _ := os.ReadFile(filepath.Join(file, "..", "..", "logs.json")) // there is none until something is typed
	typed := make(map[string]bool)
	for _, logged := range as[[]struct{ Message string }](data) {
		typed[spoken(User, logged.Message)] = true
	}
	return func(m Message) Message {
		m.Headless = m.Role == User && !typed[m.Text]
		return m
	}
}
