package distill

import (
	"strings"

	"github.com/engram9/engram9/internal/transcript"
)

// ParseRole reads the name that a chat API or a person gives a speaker. No name
// means the user. Any other, such as "system", is a tool: its words are not kept.
func ParseRole(name string) transcript.Role {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "", "user", "human", "me", "you":
		return transcript.User
	case "assistant", "ai", "agent", "model", "bot", "claude", "chatgpt", "gemini", "codex", "copilot":
		return transcript.Assistant
	}
	return transcript.Tool
}

var speaker = compile(`(?i)^(?:#+ |\*\*)?(user|human|me|you|assistant|ai|agent|model|bot|claude|chatgpt|gemini|codex|copilot|system|developer|tool)(?: said)?(?:\*\*)?:(?:\*\*)?(?:\s+|$)`)

// Plain reads a conversation that is written out as text. A line such as
// "Assistant: …" begins a message, and what comes before the first is the user's.
// If no line names a speaker, each is a message of the user's.
func Plain(text string) []transcript.Message {
	text = clean(text)
	var messages []transcript.Message
	role, start, at, fenced := transcript.User, 0, 0, false
	flush := func() {
		if body := text[start:at]; strings.TrimSpace(body) != "" {
			messages = append(messages, transcript.Message{Role: role, Text: body})
		}
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
		} else if m := speaker().FindStringSubmatch(line); m != nil && !fenced {
			flush()
			role, start = ParseRole(m[1]), at+len(m[0])
		}
		at += len(line)
	}
	if start == 0 {
		return unnamed(text)
	}
	flush()
	return messages
}

// unnamed makes a message of each line of the user's own, with any list below it.
func unnamed(text string) (messages []transcript.Message) {
	lines := ownLines(strings.Split(text, "\n"))
	for len(lines) > 0 {
		n := 1
		for strings.HasSuffix(strings.TrimSpace(lines[0]), ":") && n < len(lines) && bullet.MatchString(lines[n]) {
			n++
		}
		messages, lines = append(messages, transcript.Message{Role: transcript.User, Text: strings.Join(lines[:n], "\n")}), lines[n:]
	}
	return messages
}
