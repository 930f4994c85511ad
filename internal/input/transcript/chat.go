package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// ParseRole reads the name that a chat API or a person gives a speaker. No name
// means the user. Any other, such as "system", is a tool: its words are not kept.
func ParseRole(name string) Role {
	switch name = folded(name); {
	case name == "" || among(name, userRoles+" me you"):
		return User
	case among(name, assistantRoles+" claude chatgpt gemini codex copilot cursor") || name == "github copilot":
		return Assistant
	}
	return Tool
}

// userLabels are the names that a written chat gives its user, the surest first. Only
// one set applies to a chat: beside "Me", "You" is somebody else.
var userLabels = []string{userRoles, "me", "you", questionLabels}

const (
	questionLabels = "prompt question q"
	answerLabels   = "response answer a"
)

// otherRole returns the role of a label that is known not to be the user's, or "".
func otherRole(l label) Role {
	switch {
	case ParseRole(l.name) == Assistant || among(l.name, answerLabels):
		return Assistant
	case among(l.name, systemRoles+" tool"):
		return Tool
	}
	return ""
}

// A chat is a conversation that is written out as plain text or Markdown.
type chat struct {
	text     string
	labels   []label
	style    style           // of its speakers' labels; "User" in any other is part of a message
	speakers map[string]Role // by name, those that otherRole does not know
}

// Chat reads a conversation in plain text or Markdown, in which a label such as
// "User:", "## User", "**User**" or a terminal's "> " begins each message. It reports whether the
// text has such labels; if none of them is the user's, there may be no messages.
func Chat(text string) (messages []Message, labelled bool) {
	c := chat{text: text, labels: labels(text), speakers: make(map[string]Role)}
	if login := c.copilotLogin(); login != "" {
		c.style, c.speakers[login] = inline, User
	} else if c.style = c.findStyle(); c.style != "" {
		c.findUser()
	} else {
		return nil, c.isAmongOthers()
	}
	c.findOthers()
	m, start := Message{Role: User}, 0
	if !c.style.runsOn() {
		m.Role = "" // what comes before the first label is an export's title
	}
	flush := func(end int) {
		said := text[start:end]
		if c.style == prompt {
			said = strings.ReplaceAll(said, "│", "") // the box around a prompt
		}
		if m.Text = spoken(m.Role, said); m.Text != "" && m.Role != "" {
			messages = append(messages, m)
		}
	}
	for _, l := range c.labels {
		if role := c.role(l); role != "" {
			flush(l.start)
			m, start = Message{Role: role, Time: l.time()}, l.end
		}
	}
	flush(len(text))
	return messages, true
}

// role returns "" for a label that begins no message.
func (c *chat) role(l label) Role {
	switch {
	case l.style == c.style && strings.Contains(l.note, "sidechain"):
		return Tool // a subagent, or the agent that instructs it
	case l.style == c.style && c.speakers[l.name] != "":
		return c.speakers[l.name]
	case l.style == c.style || l.style != bare:
		return otherRole(l)
	}
	return ""
}

// copilotLogin returns the name under which Copilot's export has the user, or "".
// It is surer than a "User:" that some answer happens to hold.
func (c *chat) copilotLogin() string {
	isCopilot := func(l label) bool { return l.style == inline && l.name == "github copilot" }
	if i := slices.IndexFunc(c.labels, isCopilot); i > 0 {
		first := c.labels[0]
		named := slices.ContainsFunc(c.labels[1:i], func(l label) bool { return l.style == inline && ParseRole(l.name) == User })
		if first.start == 0 && first.style == inline && !first.isRemark() && !named {
			return first.name
		}
	}
	return ""
}

// findStyle returns the style of the user's first label, or else of another known
// speaker's. Weaker signs, a bare name or "Prompt", count once they are answered.
func (c *chat) findStyle() style {
	var user, other style
	asked := make(map[style]bool)
	for _, l := range c.labels {
		isUser, isOther := ParseRole(l.name) == User, otherRole(l) != ""
		switch {
		case otherRole(l) == Assistant && asked[l.style] && (user == "" || user == l.style || among(l.name, answerLabels)):
			return l.style
		case l.style == bare:
		case isUser && user == "":
			user = l.style
		case isOther && other == "" && !among(l.name, answerLabels) && (l.style == inline || l.name != "model"):
			other = l.style
		}
		asked[l.style] = asked[l.style] || isUser || among(l.name, questionLabels)
	}
	return cmp.Or(user, other)
}

// findUser notes the user's label. If it has none of the usual names, it is the
// one that the assistant first answers.
func (c *chat) findUser() {
	for _, names := range userLabels {
		for _, l := range c.labels {
			if l.style == c.style && among(l.name, names) {
				c.speakers[l.name] = User
			}
		}
		if len(c.speakers) > 0 {
			return
		}
	}
	for _, l := range c.labels {
		if otherRole(l) == Assistant {
			return
		} else if c.isStranger(l) {
			c.speakers[l.name] = User
			return
		}
	}
}

// isStranger reports a label that could be a speaker's, under a name that is not known.
func (c *chat) isStranger(l label) bool {
	return l.style == c.style && l.style != bare && c.role(l) == "" && !l.isRemark()
}

// findOthers notes the names that take turns with the user's.
func (c *chat) findOthers() {
	answerer := Assistant
	if slices.ContainsFunc(c.labels, func(l label) bool { return l.style == c.style && otherRole(l) == Assistant }) {
		answerer = Tool
	}
	turn := label{capitalised: true} // began the user's turn; at first, the top of the text
	inTurn := c.style.runsOn()
	var stranger *label // the first within that turn
	endTurn := func(answered bool) {
		switch {
		case stranger == nil:
		case !answered:
			c.speakers[stranger.name] = answerer
		case c.interrupts(turn, *stranger):
			c.speakers[stranger.name] = Tool
		}
		stranger = nil
	}
	for _, l := range c.labels {
		switch role := c.role(l); {
		case role == User:
			endTurn(false)
			turn, inTurn = l, true
		case role != "" && l.style == c.style:
			endTurn(true)
			inTurn = false
		case inTurn && c.isStranger(l) && stranger == nil:
			stranger = &l
		}
	}
	endTurn(false)
}

// interrupts reports whether l, which stands between the user's label and an answer,
// is a third party's. In doubt it is, unless the user has introduced a list.
func (c *chat) interrupts(user, l label) bool {
	said := strings.TrimSpace(c.text[user.end:l.start])
	return c.style.runsOn() && l.capitalised == user.capitalised && said != "" && !strings.HasSuffix(said, ":")
}

// isAmongOthers reports whether people take turns, of whom none is known to be the user.
func (c *chat) isAmongOthers() bool {
	seen, last := make(map[string]bool), ""
	for _, l := range c.labels {
		if l.style != inline || l.isRemark() {
			continue
		}
		if seen[l.name] && l.name != last {
			return true
		}
		seen[l.name], last = true, l.name
	}
	return false
}
