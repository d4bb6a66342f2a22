package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"time"
)

const (
	// longPoll is how long Telegram holds getUpdates open.
	longPoll        = 50 * time.Second
	pauseAfterError = 5 * time.Second
)

var errBadToken = errors.New("the bot's token was refused")

type update struct {
	ID      int64    `json:"update_id"`
	Message *message `json:"message"`
	Press   *press   `json:"callback_query"`
}

type message struct {
	From user
	Chat struct{ Type string }
	Text string
}

type press struct {
	ID, Data string
	From     user
}

type user struct{ ID int64 }

func (u user) owner() string { return strconv.FormatInt(u.ID, 10) }

type button struct {
	Text string `json:"text"`
	Data string `json:"callback_data"`
}

type params map[string]any

// client is the three Bot API methods that the bot needs. Package tell/telegram sends the notices.
type client struct{ endpoint, token string }

// poll hands each update to handle until ctx ends. The next request confirms it, so a crash loses none.
func (c client) poll(ctx context.Context, handle func(context.Context, update) error) error {
	for offset := int64(0); ctx.Err() == nil; {
		var updates []update
		err := c.call(ctx, "getUpdates", params{"offset": offset, "timeout": longPoll.Seconds()}, &updates)
		if errors.Is(err, errBadToken) {
			return err
		} else if err != nil && ctx.Err() == nil {
			slog.Warn("no updates were read", "error", err)
			sleep(ctx, pauseAfterError)
		}
		for _, u := range updates {
			if err := handle(ctx, u); err != nil {
				slog.Warn("an update failed", "id", u.ID, "error", err)
			}
			offset = u.ID + 1
		}
	}
	return nil
}

func (c client) send(ctx context.Context, to user, text string, buttons ...button) error {
	p := params{"chat_id": to.owner(), "text": text, "link_preview_options": params{"is_disabled": true}}
	if len(buttons) > 0 {
		p["reply_markup"] = params{"inline_keyboard": [][]button{buttons}}
	}
	return c.call(ctx, "sendMessage", p, nil)
}

func (c client) answer(ctx context.Context, p press, text string) error {
	return c.call(ctx, "answerCallbackQuery", params{"callback_query_id": p.ID, "text": text}, nil)
}

// call decodes a method's answer into result, and tries again when Telegram asks for a pause.
func (c client) call(ctx context.Context, method string, p params, result any) error {
	reply := struct {
		OK          bool
		Result      any
		Description string
		Code        int `json:"error_code"`
		Parameters  struct {
			RetryAfter int `json:"retry_after"`
		}
	}{Result: result}
	switch err := c.post(ctx, method, p, &reply); {
	case err != nil:
		return fmt.Errorf("%s: %w", method, err)
	case reply.OK:
		return nil
	case reply.Parameters.RetryAfter > 0:
		sleep(ctx, time.Duration(reply.Parameters.RetryAfter)*time.Second)
		return c.call(ctx, method, p, result)
	case reply.Code == http.StatusUnauthorized || reply.Code == http.StatusNotFound:
		return errBadToken
	}
	return fmt.Errorf("%s: %s", method, reply.Description)
}

// post unwraps the errors of net/http, which quote the URL and so the token.
func (c client) post(ctx context.Context, method string, p params, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, longPoll+10*time.Second)
	defer cancel()
	body, err := json.Marshal(p)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint+"/bot"+c.token+"/"+method, bytes.NewReader(body))
	if err != nil {
		return errors.Unwrap(err)
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer resp.Body.Close()
	return json.NewDecoder(resp.Body).Decode(reply)
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
