package digest

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	maxMessages  = 20_000
	maxChatBytes = 2 << 20
	maxChats     = 2000
	maxSteps     = 40
)

// ChatKind is what kind of conversation it was. Only a person's own is ever read.
type ChatKind string

// The kinds of chat. The zero value is [ChatPersonal].
const (
	ChatPersonal   ChatKind = "personal"
	ChatPrivate    ChatKind = "private"
	ChatGuest      ChatKind = "guest"
	ChatRoutine    ChatKind = "routine"
	ChatBackground ChatKind = "background"
)

// Role is who wrote a message. Any other than these counts as [RoleTool].
type Role string

// The roles.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleSystem    Role = "system"
	// RoleTool is outside content, such as a page or a mail.
	RoleTool Role = "tool"
	// RoleOther is another person. A chat with their words is not read.
	RoleOther Role = "other"
)

// Message is one turn of a conversation. Only the text of [RoleUser] is kept.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text"`
	// Speaker is the owner id of a [RoleUser]. Empty means the person; anyone else is [RoleOther].
	Speaker string `json:"speaker,omitempty"`
	// At is when it was said. The default is when it is first handed over.
	At time.Time `json:"at,omitzero"`
	// Step names the tool of a [RoleTool].
	Step string `json:"step,omitempty"`
	// Trusted says that a tool's output holds no stranger's text, as a clock's does not.
	Trusted bool `json:"trusted,omitempty"`
}

// Conversation is a chat from its start. One with only an ID and messages is finished, and the person's own.
type Conversation struct {
	// ID is the host's own, of at most 200 bytes.
	ID       string    `json:"id"`
	Messages []Message `json:"messages"`
	Kind     ChatKind  `json:"kind,omitempty"`
	// Provider names who already saw the chat, as [judge.Spec] does. Then only that provider
	// or a local model reads it. When empty, learning's own model does.
	Provider string `json:"provider,omitempty"`
	// ReadOutside says that a stranger's text was read before the first message.
	ReadOutside bool `json:"readOutside,omitempty"`
	// Open says that it may go on, so it is reviewed after 10 idle minutes and not at once.
	Open bool `json:"open,omitempty"`
	// Working says that it is running or awaits approval. It is not reviewed, and the tidy-up
	// waits, until it is handed over again or half a day has passed.
	Working bool `json:"working,omitempty"`
}

func (c Conversation) check() error {
	size := 0
	for i, m := range c.Messages {
		if m.Role == "" {
			return invalid("message %d has no role: use user, assistant or tool", i+1)
		}
		if m.role() == RoleUser {
			size += len(m.Text)
		}
	}
	switch {
	case c.ID == "" || len(c.ID) > 200 || !utf8.ValidString(c.ID):
		return invalid("a conversation needs an id of 1 to 200 bytes of text")
	case len(c.Messages) == 0:
		return invalid("a conversation needs at least one message")
	case len(c.Messages) > maxMessages || size > maxChatBytes:
		return invalid("a conversation has at most 20,000 messages, and 2 MiB of the person's words")
	case !slices.Contains([]ChatKind{"", ChatPersonal, ChatPrivate, ChatGuest, ChatRoutine, ChatBackground}, c.Kind):
		return invalid("%.40q is not a kind of chat: use personal, private, guest, routine or background", c.Kind)
	}
	return nil
}

func (m Message) role() Role { return Role(strings.ToLower(strings.TrimSpace(string(m.Role)))) }

func (m Message) outside() bool {
	return !m.Trusted && !slices.Contains([]Role{RoleUser, RoleAssistant, RoleSystem}, m.role())
}

func (c Conversation) readable(owner string) bool {
	return (c.Kind == "" || c.Kind == ChatPersonal) && !slices.ContainsFunc(c.Messages, func(m Message) bool {
		return m.role() == RoleOther || m.role() == "guest" || m.role() == RoleUser && m.Speaker != "" && m.Speaker != owner
	})
}
