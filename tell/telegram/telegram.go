// Package telegram delivers notices to a Telegram chat through a bot.
package telegram

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"github.com/checkins/checkins/internal/httpx"
	"github.com/checkins/checkins/tell"
	"github.com/checkins/checkins/tell/internal/post"
)

const maxText = 4096

// Options says which bot writes to which chat.
type Options struct {
	// Token is the bot's token from BotFather. It is required, and a secret.
	Token string
	// ChatID is the chat's number, or a public channel's "@name". It is required.
	ChatID string
	// Name is "telegram" by default.
	Name string
	// BaseURL is the Bot API server, https://api.telegram.org by default.
	BaseURL string
	// Client is by default one that gives up after 30 seconds.
	Client *http.Client
}

// Teller sends notices to one chat.
type Teller struct {
	name     string
	chatID   string
	endpoint post.Endpoint
}

type message struct {
	ChatID  string  `json:"chat_id"`
	Text    string  `json:"text"`
	Silent  bool    `json:"disable_notification"`
	Preview preview `json:"link_preview_options"`
}

type preview struct {
	Disabled bool `json:"is_disabled"`
}

type answer struct {
	post.Reply  `json:"-"`
	Sent        bool   `json:"ok"`
	Description string `json:"description"`
	Parameters  struct {
		RetryAfter float64 `json:"retry_after"`
		MovedTo    int64   `json:"migrate_to_chat_id"`
	} `json:"parameters"`
}

// New checks the options, and sends nothing.
func New(opts Options) (*Teller, error) {
	token, chatID := strings.TrimSpace(opts.Token), strings.TrimSpace(opts.ChatID)
	if token == "" || strings.ContainsAny(token, "/?#% ") {
		return nil, errors.New(`telegram: Token: want the bot's token, such as "123456:ABC…"`)
	}
	if _, err := strconv.ParseInt(chatID, 10, 64); err != nil && !strings.HasPrefix(chatID, "@") {
		return nil, errors.New(`telegram: ChatID: want the chat's number, or a public channel's "@name"`)
	}
	endpoint, err := post.NewEndpoint(cmp.Or(opts.BaseURL, "https://api.telegram.org"), opts.Client)
	if err != nil {
		return nil, fmt.Errorf("telegram: BaseURL: %w", err)
	}
	endpoint.URL = endpoint.URL.JoinPath("bot"+token, "sendMessage")
	return &Teller{cmp.Or(opts.Name, "telegram"), chatID, endpoint}, nil
}

// Name implements [tell.Teller].
func (t *Teller) Name() string { return t.name }

// Tell sends n as plain text with no preview, and without a sound if it is silent. It follows a group
// that became a supergroup. A blocked bot or a deleted chat is [tell.ErrGone].
func (t *Teller) Tell(ctx context.Context, n tell.Notice) error {
	m := message{t.chatID, n.Message(tell.Format{Limit: maxText, Escape: escape}), n.Silent, preview{Disabled: true}}
	a, err := t.send(ctx, m)
	if err == nil && a.Parameters.MovedTo != 0 {
		m.ChatID = strconv.FormatInt(a.Parameters.MovedTo, 10)
		a, err = t.send(ctx, m)
	}
	if err != nil {
		return fmt.Errorf("reaching Telegram: %w", err)
	}
	return a.err()
}

func (t *Teller) send(ctx context.Context, m message) (answer, error) {
	reply, err := post.SendJSON(ctx, t.endpoint, m, nil)
	a := answer{Reply: reply}
	_ = json.Unmarshal(reply.Body, &a) // A proxy's error page has only its status.
	a.RetryAfter = cmp.Or(httpx.Pause(a.Parameters.RetryAfter), a.RetryAfter)
	return a, err
}

func (a answer) err() error {
	const service = "Telegram"
	switch {
	case a.Sent:
		return nil
	case a.Status == http.StatusForbidden && a.Description != "":
		return post.Gone("the Telegram bot was blocked, removed from the chat or never started")
	case strings.Contains(a.Description, "chat not found"):
		return post.Gone("Telegram does not know the chat")
	case a.OK(), strings.Contains(a.Description, "rights"):
		// Something else answered in Telegram's place, or the bot is muted for now.
		return a.Later(service)
	default:
		return a.Err(service)
	}
}

// escape changes the sign that opens a /command or an @mention, which Telegram makes tappable even in plain text.
func escape(s string) string {
	runes := []rune(s)
	for i := range len(runes) - 1 {
		if i > 0 && (inWord(runes[i-1]) || runes[i-1] == '/') || !inWord(runes[i+1]) {
			continue
		}
		switch runes[i] {
		case '/':
			runes[i] = '∕'
		case '@':
			runes[i] = '＠'
		}
	}
	return string(runes)
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
